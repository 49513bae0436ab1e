// Bytes that grow at their end. A zeroed buffer is empty.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint8_t *bytes;
  size_t size_bytes, capacity_bytes;
} Buffer;

// Adds `size_bytes` of unset bytes and returns the first. Earlier bytes may move.
__attribute__((returns_nonnull)) void *buffer_extend(Buffer *buffer, size_t size_bytes);
void buffer_append(Buffer *buffer, const void *bytes, size_t size_bytes);
void buffer_free(Buffer *buffer);
