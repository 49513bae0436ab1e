// Thin wrappers that turn a refusal by the C allocator into a fatal error.
#include "vm/runtime/memory.h"

#include "vm/runtime/fatal.h"

#include <stdio.h>

static void *checked(void *memory) {
  if (!memory)
    fatal("out of native memory");
  return memory;
}

void *memory_allocate(size_t count, size_t element_bytes) { return checked(calloc(count ? count : 1, element_bytes)); }

void *memory_resize(void *memory, size_t count, size_t element_bytes) {
  return checked(reallocarray(memory, count ? count : 1, element_bytes));
}

char *memory_format_list(const char *format, va_list arguments) {
  char *text;
  return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *memory_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = memory_format_list(format, arguments);
  va_end(arguments);
  return text;
}
