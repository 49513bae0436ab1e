// As a rule the streams are the C library's own. Output that has to be diverted gets a stream whose lines go to a
// function, so that those who print need not know.
#include "vm/base/console.h"

#include "gc/base/check.h"
#include "gc/base/memory.h"
#include "vm/base/options.h"

#include <pthread.h>

static ConsoleHook *hook;
static FILE *hooked_out, *hooked_err, *reports, *report_file;

static FILE *divert(FILE *target, cookie_write_function_t *write) {
  FILE *stream = fopencookie(target, "w", (cookie_io_functions_t){.write = write});
  if (!stream)
    gc_out_of_memory(BUFSIZ);
  setvbuf(stream, NULL, _IOLBF, 0);
  return stream;
}

int console_print_list(FILE *stream, const char *format, va_list arguments) {
  return (hook ? hook : vfprintf)(stream, format, arguments);
}

__attribute__((format(printf, 2, 3))) static void print(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  console_print_list(stream, format, arguments);
  va_end(arguments);
}

static ssize_t write_through_hook(void *standard, const char *text, size_t length) {
  print(standard, "%.*s", (int)length, text);
  fflush(standard);
  return (ssize_t)length;
}

void console_set_hook(ConsoleHook *given) {
  hook = given;
  if (hook && !hooked_out) {
    hooked_out = divert(stdout, write_through_hook);
    hooked_err = divert(stderr, write_through_hook);
  }
}

FILE *console_through_hook(FILE *standard) { return !hook ? standard : standard == stdout ? hooked_out : hooked_err; }

FILE *console_err(void) { return console_through_hook(options.output_to_stdout ? stdout : stderr); }

static ssize_t write_report(void *standard, const char *text, size_t length) {
  if (report_file && fwrite(text, 1, length, report_file) == length)
    fflush(report_file);
  return options.display_output ? write_through_hook(standard, text, length) : (ssize_t)length;
}

static FILE *standard_for_reports(void) { return options.output_to_stderr ? stderr : stdout; }

static void divert_reports(void) {
  AUTO_FREE char *path = options_expand_pid(options.output_file ? options.output_file : "tenure_pid%p.log");
  if (options.log_output && !(report_file = fopen(path, "we")))
    fprintf(console_err(), "Cannot open the log file %s: %m\n", path);
  reports = divert(standard_for_reports(), write_report);
}

FILE *console_out(void) {
  if (options.display_output && !options.log_output)
    return console_through_hook(standard_for_reports());
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, divert_reports);
  return reports;
}
