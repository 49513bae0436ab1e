// An arena is a bump allocator that is locked and counted. The JDK's own classes share
// the boot loader's arena. Every other class has one to itself, with small chunks, so that a class that is refused, or
// a hidden class that unloads alone, leaves nothing behind.
#include "vm/base/arena.h"
#include "gc/base/lock.h"
#include "gc/memory.h"

#include <stdatomic.h>

// What goes with a class outside its arena (translated code, profiles, table entries) comes to about as much again.
enum { UNLOADABLE_WEIGHT = 2 };

static Lock lock = LOCK_OF_RANK(ARENAS);
static _Atomic size_t total_bytes;

void *arena_allocate(Arena *arena, size_t size_bytes) {
  static uint64_t nothing;
  if (size_bytes == 0)
    return &nothing;
  size_bytes = gc_align(size_bytes);
  lock_take(&lock);
  uint8_t *memory = bump_allocate(&arena->bump, size_bytes);
  total_bytes += size_bytes;
  lock_release(&lock);
  if (arena->unloadable)
    gc_note_external_bytes(UNLOADABLE_WEIGHT * (ptrdiff_t)size_bytes);
  return memory;
}

void arena_start_with_huge_pages(Arena *arena) {
  enum { SIZE_BYTES = 4 * GC_HUGE_PAGE_BYTES };
  uint8_t *room = memory_allocate(1, SIZE_BYTES + GC_HUGE_PAGE_BYTES); // So large a block comes untouched.
  arena->bump.top = room + (-(uintptr_t)room & (GC_HUGE_PAGE_BYTES - 1));
  arena->bump.end = arena->bump.top + SIZE_BYTES;
  gc_prefer_huge_pages(arena->bump.top, SIZE_BYTES);
}

Symbol arena_copy_symbol(Arena *arena, Symbol symbol) {
  return (Symbol){memcpy(arena_allocate(arena, symbol.length + 1), symbol.bytes, symbol.length), symbol.length};
}

void arena_free(Arena *arena) {
  total_bytes -= arena->bump.size_bytes;
  if (arena->unloadable)
    gc_note_external_bytes(-UNLOADABLE_WEIGHT * (ptrdiff_t)arena->bump.size_bytes);
  bump_free(&arena->bump);
}

size_t arena_total_bytes(void) { return total_bytes; }

size_t arena_bytes_besides(const Arena *arena) {
  lock_take(&lock);
  size_t size_bytes = total_bytes - arena->bump.size_bytes;
  lock_release(&lock);
  return size_bytes;
}
