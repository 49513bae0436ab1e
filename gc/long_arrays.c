// The elements of a long array lead all over the heap, and following them in that order misses the caches at every
// step. So such an array interrupts the trace. A bit is set for each object *found* in it, and when the trace goes on
// the workers sweep those bits in address order, each in blocks of its own.
#include "gc/long_arrays.h"

#include "gc/base/lock.h"
#include "gc/cards.h"
#include "gc/populate.h"
#include "gc/scan.h"

enum {
  FETCHED_CHUNKS = 16, // How far ahead a sweep fetches.
  SWEEP_CHUNKS = 4 * GC_BLOCK_CHUNKS,
  HEAP_WORDS_PER_ELEMENT = 128, // An array with fewer elements than that gives does not repay a pass over all the bits.
  CACHED_HEAP_WORDS = 256 * GC_MB / GC_ALIGNMENT_BYTES, // One worker sets its bits faster than several that contend.
};

static Lock lists_lock = LOCK_OF_RANK(GC_MARK_LISTS); // For the two stacks below.

static struct {
  _Atomic uint64_t *bits; // From the word `first` on. They borrow the cards, which a full collection discards.
  GcRef first, words;
  size_t long_length;
  _Atomic size_t sweeps_left; // No array interrupts while any are.
  _Atomic bool interrupting;
  GcStack arrays, interrupted;
} found;

static _Atomic uint64_t *bits_from(GcBlock block) { return &gc_cards[block * GC_CARDS_PER_BLOCK]; }

void gc_long_arrays_prepare(GcRun heap) {
  gc_populate_soon((uint8_t *)bits_from(heap.first), (heap.end - heap.first) * GC_BLOCK_CHUNKS * sizeof *found.bits);
}

bool gc_long_arrays_take(GcRef array) {
  if ((size_t)gc_array_length(array) <= found.long_length || found.sweeps_left != 0)
    return false;
  lock_take(&lists_lock);
  gc_stack_push(&found.arrays, gc_all_slices(array));
  lock_release(&lists_lock);
  found.interrupting = true;
  return true;
}

static void move_items(GcStack *from, GcStack *to) {
  lock_take(&lists_lock);
  gc_stack_move(from, to);
  lock_release(&lists_lock);
}

bool gc_long_arrays_interrupt(GcStack *work) {
  bool interrupting = found.interrupting;
  if (interrupting)
    move_items(work, &found.interrupted);
  return interrupting;
}

size_t gc_long_arrays_sweep(GcWorker *worker, uint64_t item) {
  size_t start = item >> 32;
  _Atomic uint64_t *chunks = &found.bits[start];
  size_t first_chunk = found.first / GC_CHUNK_WORDS + start, count = 0;
  for (size_t i = 0, fetched = 0; i < SWEEP_CHUNKS; i++) {
    for (; fetched < gc_min(i + FETCHED_CHUNKS, SWEEP_CHUNKS); fetched++)
      gc_prefetch_chunk(first_chunk + fetched, atomic_load_explicit(&chunks[fetched], memory_order_relaxed));
    uint64_t live = 0;
    for (uint64_t bits = atomic_load_explicit(&chunks[i], memory_order_relaxed); bits != 0; bits &= bits - 1, count++) {
      GcRef object = (GcRef)((first_chunk + i) * GC_CHUNK_WORDS) + (GcRef)__builtin_ctzll(bits);
      GcLayout *layout = gc_layout_of(object);
      size_t words = gc_layout_size_bytes(layout, object) / GC_ALIGNMENT_BYTES;
      live |= gc_first_chunk_bits(object, words);
      gc_scan(worker, object, layout, words, true);
    }
    if (live != 0) {
      gc_add_bits(&gc_marks.bitmap[first_chunk + i], live, true);
      atomic_store_explicit(&chunks[i], 0, memory_order_relaxed);
    }
  }
  found.sweeps_left--;
  return count;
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
    gc_set_bits(&bits[word / GC_CHUNK_WORDS], (uint64_t)1 << word % GC_CHUNK_WORDS, shared);
  }
  gc_note_reach(slice.array, highest);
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
      bits &= ~gc_set_bits(&gc_marks.bitmap[chunk], bits, false);
      atomic_store_explicit(&found.bits[i], bits, memory_order_relaxed);
    }
    any |= bits;
    if (i % SWEEP_CHUNKS == 0 && any != 0) {
      gc_stack_push(work, (uint64_t)i << 32 | GC_SWEEP_ITEM);
      found.sweeps_left++;
      any = 0;
    }
  }
}

void gc_long_arrays_trace(GcStep *step) {
  GcStack *work = &gc_workers[0].work;
  GcRun heap = gc_blocks_in_use();
  found.bits = bits_from(heap.first);
  found.first = gc_block_ref(heap.first);
  found.words = gc_block_ref(heap.end) - found.first;
  found.long_length = found.words / HEAP_WORDS_PER_ELEMENT;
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
