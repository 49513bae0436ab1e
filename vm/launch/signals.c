// A handler only counts its signal and wakes the dispatcher thread. That prints the thread dump for SIGQUIT, which
// works even with a full heap, and passes the rest to jdk.internal.misc.Signal, which runs the shutdown hooks for
// SIGHUP, SIGINT and SIGTERM. The dispatcher gets a Thread object only when it first has to run Java code.
#include "vm/launch/signals.h"

#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/diagnostics/attach.h"
#include "vm/diagnostics/leaks.h"
#include "vm/diagnostics/perf_data.h"
#include "vm/jdk/java_lang_thread.h"
#include "vm/jni/entry.h"
#include "vm/launch/shutdown.h"
#include "vm/launch/signal_chain.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/threads/park.h"
#include "vm/runtime/threads/thread_dump.h"
#include "vm/runtime/throw.h"

#include <errno.h>
#include <signal.h>

// How jdk.internal.misc.Signal names handlers. Other values mean what they mean to sigaction.
#define HANDLER_IGNORE SIG_IGN
#define HANDLER_JAVA ((sighandler_t)2)
#define HANDLER_REFUSED SIG_ERR

static Parker posted;
static _Atomic uint32_t pending[NSIG];

static bool is_shutdown_signal(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

// One request to stop often comes twice, to the process and to its group.
enum { SAME_REQUEST_NANOS = 200 * 1000 * 1000, SIGNALLED_STATUS = 128 };
static _Atomic uint64_t first_stop_nanos;
static atomic_bool asked_again;

static void note_stop(void) {
  uint64_t first_nanos = 0, now_nanos = gc_now_nanos();
  if (!atomic_compare_exchange_strong(&first_stop_nanos, &first_nanos, now_nanos) && leaks_is_exiting())
    asked_again = asked_again || now_nanos - first_nanos > SAME_REQUEST_NANOS;
}

static void post(int number) {
  int saved_errno = errno;
  if (is_shutdown_signal(number))
    note_stop();
  pending[number]++;
  parker_signal(&posted);
  errno = saved_errno;
}

// Unlike SIG_IGN, this is not inherited by the programs that the process starts.
static void disregard(int number, siginfo_t *info, void *context) { signal_chain_forward(number, info, context); }

static sighandler_t install(int number, sighandler_t handler) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, earlier;
  return sigaction(number, &action, &earlier) == 0 ? earlier.sa_handler : HANDLER_REFUSED;
}

static void serve(Thread *t, int number) {
  if (number == SIGQUIT) {
    if (options.disable_attach || !attach_answer_signal())
      threads_print(t, console_out());
    return;
  }
  if (asked_again && options.halt_on_second_signal)
    shutdown_halt(t, SIGNALLED_STATUS + number); // It waits for a search for leaks to end.
  if ((t->object != GC_NULL || thread_adopt(t, jni_handle(thread_system_group()), t->service_name)) &&
      jdk_call(t, JDK_SIGNAL_DISPATCH, (Value[]){{.i = number}}, NULL))
    return;
  fprintf(console_err(), "Warning: %s while dispatching signal %d to its handler; the VM may need to be killed\n",
          class_of(t->exception)->binary_name, number);
  exception_clear(t);
}

// A parent can leave signals blocked, as HotSpot leaves SIGQUIT for the programs that it starts. One thread that takes
// them is enough.
static void unblock_own_signals(void) {
  sigset_t own;
  sigemptyset(&own);
  for (int number = 1; number < NSIG; number++)
    if (number == SIGQUIT || is_shutdown_signal(number))
      sigaddset(&own, number);
  pthread_sigmask(SIG_UNBLOCK, &own, NULL);
}

// Having little else to do, the dispatcher also keeps jstat's figures fresh.
static Deadline next_update(void) {
  return perf_data_is_wanted() ? deadline_after_millis(PERF_DATA_PERIOD_MILLIS) : DEADLINE_NEVER;
}

static void dispatch(Thread *t) {
  if (!options.reduce_signals)
    unblock_own_signals();
  for (Deadline update = next_update();;) {
    parker_wait(t, &posted, update);
    if (deadline_has_passed(update)) {
      perf_data_update(t);
      update = next_update();
    }
    for (int number = 1; number < NSIG; number++)
      for (; pending[number] > 0; pending[number]--)
        serve(t, number);
  }
}

void signals_let_writes_fail(void) {
  signal_chain_install(SIGPIPE, disregard);
  signal_chain_install(SIGXFSZ, disregard);
}

void signals_start(void) {
  attach_start();
  if (!options.reduce_signals)
    install(SIGQUIT, post);
  if (!thread_start_service("Signal Dispatcher", dispatch))
    fatal_at_start("No room for a thread");
}

// A shell's `nohup` or `&` has said that this signal must not end the process.
static bool is_ignored(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler == HANDLER_IGNORE;
}

JVM_EXPORT sighandler_t JVM_RegisterSignal(jint number, sighandler_t handler) {
  if (number == SIGQUIT || number == SIGSEGV || number == SIGILL || number == SIGFPE ||
      (is_shutdown_signal(number) && options.reduce_signals))
    return HANDLER_REFUSED;
  if (is_shutdown_signal(number) && is_ignored(number))
    return HANDLER_IGNORE;
  sighandler_t earlier = install(number, handler == HANDLER_JAVA ? post : handler);
  return earlier == post ? HANDLER_JAVA : earlier;
}

JVM_EXPORT jboolean JVM_RaiseSignal(jint number) {
  if (is_shutdown_signal(number) && (options.reduce_signals || is_ignored(number)))
    return false;
  return raise(number) == 0;
}

// The name comes without "SIG".
JVM_EXPORT jint JVM_FindSignal(const char *name) {
  for (int number = 1; number < NSIG; number++)
    if (sigabbrev_np(number) && strcmp(sigabbrev_np(number), name) == 0)
      return number;
  return strcmp(name, "IO") == 0 ? SIGIO : -1;
}
