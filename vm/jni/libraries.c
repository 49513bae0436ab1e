// java.lang.ClassLoader keeps each loader's list of libraries, and runs their JNI_OnLoad. The VM only opens them, and
// offers them the few C utilities that the JDK's own expect of it.
#include "vm/jni/libraries.h"

#include "vm/base/console.h"
#include "vm/jni/functions.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <dlfcn.h>
#include <stdio.h>

static void *libjava;

void libraries_start(const char *java_home) {
  AUTO_FREE char *path = memory_format("%s/lib/libjava.so", java_home);
  libjava = library_open(path);
  if (!libjava)
    fatal_at_start("Unable to load native library: %s", dlerror());
}

void *libjava_function(const char *name) { return dlsym(libjava, name); }

bool library_find_function(Thread *t, const Method *method, const char *name, void **function) {
  const Loader *loader = method->holder->loader;
  thread_enter_native(t); // The dynamic linker has one lock, and holds it while a library's constructors run.
  *function = loader == &boot_loader ? libjava_function(name) : NULL;
  thread_leave_native(t);
  if (*function)
    return true;
  HANDLE_SCOPE(scope, t);
  Handle text = handle_new(&scope), java_name = handle_new(&scope);
  TRY(string_new(t, name, text) && string_of_symbol(t, method_name(method), java_name));
  Value address, arguments[] = {{.l = handle_of(&scope, loader_object(loader))},
                                {.l = text},
                                {.l = handle_of(&scope, class_mirror(method->holder))},
                                {.l = java_name}};
  TRY(jdk_call(t, JDK_CLASS_LOADER_FIND_NATIVE, arguments, &address));
  *function = (void *)address.j;
  return true;
}

JVM_EXPORT void *JVM_LoadLibrary(const char *path, jboolean throw_on_failure) {
  void *library = library_open(path);
  if (library)
    leaks_library_loaded();
  if (!library && throw_on_failure) {
    JNI_ENTER(&thread_current()->env);
    throw_new(t, JDK_UNSATISFIED_LINK_ERROR, "%s: %s", path, dlerror());
  }
  return library;
}

JVM_EXPORT void JVM_UnloadLibrary(void *library) { dlclose(library); }
JVM_EXPORT void *JVM_FindLibraryEntry(void *library, const char *name) {
  return leaks_function_found(dlsym(library, name));
}
JVM_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return jni_version_is_supported(version); }

// Paths need no conversion on Linux.
JVM_EXPORT char *JVM_NativePath(char *path) { return path; }

JVM_EXPORT pthread_mutex_t *JVM_RawMonitorCreate(void) {
  pthread_mutex_t *mutex = malloc(sizeof(pthread_mutex_t));
  if (mutex)
    pthread_mutex_init(mutex, NULL);
  return mutex;
}

JVM_EXPORT void JVM_RawMonitorDestroy(pthread_mutex_t *mutex) {
  pthread_mutex_destroy(mutex);
  free(mutex);
}

JVM_EXPORT jint JVM_RawMonitorEnter(pthread_mutex_t *mutex) { return pthread_mutex_lock(mutex); }
JVM_EXPORT void JVM_RawMonitorExit(pthread_mutex_t *mutex) { pthread_mutex_unlock(mutex); }

// Unlike C's, these two return -1 when the text does not fit.
JVM_EXPORT __attribute__((format(printf, 3, 0))) int jio_vsnprintf(char *out, size_t capacity, const char *format,
                                                                   va_list arguments) {
  if ((ptrdiff_t)capacity <= 0)
    return -1;
  int length = vsnprintf(out, capacity, format, arguments);
  return (size_t)length < capacity ? length : -1;
}

JVM_EXPORT __attribute__((format(printf, 3, 4))) int jio_snprintf(char *out, size_t capacity, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = jio_vsnprintf(out, capacity, format, arguments);
  va_end(arguments);
  return length;
}

JVM_EXPORT __attribute__((format(printf, 2, 0))) int jio_vfprintf(FILE *out, const char *format, va_list arguments) {
  return console_print_list(out, format, arguments);
}

JVM_EXPORT __attribute__((format(printf, 2, 3))) int jio_fprintf(FILE *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = console_print_list(out, format, arguments);
  va_end(arguments);
  return length;
}
