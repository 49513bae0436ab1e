// Fatal errors: the message is formatted on the stack, since the allocator may be what broke.
#include "gc/base/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void print_message(const char *message) { (void)fprintf(stderr, "fatal error: %s\n", message); }

static void (*fatal_handler)(const char *message) = print_message;

void gc_set_fatal_handler(void (*handler)(const char *message)) { fatal_handler = handler; }

void gc_out_of_memory(size_t size_bytes) {
  (void)fprintf(stderr,
                "Out of native memory: the system refused %zu bytes. Use a smaller heap or fewer threads, or raise "
                "`ulimit -v` and `ulimit -d`.\n",
                size_bytes);
  _exit(EXIT_FAILURE); // The handlers that `exit` runs may need memory too.
}

void gc_fatal(const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fatal_handler(message);
  abort();
}
