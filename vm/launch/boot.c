// The order of a start: the heap, a thread, the boot loader, a few classes that all others lean on, the Thread object
// of "main", and then the three phases in which java.lang.System starts the library, the modules and the application's
// class loader. Everything else waits until somebody needs it.
#include "vm/launch/boot.h"

#include "vm/agents/agents.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/diagnostics/recording.h"
#include "vm/jdk/head_start.h"
#include "vm/jdk/java_lang_thread.h"
#include "vm/jdk/management/memory_beans.h"
#include "vm/jdk/properties.h"
#include "vm/jni/libraries.h"
#include "vm/launch/crashes.h"
#include "vm/launch/host.h"
#include "vm/launch/shutdown.h"
#include "vm/launch/signals.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/heap/heap.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/threads/replay.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

static bool initialize(Thread *t, JdkClass id) {
  Class *class;
  return jdk_initialized_class(t, id, &class);
}

// For a class that starts a thread, which cannot run until the class is initialized.
static bool initialize_with_thread(Thread *t, JdkClass id) {
  TRY(initialize(t, id));
  replay_settle(t);
  return true;
}

static bool start_library(Thread *t) {
  TRY(initialize(t, JDK_STRING) && initialize(t, JDK_SYSTEM) && initialize(t, JDK_CLASS));
  TRY(throw_prepare_reserves(t));
  head_start_begin();
  TRY(thread_adopt_main(t));
  signals_start();
  TRY(initialize(t, JDK_MODULE) && initialize_with_thread(t, JDK_REFERENCE));
  // ReflectionFactory relies on this class having been initialized before it.
  TRY(initialize(t, JDK_ACCESSIBLE_OBJECT));
  TRY(jdk_call(t, JDK_SYSTEM_INIT_PHASE_1, NULL, NULL));
  // Started any later, its thread would inherit some program's class loader and keep it for ever.
  TRY(initialize_with_thread(t, JDK_FINALIZER));
  // From JDK 21 on, reflection works only once this class has said that method handles may be used.
  TRY(initialize(t, JDK_METHOD_HANDLE_NATIVES));
  Value status;
  TRY(jdk_call(t, JDK_SYSTEM_INIT_PHASE_2, (Value[]){{.i = false}, {.i = false}}, &status));
  if (status.i != JNI_OK)
    shutdown_abandon_start(t); // It has said why.
  return jdk_call(t, JDK_SYSTEM_INIT_PHASE_3, NULL, NULL);
}

// Early on, Java code cannot print yet.
static _Noreturn void fail_with_exception(Thread *t) {
  HANDLE_SCOPE(scope, t);
  Handle exception = handle_new(&scope);
  exception_take(t, exception);
  fputs("Error occurred during initialization of VM\n", console_out());
  fflush(console_out());
  bool printed = jdk_call(t, JDK_THROWABLE_PRINT_STACK_TRACE, (Value[]){{.l = exception}}, NULL);
  while (!printed && !handle_is_null(exception)) {
    GcRef message = field_get_reference(exception, JDK_THROWABLE_DETAIL_MESSAGE);
    AUTO_FREE char *text = message == GC_NULL ? NULL : string_to_utf8(message);
    fprintf(console_out(), "%s%s%s\n", class_of(handle_get(exception))->binary_name, text ? ": " : "",
            text ? text : "");
    GcRef cause = field_get_reference(exception, JDK_THROWABLE_CAUSE);
    handle_set(exception, cause == handle_get(exception) ? GC_NULL : cause);
  }
  shutdown_abandon_start(t);
}

Thread *boot(const char *java_home) {
  host_prepare();
  crashes_install_handlers();
  signals_let_writes_fail();
  const char *failure = heap_start();
  if (failure)
    fatal_at_start("%s", failure);
  memory_beans_start();
  agents_load();
  Thread *t = thread_attach(false);
  if (!t)
    fatal_at_start("No room for a stack of %zu bytes: lower -Xss", (size_t)options.stack_bytes);
  if (!recording_boot())
    fatal_exit();
  properties_prepare(java_home);
  libraries_start(java_home);
  loader_start(t, properties_boot_class_path());
  compiler_hold(); // The start is over before machine code could pay, and the boot helper has use for the core.
  if (!start_library(t))
    fail_with_exception(t);
  compiler_continue();
  recording_booted(t);
  return t;
}

void boot_agents(Thread *t) {
  if (!agents_start(t))
    fail_with_exception(t);
}
