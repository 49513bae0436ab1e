// Puts the JNI function table together, and adds the functions for exceptions, monitors and direct buffers.
#include "vm/jni/functions.h"

#include "vm/base/console.h"
#include "vm/base/java_home.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/jni/checks/checks.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/throw.h"

#include <stdio.h>

JavaVM jni_vm;

// From version 9 on, each is the number of the release that brought it.
bool jni_version_is_supported(jint version) {
  static const jint VERSIONS[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                  JNI_VERSION_1_8, 9 << 16,         10 << 16,        19 << 16,
                                  20 << 16,        21 << 16,        24 << 16};
  for (size_t i = 0; i < sizeof VERSIONS / sizeof *VERSIONS; i++)
    if (version == VERSIONS[i])
      return version <= jdk_release.jni_version;
  return false;
}

void *jni_allocate_copy(Thread *t, size_t size_bytes, jboolean *is_copy) {
  void *copy = malloc(size_bytes);
  if (!copy)
    throw_out_of_memory(t, "no native memory for a copy of an array or a string");
  else if (is_copy)
    *is_copy = JNI_TRUE;
  return copy;
}

JNI_FUNCTION(jint, GetVersion) { return jdk_release.jni_version; }

JNI_FUNCTION(jint, GetJavaVM, JavaVM **vm) {
  *vm = &jni_vm;
  return JNI_OK;
}

// It waits in a global handle, which outlasts the function's scope.
Handle jni_set_exception_aside(Thread *t) {
  Handle earlier = thread_has_exception(t) ? global_handle_new(GLOBAL_VM, t->exception) : (Handle){0};
  exception_clear(t);
  return earlier;
}

void jni_restore_exception(const Handle *earlier) {
  if (!earlier->slot)
    return;
  if (!thread_has_exception(thread_current()))
    throw_object(thread_current(), *earlier);
  global_handle_free(*earlier);
}

JNI_FUNCTION(jint, Throw, jthrowable throwable) {
  JNI_ENTER(env);
  throw_object(t, jni_handle(throwable));
  return throwable ? JNI_OK : JNI_ERR;
}

JNI_FUNCTION(jint, ThrowNew, jclass class, const char *message) {
  JNI_ENTER(env);
  throw_instance_of(t, jni_class(class), message);
  return class_of(t->exception) == jni_class(class) ? JNI_OK : JNI_ERR;
}

// A collection may change the reference meanwhile, but never whether it is null.
JNI_FUNCTION(jboolean, ExceptionCheck) {
  return __atomic_load_n(&thread_from_env(env)->exception, __ATOMIC_RELAXED) != GC_NULL;
}

JNI_FUNCTION(jthrowable, ExceptionOccurred) {
  if (!ExceptionCheck(env))
    return NULL;
  JNI_ENTER(env);
  return jni_return(&scope, t->exception);
}

JNI_FUNCTION(void, ExceptionClear) {
  JNI_ENTER(env);
  exception_clear(t);
}

JNI_FUNCTION(void, ExceptionDescribe) {
  JNI_ENTER(env);
  if (!thread_has_exception(t))
    return;
  Handle exception = handle_new(&scope);
  exception_take(t, exception);
  AUTO_FREE char *name = thread_name(t);
  fprintf(console_err(), "Exception in thread \"%s\" ", log_make_printable(name));
  if (!jdk_call(t, JDK_THROWABLE_PRINT_STACK_TRACE, (Value[]){{.l = exception}}, NULL))
    fprintf(console_err(), "%s\n", class_of(handle_get(exception))->binary_name);
  exception_clear(t);
}

JNI_FUNCTION(void, FatalError, const char *message) { fatal("FATAL ERROR in native method: %s", message); }

JNI_FUNCTION(jint, MonitorEnter, jobject object) {
  JNI_ENTER(env);
  return monitor_enter(t, jni_handle(object)) ? JNI_OK : JNI_ERR;
}

JNI_FUNCTION(jint, MonitorExit, jobject object) {
  JNI_ENTER(env);
  return monitor_exit(t, jni_handle(object)) ? JNI_OK : JNI_ERR;
}

bool jni_direct_buffer_new(Thread *t, void *address, jlong capacity, Handle out) {
  if (capacity < 0 || capacity > INT32_MAX)
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "JNI NewDirectByteBuffer passed capacity %ld", capacity);
  Value arguments[] = {{.l = out}, {.j = (intptr_t)address}, {.i = (int32_t)capacity}, {.j = capacity}};
  return jdk_construct(t, JDK_DIRECT_BYTE_BUFFER_NEW, arguments);
}

JNI_FUNCTION(jobject, NewDirectByteBuffer, void *address, jlong capacity) {
  JNI_ENTER_FOR_JAVA(env);
  return JNI_MAKE(jni_direct_buffer_new(t, address, capacity, out));
}

static bool is_direct(jobject buffer) {
  return object_is_a(jni_ref(buffer), JDK_DIRECT_BUFFER) && object_is_a(jni_ref(buffer), JDK_BUFFER);
}

JNI_FUNCTION(void *, GetDirectBufferAddress, jobject buffer) {
  JNI_ENTER(env);
  return is_direct(buffer) ? (void *)field_get_long(jni_handle(buffer), JDK_BUFFER_ADDRESS) : NULL;
}

JNI_FUNCTION(jlong, GetDirectBufferCapacity, jobject buffer) {
  JNI_ENTER(env);
  return is_direct(buffer) ? field_get_int(jni_handle(buffer), JDK_BUFFER_CAPACITY) : -1;
}

static jboolean is_virtual_thread(JNIEnv *env, jobject object) {
  JNI_ENTER(env);
  return object_is_a(jni_ref(object), JDK_BASE_VIRTUAL_THREAD);
}

void jni_install_entries(const JniEntry *first, const JniEntry *end) {
  for (const JniEntry *entry = first; entry != end; entry++)
    memcpy((char *)&jni_functions + entry->offset_bytes, &entry->function, sizeof entry->function);
}

void jni_functions_prepare(void) {
  extern const JniEntry __start_jni_entries[], __stop_jni_entries[];
  jni_install_entries(__start_jni_entries, __stop_jni_entries);
  jni_functions.newer.is_virtual_thread = is_virtual_thread;
  jni_functions.newer.get_string_utf_length_as_long = jni_string_utf_length;
  if (options.check_jni)
    jni_checks_install();
}
