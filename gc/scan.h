// What marking does for each object, inline for the loops of mark.c and long_arrays.c.
#pragma once

#include "gc/layout.h"
#include "gc/mark.h"
#include "gc/value.h"
#include "gc/workers.h"

static inline uint64_t gc_object_item(GcRef object) { return (uint64_t)object << 32; }

// Returns the bits as they were.
GC_INLINE uint64_t gc_set_bits(_Atomic uint64_t *word, uint64_t bits, bool shared) {
  uint64_t before = atomic_load_explicit(word, memory_order_relaxed);
  if (!shared)
    atomic_store_explicit(word, before | bits, memory_order_relaxed);
  else if ((before & bits) != bits)
    before = atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
  return before;
}

// For when it does not matter who was first, which spares a compare-and-swap.
GC_INLINE void gc_add_bits(_Atomic uint64_t *word, uint64_t bits, bool shared) {
  if (shared)
    atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
  else
    gc_set_bits(word, bits, false);
}

GC_INLINE void gc_mark_last_chunk(GcRef object, size_t words, bool shared) {
  GcRef end = (GcRef)(object + words);
  gc_add_bits(&gc_marks.bitmap[(end - 1) / GC_CHUNK_WORDS], UINT64_MAX >> (-end % GC_CHUNK_WORDS), shared);
  for (GcBlock block = gc_block_of(object) + 1; UNLIKELY(block <= gc_block_of(end - 1)); block++)
    __atomic_store_n(&gc_marks.blocks[block].overhang_end, end, __ATOMIC_RELAXED);
}

GC_INLINE bool gc_leaves_its_chunk(GcRef object, size_t words) {
  return object % GC_CHUNK_WORDS + words > GC_CHUNK_WORDS;
}

GC_INLINE uint64_t gc_first_chunk_bits(GcRef object, size_t words) {
  return UINT64_MAX >> (GC_CHUNK_WORDS - gc_min(words, GC_CHUNK_WORDS)) << object % GC_CHUNK_WORDS;
}

GC_INLINE void gc_note_reach(GcRef object, GcRef highest_target) {
  _Atomic uint32_t *reach = &gc_marks.blocks[gc_block_of(object)].reach;
  uint32_t target = (uint32_t)gc_block_of(highest_target);
  uint32_t known = atomic_load_explicit(reach, memory_order_relaxed);
  while (UNLIKELY(target > known) && !atomic_compare_exchange_weak(reach, &known, target))
    continue;
}

GC_INLINE GcLayout *gc_layout_of(GcRef object) {
  ASSERT(gc_type(gc_type_id(object)) != NULL, "a slot refers to %p, which is no object", gc_address(object));
  return gc_layout(gc_mark(object));
}

GC_INLINE GcSighting gc_sighting_of(const GcLayout *layout) {
  return atomic_load_explicit(&layout->sighting, memory_order_relaxed);
}

// Pushes above `top` the unmarked objects in those of the 64 slots from `base` that are in `map`. Returns the new top.
GC_INLINE uint64_t *gc_scan_map(uint64_t *top, GcRef object, const GcRef *base, uint64_t map) {
  const _Atomic uint64_t *bitmap = gc_marks.bitmap;
  GcRef highest = GC_NULL;
  for (; map != 0; map &= map - 1) {
    GcRef target = base[(uint32_t)__builtin_ctzll(map)];
    if (!gc_is_object(target))
      continue;
    *top = gc_object_item(target);
    top += ~atomic_load_explicit(&bitmap[target / GC_CHUNK_WORDS], memory_order_relaxed) >> target % GC_CHUNK_WORDS & 1;
    highest = target > highest ? target : highest;
  }
  if (highest != GC_NULL)
    gc_note_reach(object, highest);
  return top;
}

// Does all that is left to do for an object whose first bits the worker has set.
void gc_scan_slowly(GcWorker *worker, GcRef object, GcLayout *layout, size_t words);

// Most objects need no more than `gc_scan_plain`, which calls nothing, and so leaves its caller's variables in
// registers.
GC_INLINE bool gc_is_plain(const GcWorker *worker, const uint64_t *top, const GcLayout *layout, size_t words) {
  return gc_sighting_of(layout) == GC_SEEN_PLAIN && words <= GC_CHUNK_WORDS &&
         top + GC_SLOTS_PER_MAP <= worker->work.end;
}

GC_INLINE uint64_t *gc_scan_plain(GcWorker *worker, uint64_t *top, GcRef object, const GcLayout *layout, size_t words,
                                  bool shared) {
  if (UNLIKELY(gc_leaves_its_chunk(object, words)))
    gc_mark_last_chunk(object, words, shared);
  if (layout->map != 0)
    return gc_scan_map(top, object, gc_address(object), layout->map);
  worker->data_words += layout->size_bytes == 0 ? words : 0;
  return top;
}

GC_INLINE void gc_scan(GcWorker *worker, GcRef object, GcLayout *layout, size_t words, bool shared) {
  if (LIKELY(gc_is_plain(worker, worker->work.top, layout, words)))
    worker->work.top = gc_scan_plain(worker, worker->work.top, object, layout, words, shared);
  else
    gc_scan_slowly(worker, object, layout, words);
}
