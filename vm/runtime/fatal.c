// Every way to die comes to `report`: `fatal`, a failed CHECK, and the signals of a crash. The report is not safe in
// a signal handler, but the process is lost anyway, and an alarm ends it should the report hang.
#include "vm/runtime/fatal.h"

#include "gc/base/memory.h"
#include "profiler/recorder.h"
#include "vm/interpreter/lost_page.h"
#include "vm/runtime/log.h"
#include "vm/runtime/options.h"
#include "vm/runtime/thread_dump.h"
#include "vm/runtime/version.h"

#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { REPORT_SECONDS = 10, MAX_C_FRAMES = 32 };

static const int CRASH_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction earlier_actions[NSIG];

static void print_current_thread(void) {
  const Thread *t = thread_current();
  if (!t)
    return;
  // Reading the name from native code races with a collection. Waiting for one could hang.
  AUTO_FREE char *name = thread_name(t);
  print_line(stderr, "Java stack of thread \"%s\":", name);
  thread_print_frames(stderr, t);
}

// The first thread to come reports; others wait for it to end the process. A fault in the report cuts it short.
static void report(const char *message, bool may_be_our_bug) {
  static _Atomic pid_t reporter;
  pid_t first = 0;
  if (!atomic_compare_exchange_strong(&reporter, &first, gettid())) {
    if (first != gettid())
      sleep(2 * REPORT_SECONDS);
    return;
  }
  alarm(REPORT_SECONDS);
  fflush(stdout);
  fprintf(stderr, "Fatal error: %s\n", message);
  if (may_be_our_bug) {
    void *frames[MAX_C_FRAMES];
    fputs("C stack:\n", stderr);
    backtrace_symbols_fd(frames, backtrace(frames, MAX_C_FRAMES), STDERR_FILENO);
  }
  print_current_thread();
  if (may_be_our_bug)
    fputs("Unless native code or Unsafe was misused, this is a bug in Tenure " TENURE_VERSION
          ". Please report it on the project's issue tracker, with this text and the command line.\n",
          stderr);
  recorder_flush_at_crash();
  alarm(0);
  options_run_commands(&options.on_error);
}

void fatal(const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  report(log_make_printable(message), false);
  abort();
}

static void report_failed_check(const char *message) { report(message, true); }

// Afterwards the signal goes to whoever had it before: a sanitizer, the embedding program, or the kernel.
static void report_crash(int number, siginfo_t *info, void *context) {
  (void)context;
  bool lost_page = number == SIGBUS && info->si_code == BUS_ADRERR;
  if (lost_page)
    lost_page_abandon_access();
  sigaction(number, &earlier_actions[number], NULL);
  char message[160];
  snprintf(message, sizeof message, "%s at address %p%s", strsignal(number), info->si_addr,
           lost_page ? ": a mapped file was truncated, or its device is full or has failed" : "");
  report(message, !lost_page);
  if (info->si_code <= 0)
    raise(number); // It was sent, so returning would not repeat it.
}

void fatal_install_handlers(void) {
  gc_set_fatal_handler(report_failed_check);
  struct sigaction action = {.sa_sigaction = report_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < sizeof CRASH_SIGNALS / sizeof *CRASH_SIGNALS; i++)
    sigaction(CRASH_SIGNALS[i], &action, &earlier_actions[CRASH_SIGNALS[i]]);
}
