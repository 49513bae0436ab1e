// The buffer doubles as it grows. The arena is a list of blocks, each filled from its end toward its start.
#include "jfr/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_BUFFER_BYTES = 256, BLOCK_BYTES = 32 * 1024, ALIGNMENT_BYTES = 8 };

typedef struct JfrArenaBlock {
  struct JfrArenaBlock *previous;
  uint8_t bytes[];
} JfrArenaBlock;

static void *or_exit(void *memory) {
  if (!memory) {
    fputs("Out of native memory for a flight recording.\n", stderr);
    _exit(EXIT_FAILURE);
  }
  return memory;
}

void *jfr_allocate(size_t count, size_t size_bytes) { return or_exit(calloc(count ? count : 1, size_bytes)); }

void *jfr_buffer_extend(JfrBuffer *buffer, size_t size_bytes) {
  size_t start = buffer->size_bytes;
  buffer->size_bytes += size_bytes;
  if (!buffer->bytes || buffer->size_bytes > buffer->capacity_bytes) {
    buffer->capacity_bytes = buffer->size_bytes * 2 + FIRST_BUFFER_BYTES;
    buffer->bytes = or_exit(realloc(buffer->bytes, buffer->capacity_bytes));
  }
  return buffer->bytes + start;
}

void jfr_buffer_append(JfrBuffer *buffer, const void *bytes, size_t size_bytes) {
  if (size_bytes > 0)
    memcpy(jfr_buffer_extend(buffer, size_bytes), bytes, size_bytes);
}

void jfr_buffer_free(JfrBuffer *buffer) {
  free(buffer->bytes);
  *buffer = (JfrBuffer){0};
}

void *jfr_arena_allocate(JfrArena *arena, size_t size_bytes) {
  size_bytes = (size_bytes + ALIGNMENT_BYTES - 1) / ALIGNMENT_BYTES * ALIGNMENT_BYTES;
  if (!arena->block || size_bytes > arena->free_bytes) {
    arena->free_bytes = size_bytes > BLOCK_BYTES ? size_bytes : BLOCK_BYTES;
    JfrArenaBlock *block = jfr_allocate(1, sizeof *block + arena->free_bytes);
    block->previous = arena->block;
    arena->block = block;
    arena->size_bytes += arena->free_bytes;
  }
  arena->free_bytes -= size_bytes;
  return arena->block->bytes + arena->free_bytes;
}

void jfr_arena_free(JfrArena *arena) {
  while (arena->block) {
    JfrArenaBlock *previous = arena->block->previous;
    free(arena->block);
    arena->block = previous;
  }
  *arena = (JfrArena){0};
}
