// Every way to die comes to `fatal_report`: `fatal`, a failed CHECK, and the signals of a crash. The report is not safe
// in a signal handler, but the process is lost anyway, and an alarm ends it should the report hang.
#include "vm/runtime/fatal.h"

#include "gc/base/memory.h"
#include "profiler/recorder.h"
#include "vm/base/console.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/base/version.h"
#include "vm/runtime/threads/thread_dump.h"

#include <execinfo.h>
#include <unistd.h>

enum { REPORT_SECONDS = 10, MAX_C_FRAMES = 32 };

static void (*abort_hook)(void);

void fatal_set_abort_hook(void (*hook)(void)) { abort_hook = hook; }

static void print_current_thread(FILE *out) {
  const Thread *t = thread_current();
  if (!t)
    return;
  // Reading the name from native code races with a collection. Waiting for one could hang.
  AUTO_FREE char *name = thread_name(t);
  print_line(out, "Java stack of thread \"%s\":", name);
  thread_print_frames(out, t);
}

static void print_report(FILE *out, const char *message, bool may_be_our_bug) {
  fprintf(out, "Fatal error: %s\n", message);
  if (may_be_our_bug) {
    void *frames[MAX_C_FRAMES];
    fputs("C stack:\n", out);
    fflush(out);
    backtrace_symbols_fd(frames, backtrace(frames, MAX_C_FRAMES), fileno(out));
  }
  print_current_thread(out);
  if (may_be_our_bug)
    fputs("Unless native code or Unsafe was misused, this is a bug in Tenure " TENURE_VERSION
          ". Please report it on the project's issue tracker, with this text and the command line.\n",
          out);
  fflush(out);
}

static void copy_report(const char *message, bool may_be_our_bug) {
  AUTO_FREE char *path = options_expand_pid(options.error_file);
  FILE *file = fopen(path, "ae");
  if (!file) {
    fprintf(stderr, "Cannot copy this report to %s: %m\n", path);
    return;
  }
  print_report(file, message, may_be_our_bug);
  fclose(file);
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
  if (!options.suppress_error_report)
    print_report(stderr, message, may_be_our_bug);
  recorder_flush_at_crash();
  if (!options.suppress_error_report && options.error_file)
    copy_report(message, may_be_our_bug);
  alarm(0);
  options_run_commands(&options.on_error);
  if (abort_hook)
    abort_hook();
  if (!options.dump_core)
    _exit(EXIT_FAILURE);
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
  va_list arguments;
  va_start(arguments, format);
  AUTO_FREE char *reason = memory_format_list(format, arguments);
  va_end(arguments);
  fprintf(console_out(), "Error occurred during initialization of VM\n%s\n", reason);
  fatal_exit();
}

void fatal_exit(void) {
  if (abort_hook)
    abort_hook();
  exit(EXIT_FAILURE);
}
