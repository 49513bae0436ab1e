// Thin wrappers that turn a refusal by the C allocator into an error that ends the process.
#include "gc/base/memory.h"

#include "gc/base/check.h"

#include <string.h>

static void *checked(void *memory, size_t size_bytes) {
  if (!memory)
    gc_out_of_memory(size_bytes);
  return memory;
}

void *memory_allocate(size_t count, size_t element_bytes) {
  return checked(calloc(count ? count : 1, element_bytes), count * element_bytes);
}

void *memory_resize(void *memory, size_t count, size_t element_bytes) {
  return checked(reallocarray(memory, count ? count : 1, element_bytes), count * element_bytes);
}

char *memory_format_list(const char *format, va_list arguments) {
  char *text;
  return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text, strlen(format));
}

char *memory_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = memory_format_list(format, arguments);
  va_end(arguments);
  return text;
}

FILE *memory_stream(char **text, size_t *size_bytes) { return checked(open_memstream(text, size_bytes), BUFSIZ); }
