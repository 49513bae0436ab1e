// Memory that is taken piece by piece and freed whole. A zeroed Bump is empty. Not thread-safe.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  struct BumpChunk *chunks;
  uint8_t *top, *end; // [top, end) is free and zero. The owner may point them at memory of its own.
  size_t size_bytes;  // How much has been handed out.
  size_t chunk_bytes; // Small pieces share chunks of this size; 0 stands for 32 KB.
} Bump;

// Zeroed memory, aligned to 8 bytes.
__attribute__((returns_nonnull)) void *bump_allocate(Bump *bump, size_t size_bytes);

// Frees every piece, and leaves it zeroed.
void bump_free(Bump *bump);
