// Marking writes only to side tables, never to an object. It sets the bits of all of an object's words, so that
// compaction can tell by counting bits how far each object slides.
//
// A worker's stack holds objects that were unmarked when they were pushed. Setting the first bit claims an object.
// Between the stack and the scan each waits its turn in a short queue, while its header is fetched from memory.
//
// The elements of a long array lead all over the heap, and following them in that order misses the caches at every
// step. So such an array interrupts the trace. A bit is set for each object *found* in it, and when the trace goes on
// the workers sweep those bits in address order, each in blocks of its own.
#include "gc/mark.h"

#include "gc/base/lock.h"
#include "gc/cards.h"
#include "gc/gc.h"
#include "gc/layout.h"
#include "gc/references.h"

enum {
  SWEEP_ITEM = 2,      // The low bits of an item that is a sweep. An object's are 0, and those of slices are odd.
  FETCHED_CHUNKS = 16, // How far ahead a sweep fetches.
  SWEEP_CHUNKS = 4 * GC_BLOCK_CHUNKS,
  HEAP_WORDS_PER_ELEMENT = 128, // An array with fewer elements than that gives does not repay a pass over all the bits.
  CACHED_HEAP_WORDS = 256 * GC_MB / GC_ALIGNMENT_BYTES, // One worker sets its bits faster than several that contend.
};

GcMarks gc_marks;
static bool clearing_soft;
static Lock lists_lock = LOCK_OF_RANK(GC_MARK_LISTS); // For `gc_marks.huge`, and the two stacks below.

static struct {
  _Atomic uint64_t *bits; // From the word `first` on. They borrow the cards, which a full collection discards.
  GcRef first, words;
  size_t long_length;
  _Atomic size_t sweeps_left; // No array interrupts while any are.
  _Atomic bool interrupting;
  GcStack arrays, interrupted;
} found;

static void push_locked(GcStack *list, uint64_t item) {
  lock_take(&lists_lock);
  gc_stack_push(list, item);
  lock_release(&lists_lock);
}

static inline uint64_t object_item(GcRef object) { return (uint64_t)object << 32; }

GC_INLINE void push(GcStack *work, GcRef object) {
  if (gc_is_object(object) && !gc_is_marked(object))
    gc_stack_push(work, object_item(object));
}

// Returns the bits as they were.
GC_INLINE uint64_t set_bits(_Atomic uint64_t *word, uint64_t bits, bool shared) {
  uint64_t before = atomic_load_explicit(word, memory_order_relaxed);
  if (!shared)
    atomic_store_explicit(word, before | bits, memory_order_relaxed);
  else if ((before & bits) != bits)
    before = atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
  return before;
}

GC_NOINLINE void mark_later_chunks(GcRef object, size_t words) {
  GcRef end = (GcRef)(object + words);
  size_t last = (end - 1) / GC_CHUNK_WORDS;
  for (size_t chunk = object / GC_CHUNK_WORDS + 1; chunk < last; chunk++)
    atomic_store_explicit(&gc_marks.bitmap[chunk], UINT64_MAX, memory_order_relaxed);
  set_bits(&gc_marks.bitmap[last], UINT64_MAX >> (-end % GC_CHUNK_WORDS), true);
  for (GcBlock block = gc_block_of(object) + 1; block <= gc_block_of(end - 1); block++)
    gc_marks.blocks[block].overhang_end = end;
  if (words * GC_ALIGNMENT_BYTES >= GC_HUGE_BYTES)
    push_locked(&gc_marks.huge, object);
}

GC_INLINE uint64_t first_chunk_bits(GcRef object, size_t words) {
  return UINT64_MAX >> (GC_CHUNK_WORDS - gc_min(words, GC_CHUNK_WORDS)) << object % GC_CHUNK_WORDS;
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
  uint64_t *top = gc_stack_reserve(work, GC_SLICE_LENGTH);
  for (const GcRef *slot = slice.end; slot-- > slice.first;) {
    GcRef target = *slot & -(GcRef)gc_is_object(*slot);
    __builtin_prefetch((const void *)&gc_marks.bitmap[target / GC_CHUNK_WORDS], 1);
    *top = object_item(target);
    top += (target != GC_NULL) & !gc_is_marked(target);
    highest = target > highest ? target : highest;
  }
  work->top = top;
  note_reach(slice.array, highest);
}

GC_NOINLINE void scan_array_or_referent(GcWorker *worker, GcRef object, GcKind kind) {
  if (gc_kind_has_referent(kind)) {
    const GcRef *referent = gc_references_discover(worker, object, clearing_soft);
    if (referent != NULL)
      push(&worker->work, *referent);
    note_reach(object, UINT32_MAX); // Its links to the pending list are yet to be written.
  } else if ((size_t)gc_array_length(object) > found.long_length && found.sweeps_left == 0) {
    push_locked(&found.arrays, gc_all_slices(object));
    found.interrupting = true;
  } else if (gc_array_length(object) > GC_SLICE_LENGTH) {
    gc_stack_push(&worker->work, gc_all_slices(object));
  } else {
    scan_slice(&worker->work, (GcSlice){object, gc_first_element(object), gc_elements_end(object)});
  }
}

GC_INLINE GcLayout *layout_of(GcRef object) {
  ASSERT(gc_type(gc_type_id(object)) != NULL, "a slot refers to %p, which is no object", gc_address(object));
  return gc_layout(gc_mark(object));
}

// The object has been claimed.
GC_INLINE void scan(GcWorker *worker, GcRef object, GcLayout *layout, size_t words) {
  if (UNLIKELY(object % GC_CHUNK_WORDS + words > GC_CHUNK_WORDS))
    mark_later_chunks(object, words);
  if (UNLIKELY(!atomic_load_explicit(&layout->seen, memory_order_relaxed))) {
    layout->seen = true;
    push(&worker->work, gc_type_owner(gc_type_id(object)));
  }
  if (layout->kind == GC_KIND_DATA_ARRAY && layout->map == 0) {
    worker->data_words += words;
    return;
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

// Scans the found, which are claimed already, in the chunks of `found.bits` from `start` on. Returns how many they
// were.
GC_NOINLINE size_t sweep(GcWorker *worker, size_t start) {
  _Atomic uint64_t *chunks = &found.bits[start];
  size_t first_chunk = found.first / GC_CHUNK_WORDS + start, count = 0;
  for (size_t i = 0, fetched = 0; i < SWEEP_CHUNKS; i++) {
    for (; fetched < gc_min(i + FETCHED_CHUNKS, SWEEP_CHUNKS); fetched++)
      gc_prefetch_chunk(first_chunk + fetched, atomic_load_explicit(&chunks[fetched], memory_order_relaxed));
    uint64_t live = 0;
    for (uint64_t bits = atomic_load_explicit(&chunks[i], memory_order_relaxed); bits != 0; bits &= bits - 1, count++) {
      GcRef object = (GcRef)((first_chunk + i) * GC_CHUNK_WORDS) + (GcRef)__builtin_ctzll(bits);
      GcLayout *layout = layout_of(object);
      size_t words = gc_layout_size_bytes(layout, object) / GC_ALIGNMENT_BYTES;
      live |= first_chunk_bits(object, words);
      scan(worker, object, layout, words);
    }
    if (live != 0) {
      set_bits(&gc_marks.bitmap[first_chunk + i], live, true);
      atomic_store_explicit(&chunks[i], 0, memory_order_relaxed);
    }
  }
  found.sweeps_left--;
  return count;
}

GC_INLINE void visit(GcWorker *worker, GcRef object, GcLayout *layout, size_t words, bool shared) {
  uint64_t before = set_bits(&gc_marks.bitmap[object / GC_CHUNK_WORDS], first_chunk_bits(object, words), shared);
  if ((before >> object % GC_CHUNK_WORDS & 1) == 0)
    scan(worker, object, layout, words);
}

// In a linked list there is nothing to do while a node is fetched. So for as long as the only work is another instance
// of one type, the way to the next does not wait for the queue, a header or a layout. Returns what is `left`.
GC_NOINLINE size_t follow_list(GcWorker *worker, GcTypeId id, size_t left, bool shared) {
  GcLayout *layout = &gc_layouts[id];
  size_t words = layout->size_bytes / GC_ALIGNMENT_BYTES;
  for (GcStack *work = &worker->work; left > 0 && gc_stack_count(work) == 1; left--) {
    GcRef next = (GcRef)(*work->base >> 32);
    if (*work->base != object_item(next) || gc_type_id(next) != id)
      break;
    work->top = work->base;
    visit(worker, next, layout, words, shared);
  }
  return left;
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
      if (UNLIKELY(item & SWEEP_ITEM)) {
        left = gc_less(left, sweep(worker, item >> 32));
        continue;
      }
      GcRef object = gc_fetch_queue_add(&queue, (GcRef)(item >> 32));
      __builtin_prefetch(gc_field(object, 2 * sizeof(GcMark)));
      __builtin_prefetch((const void *)&gc_marks.bitmap[object / GC_CHUNK_WORDS], 1);
    }
    if (gc_fetch_queue_is_empty(&queue))
      return;
    GcRef object = gc_fetch_queue_take(&queue);
    GcLayout *layout = layout_of(object);
    visit(worker, object, layout, gc_layout_size_bytes(layout, object) / GC_ALIGNMENT_BYTES, shared);
    if (UNLIKELY(gc_fetch_queue_is_empty(&queue)) && layout->size_bytes != 0)
      left = follow_list(worker, gc_type_id(object), left, shared);
  }
}

static void move_items(GcStack *from, GcStack *to) {
  lock_take(&lists_lock);
  while (!gc_stack_is_empty(from))
    gc_stack_push(to, gc_stack_pop(from));
  lock_release(&lists_lock);
}

static void step(GcWorker *worker, bool shared) {
  if (found.interrupting)
    move_items(&worker->work, &found.interrupted);
  else if (shared)
    step_with(worker, true);
  else
    step_with(worker, false);
}

// Null and immediates get the bit after the heap's last, which costs less than a branch that cannot be guessed.
GC_INLINE void find_in(GcSlice slice, bool shared) {
  _Atomic uint64_t *bits = found.bits;
  GcRef first = found.first, words = found.words, highest = GC_NULL;
  for (const GcRef *slot = slice.first; shared && slot < slice.end; slot++)
    __builtin_prefetch((const void *)&bits[gc_min(*slot - first, words) / GC_CHUNK_WORDS]);
  for (const GcRef *slot = slice.first; slot < slice.end; slot++) {
    size_t word = gc_min(*slot - first, words);
    highest = *slot > highest ? *slot : highest;
    set_bits(&bits[word / GC_CHUNK_WORDS], (uint64_t)1 << word % GC_CHUNK_WORDS, shared);
  }
  note_reach(slice.array, highest);
}

static void find_step(GcWorker *worker, bool shared) {
  for (size_t left = GC_STEP_ITEMS / 4; left > 0 && !gc_stack_is_empty(&worker->work); left--)
    find_in(gc_take_slice(&worker->work, gc_stack_pop(&worker->work)), shared);
}

// Claims those of the found that are not marked, forgets the others, and pushes the sweeps.
static void claim_found(GcStack *work) {
  found.bits[found.words / GC_CHUNK_WORDS] = 0;
  uint64_t any = 0;
  for (size_t i = found.words / GC_CHUNK_WORDS; i-- > 0;) {
    size_t chunk = found.first / GC_CHUNK_WORDS + i;
    uint64_t bits = atomic_load_explicit(&found.bits[i], memory_order_relaxed);
    if (bits != 0) {
      bits &= ~set_bits(&gc_marks.bitmap[chunk], bits, false);
      atomic_store_explicit(&found.bits[i], bits, memory_order_relaxed);
    }
    any |= bits;
    if (i % SWEEP_CHUNKS == 0 && any != 0) {
      gc_stack_push(work, (uint64_t)i << 32 | SWEEP_ITEM);
      found.sweeps_left++;
      any = 0;
    }
  }
}

static void trace(void) {
  GcStack *work = &gc_workers[0].work;
  GcRun heap = gc_blocks_in_use();
  found.bits = &gc_cards[heap.first * GC_CARDS_PER_BLOCK];
  found.first = gc_block_ref(heap.first);
  found.words = gc_block_ref(heap.end) - found.first;
  found.long_length = gc_max(found.words / HEAP_WORDS_PER_ELEMENT, GC_SLICE_LENGTH);
  gc_cards_clear();
  for (gc_workers_drain(step); found.interrupting; gc_workers_drain(step)) {
    found.interrupting = false;
    move_items(&found.arrays, work);
    while (found.words <= CACHED_HEAP_WORDS && !gc_stack_is_empty(work))
      find_in(gc_take_slice(work, gc_stack_pop(work)), false);
    gc_workers_drain(find_step);
    move_items(&found.interrupted, work);
    claim_found(work);
  }
  gc_stack_reset(&found.interrupted);
  found.long_length = SIZE_MAX; // Judging the reference objects dirties cards.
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
  trace();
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
      atomic_store_explicit(&gc_layouts[id].seen, false, memory_order_relaxed);
}
