// The buffer doubles as it grows.
#include "gc/base/buffer.h"

#include "gc/base/memory.h"

#include <string.h>

enum { FIRST_BUFFER_BYTES = 256 };

void *buffer_extend(Buffer *buffer, size_t size_bytes) {
  size_t start = buffer->size_bytes;
  buffer->size_bytes += size_bytes;
  if (!buffer->bytes || buffer->size_bytes > buffer->capacity_bytes) {
    buffer->capacity_bytes = buffer->size_bytes * 2 + FIRST_BUFFER_BYTES;
    buffer->bytes = memory_resize(buffer->bytes, buffer->capacity_bytes, 1);
  }
  return buffer->bytes + start;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t size_bytes) {
  if (size_bytes > 0)
    memcpy(buffer_extend(buffer, size_bytes), bytes, size_bytes);
}

void buffer_free(Buffer *buffer) {
  free(buffer->bytes);
  *buffer = (Buffer){0};
}
