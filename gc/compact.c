// Objects slide down in address order. A plan gives each chunk the place where its first live word goes; an object
// goes that much further on as there are live words before it in its chunk. So any new address comes from two side
// tables, headers are left alone, and one pass can both update references and move objects.
//
// A pinned or huge object is *fixed*: it stays, with all that follows it in its chunk, and sliding starts afresh behind
// them. Nor does the dense stretch at the bottom move, which earlier collections left.
//
// Workers take regions in address order. Each updates its region's references in place, and then moves the live words,
// which are still in its cache, as soon as those that lay in their new place have gone. Moving needs only the bitmap,
// so where a block refers to nothing that moves, its objects are not even told apart.
#include "gc/compact.h"

#include "gc/cards.h"
#include "gc/gc.h"
#include "gc/layout.h"
#include "gc/mark.h"
#include "gc/pin_counter.h"
#include "gc/roots.h"
#include "gc/workers.h"

#include <string.h>

enum {
  REGION_BLOCKS = 16,
  FETCHED_CHUNKS = 16, // How far ahead the updating and the moving fetch.
  PARALLEL_BYTES = GC_MB,
  DEAD_WOOD_SHARE = 32, // Of the live size.
};

static struct {
  GcRun heap;
  GcRef dense_end;     // Nothing below it moves.
  GcRef sliding_words; // From there to the end of the heap.
  GcRef end;           // Of the last object, afterwards.
} plan;

static struct {
  _Alignas(GC_CACHE_LINE_BYTES) _Atomic GcBlock next_region;
  _Atomic GcBlock moved_up_to;
} progress;

static inline uint64_t live_bits(size_t chunk) {
  return atomic_load_explicit(&gc_marks.bitmap[chunk], memory_order_relaxed);
}

// Null and immediates lie outside the range, like the dense stretch.
GC_INLINE bool may_move(GcRef value) { return value - plan.dense_end < plan.sliding_words; }

static inline uint64_t bits_before(GcRef word) { return ~(UINT64_MAX << word % GC_CHUNK_WORDS); }
static inline GcRef count_bits(uint64_t bits) { return (GcRef)__builtin_popcountll(bits); }

// In place of a destination, a chunk with a fixed object has how many of its words are fixed: the last 1 to 64.
static inline bool is_destination(GcRef entry) { return entry > GC_CHUNK_WORDS; }

// The live words of a chunk that slide, and where the first of them goes.
typedef struct {
  uint64_t bits;
  GcRef destination;
} Slide;

GC_NOINLINE Slide slide_before_fixed(size_t chunk) {
  GcRef previous = gc_marks.destinations[chunk - 1];
  return (Slide){live_bits(chunk) & bits_before(GC_CHUNK_WORDS - gc_marks.destinations[chunk]),
                 is_destination(previous) ? previous + count_bits(live_bits(chunk - 1))
                                          : (GcRef)(chunk * GC_CHUNK_WORDS)};
}

GC_INLINE Slide slide_of(size_t chunk) {
  GcRef entry = gc_marks.destinations[chunk];
  return LIKELY(is_destination(entry)) ? (Slide){live_bits(chunk), entry} : slide_before_fixed(chunk);
}

// For an object that may move.
GC_INLINE GcRef place_after_slide(GcRef object) {
  Slide slide = slide_of(object / GC_CHUNK_WORDS);
  bool slides = slide.bits >> object % GC_CHUNK_WORDS & 1;
  return LIKELY(slides) ? slide.destination + count_bits(slide.bits & bits_before(object)) : object;
}

GC_INLINE GcRef new_place(GcRef value) { return may_move(value) ? place_after_slide(value) : value; }

// Returns the end of the dense stretch, having made the blocks in it that hold anything old. Empty blocks do not count
// as gaps, since they can be freed where they lie. So where neighbours die together, nothing moves at all.
static GcBlock keep_dense_stretch(size_t dead_words_allowed) {
  size_t dead_words = 0;
  GcRun kept = {plan.heap.first, plan.heap.first};
  for (; kept.end < plan.heap.end; kept.end++) {
    size_t words = gc_marks.blocks[kept.end].live_words;
    dead_words += words != 0 ? GC_BLOCK_WORDS - words : 0;
    if (dead_words > dead_words_allowed || dead_words_allowed == 0)
      break;
    if (words == 0) {
      gc_blocks_set(kept, GC_BLOCK_OLD);
      kept.first = kept.end + 1;
    }
  }
  gc_blocks_set(kept, GC_BLOCK_OLD);
  return kept.end;
}

// Blocks that will hold live words are old. All the others in use stay condemned, and are freed after the move.
static void keep_blocks(size_t first_word, size_t end_word) {
  if (first_word < end_word)
    gc_blocks_set(gc_run_under((GcRef)first_word, (end_word - first_word) * GC_ALIGNMENT_BYTES), GC_BLOCK_OLD);
}

static void plan_slides(void) {
  GcRef slide_start = plan.dense_end;
  GcRef next = slide_start;
  for (size_t chunk = plan.dense_end / GC_CHUNK_WORDS; chunk < plan.heap.end * GC_BLOCK_CHUNKS; chunk++) {
    if (gc_marks.blocks[chunk / GC_BLOCK_CHUNKS].live_words == 0)
      chunk |= GC_BLOCK_CHUNKS - 1; // A fixed chunk after it will ask where this one's words end.
    if (gc_marks.destinations[chunk] == 0) {
      gc_marks.destinations[chunk] = next;
      next += count_bits(live_bits(chunk));
      continue;
    }
    keep_blocks(slide_start, next + count_bits(slide_before_fixed(chunk).bits));
    slide_start = next = (GcRef)((chunk + 1) * GC_CHUNK_WORDS);
    keep_blocks(next - GC_CHUNK_WORDS, next);
  }
  keep_blocks(slide_start, next);
  plan.end = next;
}

static void fix(GcRef object) {
  GcRef *fixed_words = &gc_marks.destinations[object / GC_CHUNK_WORDS];
  *fixed_words = (GcRef)gc_max(*fixed_words, GC_CHUNK_WORDS - object % GC_CHUNK_WORDS);
}

static void fix_pinned(GcRootVisitor *self, GcRef *slot, const GcRoot *root) { // NOLINT(*-non-const-parameter)
  (void)self, (void)root;
  fix(*slot);
}

// Gaps are left only if that spares every object the move. Left at the bottom, they would be stepped over again and
// again, so a partial stretch may have only a few.
static size_t dead_words_to_allow(size_t live_bytes, size_t dead_wood_bytes) {
  size_t occupied_bytes = 0;
  for (GcBlock block = plan.heap.first; block < plan.heap.end; block++)
    occupied_bytes += gc_marks.blocks[block].live_words != 0 ? GC_BLOCK_BYTES : 0;
  bool spares_all = occupied_bytes - live_bytes <= dead_wood_bytes;
  return (spares_all ? dead_wood_bytes : gc_min(dead_wood_bytes, live_bytes / DEAD_WOOD_SHARE)) / GC_ALIGNMENT_BYTES;
}

static void make_plan(size_t live_bytes, size_t dead_wood_bytes) {
  plan.heap = gc_blocks_in_use();
  GC_FOR_EACH_RUN(run, GC_BLOCK_YOUNG) { gc_blocks_set(run, GC_BLOCK_CONDEMNED); }
  GC_FOR_EACH_RUN(run, GC_BLOCK_OLD) { gc_blocks_set(run, GC_BLOCK_CONDEMNED); }
  plan.dense_end = gc_block_ref(keep_dense_stretch(dead_words_to_allow(live_bytes, dead_wood_bytes)));
  plan.sliding_words = gc_block_ref(plan.heap.end) - plan.dense_end;
  gc_pins_visit(&(GcRootVisitor){.visit = fix_pinned});
  for (const uint64_t *huge = gc_marks.huge.base; dead_wood_bytes != 0 && huge < gc_marks.huge.top; huge++)
    fix((GcRef)*huge);
  plan_slides();
}

static void update_root(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  (void)self, (void)root;
  if (gc_is_object(*slot))
    *slot = gc_is_marked(*slot) ? new_place(*slot) : GC_NULL;
}

static void update_roots(GcStack *dead_types) {
  GcRootVisitor visitor = {.visit = update_root};
  gc_roots_visit_movable(&visitor);
  gc_roots_visit_weak(&visitor);
  for (GcTypeId id = 1, limit = gc_type_id_limit(); id < limit; id++) {
    if (gc_type_owner(id) == GC_NULL)
      continue;
    update_root(&visitor, &gc_type_owners[id], NULL);
    if (gc_type_owner(id) == GC_NULL)
      gc_stack_push(dead_types, id);
  }
}

// Which slots are null cannot be guessed, so the others are first picked out without a branch.
static void update_slots(GcRef *slots, const GcRef *end) {
  for (; slots < end; slots += GC_SLICE_LENGTH) {
    uint8_t moving[GC_SLICE_LENGTH];
    size_t count = 0;
    for (size_t i = 0, length = gc_min((size_t)(end - slots), GC_SLICE_LENGTH); i < length; i++) {
      moving[count] = (uint8_t)i;
      count += may_move(slots[i]);
    }
    for (size_t i = 0; i < count; i++)
      slots[moving[i]] = place_after_slide(slots[moving[i]]);
  }
}

static void update_slices(GcWorker *worker, bool shared) {
  (void)shared;
  for (size_t left = GC_STEP_ITEMS / 4; left > 0 && !gc_stack_is_empty(&worker->work); left--) {
    GcSlice slice = gc_take_slice(&worker->work, gc_stack_pop(&worker->work));
    update_slots(slice.first, slice.end);
  }
}

// One worker would take far longer over such an array than the others over their regions, and hold them all up.
static void update_huge_arrays(void) {
  for (const uint64_t *huge = gc_marks.huge.base; huge < gc_marks.huge.top; huge++)
    if (gc_layout(gc_mark((GcRef)*huge))->kind == GC_KIND_REFERENCE_ARRAY)
      gc_stack_push(&gc_workers[0].work, gc_all_slices((GcRef)*huge));
  gc_workers_drain(update_slices);
}

// Returns the object's size in words.
GC_INLINE GcRef update_object(GcRef object) {
  const GcLayout *layout = gc_layout(gc_mark(object));
  size_t size_bytes = gc_layout_size_bytes(layout, object);
  for (GcFields fields = gc_fields(object, layout); gc_fields_next(&fields);)
    *fields.slot = new_place(*fields.slot);
  if (UNLIKELY(gc_kind_has_referent(layout->kind))) {
    GcRef *referent = gc_field(object, gc_type(gc_type_id(object))->referent_offset);
    *referent = new_place(*referent);
  } else if (UNLIKELY(layout->kind == GC_KIND_REFERENCE_ARRAY) && size_bytes < GC_HUGE_BYTES) {
    update_slots(gc_first_element(object), gc_elements_end(object));
  }
  return (GcRef)(size_bytes / GC_ALIGNMENT_BYTES);
}

// The first live word at or after `word`; or, if there is none before `end`, something that is not before it.
GC_INLINE GcRef next_live(GcRef word, GcRef end) {
  while (word < end) {
    uint64_t bits = live_bits(word / GC_CHUNK_WORDS) >> word % GC_CHUNK_WORDS;
    if (bits != 0)
      return word + (GcRef)__builtin_ctzll(bits);
    word = (word | (GC_CHUNK_WORDS - 1)) + 1;
  }
  return word;
}

// The end of the objects that start below the block.
static GcRef first_own_word(GcBlock block) {
  return (GcRef)gc_max(gc_block_ref(block), gc_marks.blocks[block].overhang_end);
}

static void update_block(GcBlock block) {
  GcRef end = gc_block_ref(block + 1);
  if (gc_marks.blocks[block].reach < gc_block_of(plan.dense_end))
    return;
  GcRef object = first_own_word(block);
  size_t fetched = object / GC_CHUNK_WORDS;
  while ((object = next_live(object, end)) < end) {
    for (; fetched < object / GC_CHUNK_WORDS + FETCHED_CHUNKS; fetched++)
      gc_prefetch_chunk(fetched, live_bits(fetched));
    object += update_object(object);
  }
}

// Waits until nothing that has yet to move lies below `end`, but for the region's own words. Returns how far that
// holds.
static GcRef await_room(GcBlock region, GcRef end) {
  for (uint32_t tries = 0;; tries++) {
    GcBlock moved_up_to = progress.moved_up_to;
    if (moved_up_to == region)
      return UINT32_MAX;
    if (gc_block_ref(moved_up_to) >= end)
      return gc_block_ref(moved_up_to);
    gc_back_off(tries);
  }
}

GC_INLINE void move_words(size_t chunk, Slide slide) {
  const uint64_t *from = gc_address((GcRef)(chunk * GC_CHUNK_WORDS));
  uint64_t *to = gc_address(slide.destination);
  if (UNLIKELY(to == from)) { // The first words stay, and may be a pinned object's, which native code is writing.
    uint64_t staying = slide.bits & ~(slide.bits + 1);
    to += count_bits(staying);
    slide.bits &= ~staying;
  }
  if (slide.bits == UINT64_MAX)
    memmove(to, from, GC_CHUNK_WORDS * sizeof *to);
  else
    for (; slide.bits != 0; slide.bits &= slide.bits - 1)
      *to++ = from[__builtin_ctzll(slide.bits)];
}

static void move_region(GcRun region) {
  GcRef start = (GcRef)gc_max(first_own_word(region.first), plan.dense_end), end = first_own_word(region.end);
  GcRef room_end = 0;
  for (size_t chunk = start / GC_CHUNK_WORDS; start < end && chunk * GC_CHUNK_WORDS < end; chunk++) {
    if (live_bits(chunk) == UINT64_MAX && gc_marks.destinations[chunk] == chunk * GC_CHUNK_WORDS)
      continue;
    gc_prefetch_chunk(chunk + FETCHED_CHUNKS, live_bits(chunk + FETCHED_CHUNKS));
    if (live_bits(chunk) == 0)
      continue;
    Slide slide = slide_of(chunk);
    if (chunk == start / GC_CHUNK_WORDS) {
      slide.destination += count_bits(slide.bits & bits_before(start));
      slide.bits &= ~bits_before(start);
    }
    if (chunk == end / GC_CHUNK_WORDS)
      slide.bits &= bits_before(end);
    if (slide.destination + GC_CHUNK_WORDS > room_end)
      room_end = await_room(region.first, slide.destination + GC_CHUNK_WORDS);
    move_words(chunk, slide);
  }
}

static void compact_regions(GcWorker *worker) {
  (void)worker;
  for (GcBlock first; (first = atomic_fetch_add(&progress.next_region, REGION_BLOCKS)) < plan.heap.end;) {
    GcRun region = {first, gc_min(first + REGION_BLOCKS, plan.heap.end)};
    for (GcBlock block = first; block < region.end; block++)
      update_block(block);
    move_region(region);
    await_room(first, UINT32_MAX);
    progress.moved_up_to = region.end;
  }
}

// What slid away is overwritten by others, or its blocks are freed and so poisoned, except in the last block.
static void poison_after(GcRef end) {
  memset(gc_address(end), GC_POISON, (size_t)(-end % GC_BLOCK_WORDS) * GC_ALIGNMENT_BYTES);
}

static void slide(size_t live_bytes) {
  update_huge_arrays();
  progress.next_region = progress.moved_up_to = plan.heap.first;
  if (live_bytes >= PARALLEL_BYTES)
    gc_workers_run(compact_regions);
  else
    compact_regions(&gc_workers[0]);
  if (gc_config()->stress.poison)
    poison_after(plan.end);
}

void gc_compact(size_t live_bytes, size_t dead_wood_bytes, GcStack *dead_types) {
  make_plan(live_bytes, dead_wood_bytes);
  update_roots(dead_types);
  if (plan.dense_end < gc_block_ref(plan.heap.end))
    slide(live_bytes);
  GC_FOR_EACH_RUN(run, GC_BLOCK_CONDEMNED) { gc_blocks_set(run, GC_BLOCK_FREE); }
  gc_cards_clear();
  gc_marks_clear();
}
