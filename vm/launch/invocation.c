// JNI's invocation API: creating the VM, attaching threads to it, and ending it. The JDK's launcher comes in this way
// like any other C program. A process gets one VM, once, but may try again after a bad option.
#include "gc/base/memory.h"
#include "vm/agents/agents.h"
#include "vm/base/console.h"
#include "vm/base/java_home.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/jdk/java_lang_thread.h"
#include "vm/jdk/linked_image.h"
#include "vm/jni/functions.h"
#include "vm/jni/pins.h"
#include "vm/launch/boot.h"
#include "vm/launch/shutdown.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/loading/jimage.h"
#include "vm/runtime/throw.h"

#include <malloc.h>

typedef enum { VM_ABSENT, VM_STARTING, VM_RUNNING, VM_ENDED } VmState;

static _Atomic VmState state;

static bool takes_arguments(jint version) { return version != JNI_VERSION_1_1 && jni_version_is_supported(version); }

// Leaves the VM for the C code that owns the thread.
static JNIEnv *hand_over(Thread *t) {
  thread_enter_native(t);
  t->env->PushLocalFrame(&t->env, 0);
  return &t->env;
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool daemon) {
  if (state != VM_RUNNING)
    return JNI_ERR;
  Thread *t = thread_current();
  if (t) {
    *env = &t->env;
    return JNI_OK;
  }
  t = thread_attach(daemon);
  if (!t)
    return JNI_ENOMEM;
  bool named = arguments && takes_arguments(arguments->version);
  if (!thread_adopt(t, jni_handle(named ? arguments->group : NULL), named ? arguments->name : NULL)) {
    thread_detach(t);
    return JNI_ERR;
  }
  *env = hand_over(t);
  return JNI_OK;
}

static jint attach_current_thread(JavaVM *, void **env, void *arguments) { return attach(env, arguments, false); }

static jint attach_current_thread_as_daemon(JavaVM *, void **env, void *arguments) {
  return attach(env, arguments, true);
}

static jint detach_current_thread(JavaVM *) {
  Thread *t = thread_current();
  if (!t || state == VM_ENDED)
    return JNI_OK;
  thread_leave_native(t);
  FrameWalker walker = frame_walker_start(&t->stack);
  if (frame_walker_next(&walker)) {
    thread_enter_native(t);
    return JNI_ERR;
  }
  jni_drop_local_frames(t, NULL);
  thread_finish(t);
  thread_detach(t);
  return JNI_OK;
}

static jint get_env(JavaVM *, void **env, jint version) {
  if (state != VM_ENDED && agents_get_environment(env, version) == JNI_OK)
    return JNI_OK;
  Thread *t = state == VM_ENDED ? NULL : thread_current();
  *env = t && jni_version_is_supported(version) ? &t->env : NULL;
  return *env ? JNI_OK : t ? JNI_EVERSION : JNI_EDETACHED;
}

// With a full heap the thread gets no Thread object. It still waits for the others, and ends the VM in good order.
static jint destroy_java_vm(JavaVM *) {
  if (state != VM_RUNNING)
    return JNI_ERR;
  Thread *t = thread_current();
  if (t)
    thread_leave_native(t);
  else if (!(t = thread_attach(false)))
    return JNI_ENOMEM;
  else if (!thread_adopt(t, handle_null(), "DestroyJavaVM"))
    exception_clear(t);
  pins_thread_ending(t);
  shutdown_when_last(t);
  state = VM_ENDED;
  return JNI_OK;
}

static const struct JNIInvokeInterface_ INVOKE_INTERFACE = {
    .DestroyJavaVM = destroy_java_vm,
    .AttachCurrentThread = attach_current_thread,
    .AttachCurrentThreadAsDaemon = attach_current_thread_as_daemon,
    .DetachCurrentThread = detach_current_thread,
    .GetEnv = get_env,
};

static void *hook_named(const JavaVMInitArgs *arguments, const char *name) {
  for (jint i = arguments->nOptions; i-- > 0;)
    if (strcmp(arguments->options[i].optionString, name) == 0)
      return arguments->options[i].extraInfo;
  return NULL;
}

static jint apply_options(const JavaVMInitArgs *arguments) {
  StringList given = {0};
  for (jint i = 0; i < arguments->nOptions; i++) {
    const char *text = arguments->options[i].optionString;
    if (strcmp(text, "exit") != 0 && strcmp(text, "abort") != 0 && strcmp(text, "vfprintf") != 0)
      string_list_add(&given, text);
  }
  AUTO_FREE char *built_in = linked_image_options();
  OptionsOutcome outcome = options_parse(built_in, &given, arguments->ignoreUnrecognized);
  free(given.items);
  if (outcome != OPTIONS_APPLIED) {
    options_reset();
    return outcome == OPTIONS_UNKNOWN ? JNI_ERR : JNI_EINVAL;
  }
  if (options.print_options) {
    options_print_help(console_out());
    exit(EXIT_SUCCESS);
  }
  return JNI_OK;
}

JVM_EXPORT jint JNI_CreateJavaVM(JavaVM **pvm, void **penv, void *args) {
  const JavaVMInitArgs *arguments = args;
  if (!takes_arguments(arguments->version))
    return JNI_EVERSION;
  jni_vm = &INVOKE_INTERFACE;
  VmState before = VM_ABSENT;
  if (!atomic_compare_exchange_strong(&state, &before, VM_STARTING))
    return before == VM_ENDED ? JNI_ERR : JNI_EEXIST;
  log_start_clock();
  console_set_hook(hook_named(arguments, "vfprintf"));
  fatal_set_abort_hook(hook_named(arguments, "abort"));
  shutdown_set_exit_hook(hook_named(arguments, "exit"));
  const char *java_home = java_home_find();
  if (!java_home)
    fatal_exit();
  jimage_open(java_home);
  jint status = apply_options(arguments);
  if (status != JNI_OK) {
    state = VM_ABSENT;
    return status;
  }
  jni_functions_prepare();
  Thread *t = boot(java_home);
  state = VM_RUNNING;
  boot_agents(t);
  *pvm = &jni_vm;
  *penv = hand_over(t);
  return JNI_OK;
}

// The launcher calls this just before it starts the thread that creates the VM, which is the last moment at which that
// thread's malloc arena can be told not to grow a page at a time.
JVM_EXPORT jint JNI_GetDefaultJavaVMInitArgs(void *args) {
  mallopt(M_TOP_PAD, 4 << 20);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  return takes_arguments(((JavaVMInitArgs *)args)->version) ? JNI_OK : JNI_ERR;
}

JVM_EXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
  bool exists = state == VM_STARTING || state == VM_RUNNING;
  if (exists && capacity > 0)
    vms[0] = &jni_vm;
  if (count)
    *count = exists;
  return JNI_OK;
}
