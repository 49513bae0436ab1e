// Memory for recordings: a buffer that grows and an arena that is freed whole. Both are empty when zeroed.
// Their users bound what they ask for, so running out of memory here ends the process with a message.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Zeroed memory, to be given to `free`.
__attribute__((returns_nonnull)) void *jfr_allocate(size_t count, size_t size_bytes);

typedef struct {
  uint8_t *bytes;
  size_t size_bytes, capacity_bytes;
} JfrBuffer;

// Adds `size_bytes` of unset bytes and returns the first. Earlier bytes may move.
__attribute__((returns_nonnull)) void *jfr_buffer_extend(JfrBuffer *buffer, size_t size_bytes);
void jfr_buffer_append(JfrBuffer *buffer, const void *bytes, size_t size_bytes);
void jfr_buffer_free(JfrBuffer *buffer);

typedef struct {
  struct JfrArenaBlock *block;
  size_t free_bytes; // In the newest block.
  size_t size_bytes; // Of all blocks.
} JfrArena;

// Zeroed memory, aligned to 8 bytes, that lasts until the arena is freed.
__attribute__((returns_nonnull)) void *jfr_arena_allocate(JfrArena *arena, size_t size_bytes);
void jfr_arena_free(JfrArena *arena);
