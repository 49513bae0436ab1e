// Marking writes only to side tables, never to an object. It sets the bits of all of an object's words, so that
// compaction can tell by counting bits how far each object slides.
//
// A worker's stack holds objects that were unmarked when they were pushed. Setting the first bit claims an object.
// Between the stack and the scan each waits its turn in a short queue, while its header is fetched from memory.
#include "gc/mark.h"

#include "gc/base/lock.h"
#include "gc/inspect.h"
#include "gc/layout.h"
#include "gc/references.h"

GcMarks gc_marks;
static bool clearing_soft;
static Lock huge_lock = LOCK_OF_RANK(GC_HUGE_OBJECTS);

// An even item; the odd ones are slices.
static inline uint64_t object_item(GcRef object) { return (uint64_t)object << 32; }

GC_INLINE void push(GcStack *work, GcRef object) {
  if (gc_is_object(object) && !gc_is_marked(object))
    gc_stack_push(work, object_item(object));
}

// Returns the bits as they were.
GC_INLINE uint64_t set_bits(size_t chunk, uint64_t bits, bool shared) {
  if (shared)
    return atomic_fetch_or_explicit(&gc_marks.bitmap[chunk], bits, memory_order_relaxed);
  uint64_t before = atomic_load_explicit(&gc_marks.bitmap[chunk], memory_order_relaxed);
  atomic_store_explicit(&gc_marks.bitmap[chunk], before | bits, memory_order_relaxed);
  return before;
}

GC_NOINLINE void mark_later_chunks(GcRef object, size_t words) {
  GcRef end = (GcRef)(object + words);
  size_t last = (end - 1) / GC_CHUNK_WORDS;
  for (size_t chunk = object / GC_CHUNK_WORDS + 1; chunk < last; chunk++)
    atomic_store_explicit(&gc_marks.bitmap[chunk], UINT64_MAX, memory_order_relaxed);
  set_bits(last, UINT64_MAX >> (-end % GC_CHUNK_WORDS), true);
  for (GcBlock block = gc_block_of(object) + 1; block <= gc_block_of(end - 1); block++)
    gc_marks.blocks[block].overhang_end = end;
  if (words * GC_ALIGNMENT_BYTES >= GC_HUGE_BYTES) {
    lock_take(&huge_lock);
    gc_stack_push(&gc_marks.huge, object);
    lock_release(&huge_lock);
  }
}

GC_INLINE bool claim(GcRef object, size_t words, bool shared) {
  size_t shift = object % GC_CHUNK_WORDS;
  uint64_t bits = UINT64_MAX >> (GC_CHUNK_WORDS - gc_min(words, GC_CHUNK_WORDS)) << shift;
  if (shared) {
    uint64_t before = atomic_load_explicit(&gc_marks.bitmap[object / GC_CHUNK_WORDS], memory_order_relaxed);
    do {
      if (before >> shift & 1)
        return false;
    } while (!atomic_compare_exchange_weak_explicit(&gc_marks.bitmap[object / GC_CHUNK_WORDS], &before, before | bits,
                                                    memory_order_relaxed, memory_order_relaxed));
  } else if (set_bits(object / GC_CHUNK_WORDS, bits, false) >> shift & 1) {
    return false;
  }
  if (UNLIKELY(shift + words > GC_CHUNK_WORDS))
    mark_later_chunks(object, words);
  return true;
}

GC_INLINE void note_reach(GcRef object, GcRef highest_target) {
  _Atomic uint32_t *reach = &gc_marks.blocks[gc_block_of(object)].reach;
  uint32_t target = (uint32_t)gc_block_of(highest_target);
  uint32_t known = atomic_load_explicit(reach, memory_order_relaxed);
  while (UNLIKELY(target > known) && !atomic_compare_exchange_weak(reach, &known, target))
    continue;
}

// The bitmap's lines are fetched for writing at once, or they would travel between the workers' caches twice.
static void scan_slice(GcStack *work, GcSlice slice) {
  GcRef highest = GC_NULL;
  for (const GcRef *slot = slice.end; slot-- > slice.first;)
    __builtin_prefetch((const void *)&gc_marks.bitmap[*slot / GC_CHUNK_WORDS], 1);
  for (const GcRef *slot = slice.end; slot-- > slice.first;) {
    push(work, *slot);
    highest = *slot > highest ? *slot : highest;
  }
  note_reach(slice.array, highest);
}

GC_NOINLINE void scan_array_or_referent(GcWorker *worker, GcRef object, GcKind kind) {
  if (gc_kind_has_referent(kind)) {
    const GcRef *referent = gc_references_discover(worker, object, clearing_soft);
    if (referent != NULL)
      push(&worker->work, *referent);
    note_reach(object, UINT32_MAX); // Its links to the pending list are yet to be written.
  } else if (gc_array_length(object) > GC_SLICE_LENGTH) {
    gc_stack_push(&worker->work, gc_all_slices(object));
  } else {
    scan_slice(&worker->work, (GcSlice){object, gc_first_element(object), gc_elements_end(object)});
  }
}

GC_INLINE void mark(GcWorker *worker, GcRef object, bool shared) {
  GcTypeId id = gc_type_id(object);
  ASSERT(gc_type(id) != NULL, "a slot refers to %p, which is no object", gc_address(object));
  GcLayout *layout = &gc_layouts[id];
  if (!claim(object, gc_layout_size_bytes(layout, object) / GC_ALIGNMENT_BYTES, shared))
    return;
  if (UNLIKELY(!atomic_load_explicit(&layout->seen, memory_order_relaxed))) {
    layout->seen = true;
    push(&worker->work, gc_type_owner(id));
  }
  GcRef highest = GC_NULL;
  for (GcFields fields = gc_fields(object, layout); gc_fields_next(&fields);) {
    GcRef target = *fields.slot;
    push(&worker->work, target);
    highest = target > highest ? target : highest;
  }
  note_reach(object, highest);
  if (UNLIKELY(layout->kind >= GC_KIND_REFERENCE_ARRAY))
    scan_array_or_referent(worker, object, layout->kind);
}

GC_INLINE void step_with(GcWorker *worker, bool shared) {
  GcFetchQueue queue = {0};
  size_t left = GC_STEP_ITEMS; // Slices count too, or one worker would keep all of a long and empty array.
  for (;;) {
    while (gc_fetch_queue_has_room(&queue) && left > 0 && !gc_stack_is_empty(&worker->work)) {
      left--;
      uint64_t item = gc_stack_pop(&worker->work);
      if (UNLIKELY(gc_is_slices(item))) {
        scan_slice(&worker->work, gc_take_slice(&worker->work, item));
        continue;
      }
      GcRef object = gc_fetch_queue_add(&queue, (GcRef)(item >> 32));
      __builtin_prefetch(gc_field(object, 2 * sizeof(GcMark)));
      __builtin_prefetch((const void *)&gc_marks.bitmap[object / GC_CHUNK_WORDS], 1);
    }
    if (gc_fetch_queue_is_empty(&queue))
      return;
    mark(worker, gc_fetch_queue_take(&queue), shared);
  }
}

static void step(GcWorker *worker, bool shared) {
  if (shared)
    step_with(worker, true);
  else
    step_with(worker, false);
}

// NOLINTBEGIN(readability-non-const-parameter): other traces write through these signatures.
static void revive(GcRef *slot) { push(&gc_workers[0].work, *slot); }
static bool survives(GcRef *slot) { return gc_is_marked(*slot); }
// NOLINTEND(readability-non-const-parameter)

static void visit_root(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  (void)self, (void)root;
  revive(slot);
}

void gc_marks_start(void) {
  gc_marks.bitmap = gc_blocks_map_table(GC_BLOCK_CHUNKS * sizeof *gc_marks.bitmap);
  gc_marks.blocks = gc_blocks_map_table(sizeof *gc_marks.blocks);
  gc_marks.destinations = gc_blocks_map_table(GC_BLOCK_CHUNKS * sizeof *gc_marks.destinations);
}

size_t gc_mark_heap(bool clear_soft) {
  clearing_soft = clear_soft;
  gc_visit_roots(&(GcRootVisitor){.visit = visit_root});
  gc_workers_drain(step);
  return gc_references_process(&(GcTrace){survives, revive, step});
}

size_t gc_marked_words(GcRun run) {
  size_t words = 0;
  for (size_t chunk = run.first * GC_BLOCK_CHUNKS; chunk < run.end * GC_BLOCK_CHUNKS; chunk++)
    words += (size_t)__builtin_popcountll(atomic_load_explicit(&gc_marks.bitmap[chunk], memory_order_relaxed));
  return words;
}

void gc_marks_clear(void) {
  gc_blocks_clear_table((void *)gc_marks.bitmap, GC_BLOCK_CHUNKS * sizeof *gc_marks.bitmap);
  gc_blocks_clear_table(gc_marks.blocks, sizeof *gc_marks.blocks);
  gc_blocks_clear_table(gc_marks.destinations, GC_BLOCK_CHUNKS * sizeof *gc_marks.destinations);
  gc_stack_reset(&gc_marks.huge);
  for (GcTypeId id = 1, limit = gc_type_id_limit(); id < limit; id++)
    if (gc_type(id) != NULL)
      atomic_store_explicit(&gc_layouts[id].seen, false, memory_order_relaxed);
}
