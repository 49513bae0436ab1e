// Every way to die comes to `fatal_report`: `fatal`, a failed CHECK, and the signals of a crash. The report is not safe
// in a signal handler, but the process is lost anyway, and an alarm ends it should the report hang.
#include "vm/runtime/fatal.h"

#include "gc/base/memory.h"
#include "profiler/recorder.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/base/version.h"
#include "vm/runtime/threads/thread_dump.h"

#include <execinfo.h>
#include <string.h>
#include <unistd.h>

enum { REPORT_SECONDS = 10, MAX_C_FRAMES = 32 };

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
void fatal_report(const char *message, bool may_be_our_bug) {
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
  fatal_report(log_make_printable(message), false);
  abort();
}

void fatal_at_start(const char *format, ...) {
  puts("Error occurred during initialization of VM");
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
  exit(EXIT_FAILURE);
}
