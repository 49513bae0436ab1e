// java.lang.Shutdown runs the hooks. After them the VM makes its last reports, and stops the world without ever
// resuming it, so that no daemon thread runs Java code while the C library winds down.
#include "vm/launch/shutdown.h"

#include "gc/base/lock.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/diagnostics/leaks.h"
#include "vm/diagnostics/recording.h"
#include "vm/interpreter/type_profile.h"
#include "vm/jni/entry.h"
#include "vm/jni/pins.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/throw.h"

#include <stdlib.h>

static void (*exit_hook)(int status);

void shutdown_set_exit_hook(void (*hook)(int status)) { exit_hook = hook; }

static void stop_for_good(Thread *t) {
  static Lock first_only = LOCK_OF_RANK(SHUTDOWN);
  thread_take_lock(t, &first_only);
  pins_report_unbalanced();
  recording_exit(t);
  threads_stop(t);
  if (options.print_method_data)
    type_profile_print_all(console_out());
}

void shutdown_when_last(Thread *t) {
  threads_await_last(t);
  exception_clear(t);
  leaks_exiting(t);
  // Adding a hook loads this class, so without it there are none.
  if (jdk_loaded_class(JDK_SHUTDOWN) && !jdk_call(t, JDK_SHUTDOWN_SHUTDOWN, NULL, NULL))
    exception_clear(t);
  stop_for_good(t);
}

void shutdown_halt(Thread *t, int status) {
  stop_for_good(t);
  if (exit_hook)
    exit_hook(status);
  exit(status);
}

void shutdown_abandon_start(Thread *t) {
  stop_for_good(t);
  fatal_exit();
}

JVM_EXPORT void JVM_BeforeHalt(void) {
  JNI_ENTER(&thread_current()->env);
  leaks_exiting(t);
}

JVM_EXPORT void JVM_Halt(jint status) {
  JNI_ENTER(&thread_current()->env);
  shutdown_halt(t, status);
}
