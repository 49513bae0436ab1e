// The first half of a full collection: finding what is alive.
#pragma once

#include "gc/blocks.h"

enum {
  GC_CHUNK_WORDS = 64, // One word of the bitmap covers a chunk of the heap.
  GC_BLOCK_CHUNKS = GC_BLOCK_WORDS / GC_CHUNK_WORDS,
  GC_HUGE_BYTES = GC_MB,
};

typedef struct {
  GcRef overhang_end;     // The end of the live object that reaches into the block from below, or GC_NULL.
  _Atomic uint32_t reach; // No object that starts in the block refers to a block above this one.
  uint32_t live_words;    // Counted when the marking ends.
} GcBlockMarks;

// The tables are indexed by address.
typedef struct {
  _Atomic uint64_t *bitmap; // A bit for every word of every live object.
  GcBlockMarks *blocks;
  GcRef *destinations; // By chunk, for compaction to fill.
  GcStack huge;        // The live objects of GC_HUGE_BYTES or more.
} GcMarks;

extern GcMarks gc_marks;

static inline bool gc_is_marked(GcRef word) {
  return atomic_load_explicit(&gc_marks.bitmap[word / GC_CHUNK_WORDS], memory_order_relaxed) >> word % GC_CHUNK_WORDS &
         1;
}

// Fetches the lines that hold the words of `bits`. Where those are sparse, the processor cannot guess which comes next.
GC_INLINE void gc_prefetch_chunk(size_t chunk, uint64_t bits) {
  enum { LINE_WORDS = GC_CACHE_LINE_BYTES / GC_ALIGNMENT_BYTES };
  const uint64_t *words = gc_address((GcRef)(chunk * GC_CHUNK_WORDS));
  if (bits == 0)
    return;
#pragma GCC unroll 8
  for (size_t word = 0; word < GC_CHUNK_WORDS; word += LINE_WORDS) // For an empty line the first stands in: no branch.
    __builtin_prefetch(words + (word & -(size_t)((uint8_t)(bits >> word) != 0)), 1);
}

// Maps the tables now, because later the program may have used up the address space.
void gc_marks_start(void);

// Has a helper get the memory for the tables of such a heap, which is soon to be collected.
void gc_marks_prepare(GcRun heap);

// Fills `gc_marks` and judges the reference objects. Returns how many of those it made pending.
size_t gc_mark_heap(bool clear_soft);

size_t gc_marked_words(GcRun run);
size_t gc_marked_data_bytes(void); // About how much of what the last marking found is arrays without references.

void gc_marks_clear(void);
