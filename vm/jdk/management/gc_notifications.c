// Tells the listeners on a collector's bean of its collections, and the pools' sensors of their thresholds.
//
// Nothing runs until the first listener or threshold. Then a hook wakes a Java thread after each collection, and that
// thread sends a GcInfo for each.
#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/jdk/java_lang_thread.h"
#include "vm/jdk/management/memory_beans.h"
#include "vm/jni/functions.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/threads/park.h"
#include "vm/runtime/throw.h"

#include <unistd.h>

enum { THRESHOLD_PERIOD_MILLIS = 50 }; // Classes and code take memory between collections too.

static Parker wake_ups;

static void after_collection(GcHooks *, const GcCollection *) { parker_signal(&wake_ups); }

static bool notify(Thread *t, CollectionKind kind) {
  HANDLE_SCOPE(scope, t);
  Value bean = {.l = memory_beans_collector(kind.scope)}, name = {.l = handle_new(&scope)},
        info = {.l = handle_new(&scope)};
  Value action = {.l = handle_new(&scope)}, cause = {.l = handle_new(&scope)};
  Value millis = {.j = log_uptime_nanos() / NANOS_PER_MILLI};
  return jdk_call(t, JDK_GET_LAST_GC_INFO, &bean, &info) && jdk_call(t, JDK_MANAGER_GET_NAME, &bean, &name) &&
         string_new(t, kind.scope == GC_YOUNG ? "end of minor GC" : "end of major GC", action.l) &&
         string_new(t, gc_cause_name(kind.cause), cause.l) &&
         jdk_call(t, JDK_CREATE_GC_NOTIFICATION, (Value[]){bean, millis, name, action, cause, info}, NULL);
}

// A listener that fails does not stop later notifications.
static void notify_or_wait(JNIEnv *env) {
  JNI_ENTER(env);
  bool has_thresholds = memory_beans_check_thresholds(t);
  CollectionKind kind;
  if (!memory_beans_take_unheard(t, &kind))
    parker_wait(t, &wake_ups, has_thresholds ? deadline_after_millis(THRESHOLD_PERIOD_MILLIS) : DEADLINE_NEVER);
  else if (!notify(t, kind))
    exception_clear(t);
}

static void *serve(void *unused) {
  void *env;
  JavaVMAttachArgs arguments = {JNI_VERSION_10, "Notification Thread", thread_system_group()};
  while (jni_vm->AttachCurrentThreadAsDaemon(&jni_vm, &env, &arguments) != JNI_OK) // The heap is full.
    sleep(1);
  for (;;)
    notify_or_wait(env);
  return unused;
}

static bool start(Thread *t) {
  static GcHooks hooks = {.after_collection = after_collection};
  pthread_t thread;
  if (pthread_create(&thread, NULL, serve, NULL) != 0)
    return throw_out_of_memory(t, "unable to create native thread");
  pthread_detach(thread);
  gc_add_hooks(&hooks);
  return true;
}

bool notifications_wake(Thread *t) {
  static atomic_flag started = ATOMIC_FLAG_INIT;
  parker_signal(&wake_ups);
  if (atomic_flag_test_and_set(&started) || start(t))
    return true;
  atomic_flag_clear(&started);
  return false;
}

// setNotificationEnabled(GarbageCollectorMXBean collector, boolean enabled)
BUILTIN(set_enabled) {
  memory_beans_listen(memory_beans_scope(arguments[1].ref), arguments[2].i);
  return notifications_wake(t);
}

BUILTINS(collector, "com/sun/management/internal/GarbageCollectorExtImpl",
         {"setNotificationEnabled", NULL, set_enabled});
