// A pointer moves through chunks, and a large request gets a chunk of its own.
#include "gc/base/bump.h"

#include "gc/base/memory.h"

enum { USUAL_CHUNK_BYTES = 32 * 1024, ALIGNMENT_BYTES = 8 };

typedef struct BumpChunk {
  struct BumpChunk *next;
  uint8_t bytes[];
} BumpChunk;

static uint8_t *add_chunk(Bump *bump, size_t size_bytes) {
  BumpChunk *chunk = memory_allocate(1, sizeof *chunk + size_bytes);
  chunk->next = bump->chunks;
  bump->chunks = chunk;
  return chunk->bytes;
}

void *bump_allocate(Bump *bump, size_t size_bytes) {
  size_bytes = (size_bytes + ALIGNMENT_BYTES - 1) & -(size_t)ALIGNMENT_BYTES;
  bump->size_bytes += size_bytes;
  if (!bump->top || size_bytes > (size_t)(bump->end - bump->top)) {
    size_t chunk_bytes = bump->chunk_bytes ? bump->chunk_bytes : USUAL_CHUNK_BYTES;
    if (size_bytes > chunk_bytes / 2)
      return add_chunk(bump, size_bytes);
    bump->top = add_chunk(bump, chunk_bytes);
    bump->end = bump->top + chunk_bytes;
  }
  bump->top += size_bytes;
  return bump->top - size_bytes;
}

void bump_free(Bump *bump) {
  for (BumpChunk *chunk = bump->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  *bump = (Bump){0};
}
