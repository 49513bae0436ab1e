// Memory for class metadata, which is allocated piece by piece and freed all at once when its classes unload.
#pragma once

#include "gc/base/bump.h"
#include "vm/base/symbol.h"

// For the boot loader's arena, and for all others.
enum { ARENA_LARGE_CHUNK_BYTES = 64 * 1024, ARENA_SMALL_CHUNK_BYTES = 384 };

// All zeros is an empty arena.
typedef struct {
  Bump bump;
  bool unloadable; // A collection may get it freed, so its size counts toward starting one.
} Arena;

// Returns zeroed memory aligned to 8 bytes. Any thread may call it. Running out of C heap is fatal.
void *arena_allocate(Arena *arena, size_t size_bytes);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))

// Returns a copy of `symbol` that is followed by a zero byte.
Symbol arena_copy_symbol(Arena *arena, Symbol symbol);

// Gives an empty arena that is never freed a first chunk of 8 MB. Where the system has transparent huge pages, filling
// it costs four page faults in place of two thousand.
void arena_start_with_huge_pages(Arena *arena);

// Frees everything and leaves the arena empty.
void arena_free(Arena *arena);

// The bytes that all arenas have handed out and not yet freed.
size_t arena_total_bytes(void);
size_t arena_bytes_besides(const Arena *arena);
