// Marking writes only to side tables, never to an object. It sets the bits of all of an object's words, so that
// compaction can tell by counting bits how far each object slides.
//
// A worker's stack holds objects that were unmarked when they were pushed. Setting the first bit claims an object.
// They leave the stack in batches, and one batch is scanned while the headers of the next are fetched from memory.
#include "gc/mark.h"

#include "gc/base/lock.h"
#include "gc/gc.h"
#include "gc/long_arrays.h"
#include "gc/populate.h"
#include "gc/references.h"
#include "gc/scan.h"

enum {
  BATCH_ITEMS = 32,
  FETCHED_ELEMENTS = 2, // They come with an array's header. For more, it waits for another batch.
};

GcMarks gc_marks;
static bool clearing_soft;
static Lock huge_lock = LOCK_OF_RANK(GC_MARK_LISTS);

GC_INLINE void push(GcStack *work, GcRef object) {
  if (gc_is_object(object) && !gc_is_marked(object))
    gc_stack_push(work, gc_object_item(object));
}

GC_NOINLINE void mark_later_chunks(GcRef object, size_t words) {
  for (size_t chunk = object / GC_CHUNK_WORDS + 1; chunk < (object + words - 1) / GC_CHUNK_WORDS; chunk++)
    atomic_store_explicit(&gc_marks.bitmap[chunk], UINT64_MAX, memory_order_relaxed);
  gc_mark_last_chunk(object, words, true);
  if (words * GC_ALIGNMENT_BYTES < GC_HUGE_BYTES)
    return;
  lock_take(&huge_lock);
  gc_stack_push(&gc_marks.huge, object);
  lock_release(&huge_lock);
}

// The bitmap's lines are fetched for writing at once, or they would travel between the workers' caches twice.
static void scan_slice(GcStack *work, GcSlice slice) {
  GcRef highest = GC_NULL;
  uint64_t *top = gc_stack_reserve(work, GC_SLICE_LENGTH);
  for (const GcRef *slot = slice.end; slot-- > slice.first;) {
    GcRef target = *slot & -(GcRef)gc_is_object(*slot);
    __builtin_prefetch((const void *)&gc_marks.bitmap[target / GC_CHUNK_WORDS], 1);
    *top = gc_object_item(target);
    top += (target != GC_NULL) & !gc_is_marked(target);
    highest = target > highest ? target : highest;
  }
  work->top = top;
  gc_note_reach(slice.array, highest);
}

GC_NOINLINE void scan_array_or_referent(GcWorker *worker, GcRef object, GcKind kind) {
  if (gc_kind_has_referent(kind)) {
    const GcRef *referent = gc_references_discover(worker, object, clearing_soft);
    if (referent != NULL)
      push(&worker->work, *referent);
    gc_note_reach(object, UINT32_MAX); // Its links to the pending list are yet to be written.
  } else if (gc_array_length(object) > GC_SLICE_LENGTH) {
    if (!gc_long_arrays_take(object))
      gc_stack_push(&worker->work, gc_all_slices(object));
  } else if (gc_array_length(object) > FETCHED_ELEMENTS) {
    __builtin_prefetch(gc_field(object, GC_CACHE_LINE_BYTES));
    __builtin_prefetch(gc_elements_end(object) - 1);
    gc_stack_push(&worker->work, gc_slices(object, 0, 0));
  } else {
    scan_slice(&worker->work, (GcSlice){object, gc_first_element(object), gc_elements_end(object)});
  }
}

void gc_scan_slowly(GcWorker *worker, GcRef object, GcLayout *layout, size_t words) {
  GcStack *work = &worker->work;
  if (gc_leaves_its_chunk(object, words))
    mark_later_chunks(object, words);
  bool wide = layout->size_bytes != 0 && layout->wide;
  if (UNLIKELY(gc_sighting_of(layout) == GC_UNSEEN)) {
    layout->sighting = layout->kind < GC_KIND_REFERENCE_ARRAY && !wide ? GC_SEEN_PLAIN : GC_SEEN;
    push(work, gc_type_owner(gc_type_id(object)));
  }
  worker->data_words += layout->kind == GC_KIND_DATA_ARRAY && layout->map == 0 ? words : 0;
  const GcRef *base = gc_address(object);
  work->top = gc_scan_map(gc_stack_reserve(work, GC_SLOTS_PER_MAP), object, base, layout->map);
  for (size_t i = 1; wide && i * GC_SLOTS_PER_MAP * sizeof *base < layout->size_bytes; i++)
    work->top = gc_scan_map(gc_stack_reserve(work, GC_SLOTS_PER_MAP), object, base + i * GC_SLOTS_PER_MAP,
                            gc_layout_later_maps(layout)[i - 1]);
  if (layout->kind >= GC_KIND_REFERENCE_ARRAY)
    scan_array_or_referent(worker, object, layout->kind);
}

GC_INLINE void visit(GcWorker *worker, GcRef object, GcLayout *layout, size_t words, bool shared) {
  uint64_t before = gc_set_bits(&gc_marks.bitmap[object / GC_CHUNK_WORDS], gc_first_chunk_bits(object, words), shared);
  if ((before >> object % GC_CHUNK_WORDS & 1) == 0)
    gc_scan(worker, object, layout, words, shared);
}

// In a linked list there is nothing to do while a node is fetched. So for as long as the only work is another instance
// of one type, the way to the next does not wait for a batch, a header or a layout. Returns what is `left`.
GC_NOINLINE size_t follow_list(GcWorker *worker, size_t left, bool shared) {
  GcStack *work = &worker->work;
  GcTypeId id = gc_type_id((GcRef)(*work->base >> 32));
  GcLayout *layout = &gc_layouts[id];
  size_t words = layout->size_bytes / GC_ALIGNMENT_BYTES;
  for (; words != 0 && left > 0 && gc_stack_count(work) == 1; left--) {
    GcRef next = (GcRef)(*work->base >> 32);
    if (*work->base != gc_object_item(next) || gc_type_id(next) != id)
      break;
    work->top = work->base;
    visit(worker, next, layout, words, shared);
  }
  return left;
}

// Visits plain objects from `item` on, and returns the first item that is something else. Two workers may both scan
// one of these, which does no harm, so neighbours can save up their bits for one atomic operation.
GC_INLINE const uint64_t *visit_plain(GcWorker *worker, const uint64_t *item, const uint64_t *end, bool shared) {
  uint64_t *top = worker->work.top, unsaved = 0;
  _Atomic uint64_t *last_chunk = NULL;
  for (; item < end && (uint32_t)*item == 0; item++) {
    GcRef object = (GcRef)(*item >> 32);
    const GcLayout *layout = gc_layout_of(object);
    size_t words = gc_layout_size_bytes(layout, object) / GC_ALIGNMENT_BYTES;
    if (!gc_is_plain(worker, top, layout, words))
      break;
    _Atomic uint64_t *chunk = &gc_marks.bitmap[object / GC_CHUNK_WORDS];
    if (shared && chunk != last_chunk) {
      if (unsaved != 0)
        gc_add_bits(last_chunk, unsaved, true);
      last_chunk = chunk;
      unsaved = 0;
    }
    if ((atomic_load_explicit(chunk, memory_order_relaxed) | unsaved) >> object % GC_CHUNK_WORDS & 1)
      continue;
    if (shared)
      unsaved |= gc_first_chunk_bits(object, words);
    else
      gc_add_bits(chunk, gc_first_chunk_bits(object, words), false);
    top = gc_scan_plain(worker, top, object, layout, words, shared);
  }
  if (unsaved != 0)
    gc_add_bits(last_chunk, unsaved, true);
  worker->work.top = top;
  return item;
}

GC_NOINLINE void visit_item(GcWorker *worker, uint64_t item, bool shared) {
  GcRef object = (GcRef)(item >> 32);
  if (gc_is_slices(item)) {
    scan_slice(&worker->work, gc_take_slice(&worker->work, item));
  } else {
    GcLayout *layout = gc_layout_of(object);
    visit(worker, object, layout, gc_layout_size_bytes(layout, object) / GC_ALIGNMENT_BYTES, shared);
  }
}

// It stops at a sweep. Returns how many items it took.
GC_INLINE size_t fetch_batch(GcStack *work, uint64_t *batch, size_t most) {
  size_t count = 0;
  const uint64_t *top = work->top;
  const _Atomic uint64_t *bitmap = gc_marks.bitmap;
  for (most = gc_min(gc_stack_count(work), most); count < most && !gc_is_sweep(top[-1]); count++) {
    GcRef object = (GcRef)((batch[count] = *--top) >> 32);
    __builtin_prefetch(gc_address(object));
    __builtin_prefetch(gc_field(object, 2 * sizeof(GcMark)));
    __builtin_prefetch((const void *)&bitmap[object / GC_CHUNK_WORDS], 1);
  }
  work->top -= count;
  return count;
}

GC_INLINE void step_with(GcWorker *worker, bool shared) {
  uint64_t batches[2][BATCH_ITEMS];
  GcStack *work = &worker->work;
  size_t left = GC_STEP_ITEMS; // Slices count too, or one worker would keep all of a long and empty array.
  for (size_t turn = 0, count = 0;; turn ^= 1) {
    if (count == 0 && gc_stack_count(work) == 1 && (uint32_t)*work->base == 0)
      left = follow_list(worker, left, shared);
    size_t fetched = fetch_batch(work, batches[turn], gc_min(left, BATCH_ITEMS));
    if (fetched == 0 && left > 0 && !gc_stack_is_empty(work))
      left = gc_less(left, gc_long_arrays_sweep(worker, gc_stack_pop(work)));
    else if (count + fetched == 0)
      return;
    left -= fetched;
    const uint64_t *item = batches[turn ^ 1], *end = item + count;
    while ((item = visit_plain(worker, item, end, shared)) < end)
      visit_item(worker, *item++, shared);
    count = fetched;
  }
}

static void step(GcWorker *worker, bool shared) {
  if (gc_long_arrays_interrupt(&worker->work))
    return;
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

void gc_marks_prepare(GcRun heap) {
  size_t first = heap.first * GC_BLOCK_CHUNKS, count = (heap.end - heap.first) * GC_BLOCK_CHUNKS;
  gc_populate_soon((uint8_t *)&gc_marks.bitmap[first], count * sizeof *gc_marks.bitmap);
  gc_long_arrays_prepare(heap);
  gc_populate_soon((uint8_t *)&gc_marks.destinations[first], count * sizeof *gc_marks.destinations);
}

static void count_live_words(void) {
  GcRun heap = gc_blocks_in_use();
  for (GcBlock block = heap.first; block < heap.end; block++) {
    uint32_t words = 0;
    for (size_t chunk = block * GC_BLOCK_CHUNKS; chunk < (block + 1) * GC_BLOCK_CHUNKS; chunk++)
      words += (uint32_t)__builtin_popcountll(atomic_load_explicit(&gc_marks.bitmap[chunk], memory_order_relaxed));
    gc_marks.blocks[block].live_words = words;
  }
}

size_t gc_mark_heap(bool clear_soft) {
  clearing_soft = clear_soft;
  for (uint32_t i = 0; i < gc_config()->workers; i++)
    gc_workers[i].data_words = 0;
  gc_visit_roots(&(GcRootVisitor){.visit = visit_root});
  gc_long_arrays_trace(step);
  size_t pending_count = gc_references_process(&(GcTrace){survives, revive, step});
  count_live_words();
  return pending_count;
}

size_t gc_marked_data_bytes(void) {
  size_t words = 0;
  for (uint32_t i = 0; i < gc_config()->workers; i++)
    words += gc_workers[i].data_words;
  return words * GC_ALIGNMENT_BYTES;
}

size_t gc_marked_words(GcRun run) {
  size_t words = 0;
  for (GcBlock block = run.first; block < run.end; block++)
    words += gc_marks.blocks[block].live_words;
  return words;
}

void gc_marks_clear(void) {
  gc_blocks_clear_table((void *)gc_marks.bitmap, GC_BLOCK_CHUNKS * sizeof *gc_marks.bitmap);
  gc_blocks_clear_table(gc_marks.blocks, sizeof *gc_marks.blocks);
  gc_blocks_clear_table(gc_marks.destinations, GC_BLOCK_CHUNKS * sizeof *gc_marks.destinations);
  gc_stack_reset(&gc_marks.huge);
  for (GcTypeId id = 1, limit = gc_type_id_limit(); id < limit; id++)
    if (gc_type(id) != NULL)
      atomic_store_explicit(&gc_layouts[id].sighting, GC_UNSEEN, memory_order_relaxed);
}
