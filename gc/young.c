// All young blocks are condemned. Starting from the roots and the dirty cards, each live object in them is copied to
// a survivor block or, if it is old enough or those are full, to an old block, and its mark word is overwritten with
// the new reference. A worker's stack holds the slots that still point into condemned blocks, so the copying is depth
// first and children land beside their parents.
//
// An object may instead be kept where it is: it is pinned, or its copy failed, or it is large. Setting GC_MARK_KEPT
// claims it, just as a forwarding reference would, and then its fields are scanned in place. At the end the bit is
// cleared again, the blocks under kept objects stay in use, and the other condemned blocks are free.
//
// Workers race for an object by compare-and-swap, before copying: the loser needs only the address.
#include "gc/young.h"

#include "gc/cards.h"
#include "gc/layout.h"
#include "gc/pin_counter.h"
#include "gc/references.h"
#include "gc/roots.h"
#include "gc/stress.h"

#include <stdlib.h>
#include <string.h>

enum {
  CARDS_ITEM = 2, // The low bits of an item that is a block's address. Otherwise it is slices, or a slot's address.
  REFILL_BLOCKS = 8,
  SHORT_COPY_BYTES = 128,
  LOOKAHEAD_ITEMS = 16,
  NEIGHBOUR_WORDS = 32,
  LARGE_REFERENCES_SHARE = 4, // Of the old generation.
};

typedef struct {
  _Alignas(GC_CACHE_LINE_BYTES) GcSpace spaces[GC_COPY_KINDS];
  uint32_t tenuring_threshold; // Falls to 0 when the survivor blocks run out.
  bool shared;                 // For the slow paths; the fast one is compiled both ways.
  GcWorker *worker;
  size_t bytes_by_age[GC_COPY_KINDS][GC_MAX_AGE + 1]; // Of what succeeded, by its age before.
  GcStack waiting;                                    // Slots of short arrays, whose objects are being fetched.
  GcStack large, failed[GC_COPY_KINDS];               // The kept objects.
  GcCopyFailure failures[GC_COPY_KINDS];
} Copier;

static Copier copiers[GC_MAX_WORKERS];
static GcYoungLimits limits;
static bool injecting;
static _Atomic size_t large_survivor_blocks; // They stay condemned to the end, so that slots into them get their cards.

static const GcBlockState destination_state[GC_COPY_KINDS] = {GC_BLOCK_YOUNG, GC_BLOCK_OLD};

static inline bool is_condemned(GcRef object) { return gc_block_state_at(gc_address(object)) == GC_BLOCK_CONDEMNED; }

static inline bool is_claimed(GcMark mark) { return gc_mark_tag(mark) == GC_TAG_MARKED || (mark & GC_MARK_KEPT) != 0; }

static inline GcRef forwardee(GcRef object, GcMark mark) {
  return gc_mark_tag(mark) == GC_TAG_MARKED ? gc_mark_payload(mark) : object;
}

static inline GcMark aged(GcMark mark) {
  return gc_mark_age(mark) < GC_MAX_AGE ? mark + (1 << GC_MARK_AGE_SHIFT) : mark;
}

GC_INLINE void push_slot(GcStack *work, GcRef *slot) {
  if (is_condemned(*slot))
    gc_stack_push(work, (uintptr_t)slot);
}

GC_INLINE void prefetch_target(uint64_t slot) {
  const uint8_t *object = gc_address(__atomic_load_n((GcRef *)slot, __ATOMIC_RELAXED));
  __builtin_prefetch(object, 1);
  __builtin_prefetch(object + GC_CACHE_LINE_BYTES / 2, 1);
}

// Pushes the last first, so that they are copied in order.
static void push_slots(GcStack *work, const GcRef *first, GcRef *end) {
  uint64_t *start = gc_stack_reserve(work, GC_SLICE_LENGTH), *top = start;
  while (end-- > first) {
    *top = (uintptr_t)end;
    top += is_condemned(*end);
  }
  work->top = top;
  for (size_t i = 0; i < LOOKAHEAD_ITEMS && top > start; i++)
    prefetch_target(*--top);
}

static void end_waiting(Copier *copier) { gc_stack_move(&copier->waiting, &copier->worker->work); }

// What a short array holds was seldom made beside it. Going there at once would be one cache miss after another.
static void scan_short_array(Copier *copier, GcRef array) {
  if (gc_stack_count(&copier->waiting) >= LOOKAHEAD_ITEMS)
    end_waiting(copier);
  push_slots(&copier->waiting, gc_first_element(array), gc_elements_end(array));
}

GC_NOINLINE void scan_array_or_referent(GcWorker *worker, GcRef object, GcKind kind) {
  if (gc_kind_has_referent(kind)) {
    GcRef *referent = gc_references_discover(worker, object, false);
    if (referent != NULL)
      push_slot(&worker->work, referent);
  } else if (gc_array_length(object) > GC_SLICE_LENGTH) {
    gc_stack_push(&worker->work, gc_all_slices(object));
  } else {
    scan_short_array(&copiers[worker->index], object);
  }
}

GC_INLINE void scan(GcWorker *worker, GcRef object, const GcLayout *layout) {
  for (GcFields fields = gc_fields(object, layout); gc_fields_next(&fields);) {
    __builtin_prefetch(gc_address(*fields.slot), 1);
    push_slot(&worker->work, fields.slot);
  }
  if (UNLIKELY(layout->kind >= GC_KIND_REFERENCE_ARRAY))
    scan_array_or_referent(worker, object, layout->kind);
}

// Replaces the mark word, unless another worker has claimed the object since it was read.
GC_INLINE bool claim(GcRef object, GcMark mark, GcMark claimed, bool shared) {
  if (shared)
    return atomic_compare_exchange_strong(gc_mark_word(object), &mark, claimed);
  gc_set_mark(object, claimed);
  return true;
}

GC_INLINE GcRef copy_to(Copier *copier, GcCopyKind kind, GcRef object, GcMark mark, size_t size_bytes, bool shared) {
  uint64_t *to = (uint64_t *)copier->spaces[kind].top;
  const uint64_t *from = gc_address(object);
  // Objects made together are near each other, on one side or the other, and tend to survive together.
  __builtin_prefetch(from + NEIGHBOUR_WORDS, 1);
  __builtin_prefetch(from - NEIGHBOUR_WORDS, 1);
  __builtin_prefetch(to + 2 * NEIGHBOUR_WORDS, 1);
  if (!claim(object, mark, gc_mark_with_payload(mark, gc_ref(to)), shared))
    return forwardee(object, gc_mark(object));
  copier->spaces[kind].top += size_bytes;
  copier->bytes_by_age[kind][gc_mark_age(mark)] += size_bytes;
  to[0] = kind == GC_EVACUATION ? aged(mark) : mark;
  if (size_bytes > SHORT_COPY_BYTES)
    memcpy(to + 1, from + 1, size_bytes - sizeof mark);
  else
    for (size_t i = 1; i < size_bytes / sizeof *to; i++)
      to[i] = from[i];
  scan(copier->worker, gc_ref(to), gc_layout(mark));
  return gc_ref(to);
}

GC_INLINE GcRef fail(Copier *copier, GcCopyKind kind, GcRef object, GcMark mark, GcFailureCause cause) {
  if (!claim(object, mark, mark | GC_MARK_KEPT, copier->shared))
    return forwardee(object, gc_mark(object));
  gc_copy_failure_register(&copier->failures[kind], gc_layout_size_bytes(gc_layout(mark), object), cause);
  gc_stack_push(&copier->failed[kind], object);
  scan(copier->worker, object, gc_layout(mark));
  return object;
}

static size_t limit_blocks(GcCopyKind kind) {
  return kind == GC_PROMOTION ? gc_less(limits.old_blocks, large_survivor_blocks) : limits.survivor_blocks;
}

static size_t blocks_left(GcCopyKind kind) {
  return gc_less(limit_blocks(kind), gc_blocks_count(destination_state[kind]));
}

GC_INLINE bool make_room(Copier *copier, GcCopyKind kind, size_t size_bytes) {
  if (size_bytes >= GC_LARGE_BYTES) // Young or not, it is charged to the old generation.
    return gc_blocks_for(size_bytes) <= blocks_left(GC_PROMOTION);
  if (size_bytes <= gc_space_room(&copier->spaces[kind]))
    return true;
  // Taking less as the limit nears keeps one worker from sitting on room that another needs.
  size_t left = blocks_left(kind);
  GcSupply supply = {destination_state[kind], gc_min(REFILL_BLOCKS, left / 8), limit_blocks(kind)};
  return left > 0 && gc_space_refill(&copier->spaces[kind], size_bytes, supply);
}

static GcRef relabel_large(Copier *copier, GcCopyKind kind, GcRef object, GcMark mark, size_t size_bytes) {
  if (!claim(object, mark, aged(mark) | GC_MARK_KEPT, true))
    return object;
  if (kind == GC_PROMOTION)
    gc_blocks_set(gc_run_under(object, size_bytes), GC_BLOCK_OLD);
  else
    large_survivor_blocks += gc_blocks_for(size_bytes);
  gc_stack_push(&copier->large, object);
  scan(copier->worker, object, gc_layout(mark));
  return object;
}

// Data costs nothing to keep young, where it can die without a full collection. References are all read by every
// collection until they are old, so they get one chance, if that is little beside what a full collection reads.
static bool large_stays_young(GcMark mark, size_t size_bytes) {
  if (gc_layout(mark)->kind == GC_KIND_DATA_ARRAY)
    return gc_mark_age(mark) < gc_config()->max_tenuring_threshold;
  return gc_mark_age(mark) == 0 && gc_blocks_for(size_bytes) < gc_blocks_count(GC_BLOCK_OLD) / LARGE_REFERENCES_SHARE;
}

GC_NOINLINE GcRef evacuate_slowly(Copier *copier, GcCopyKind kind, GcRef object, GcMark mark, size_t size_bytes) {
  bool large = size_bytes >= GC_LARGE_BYTES;
  if (large)
    kind = large_stays_young(mark, size_bytes) ? GC_EVACUATION : GC_PROMOTION;
  if (kind == GC_EVACUATION && !make_room(copier, kind, size_bytes)) {
    kind = GC_PROMOTION;
    if (size_bytes < GC_BLOCK_BYTES)
      copier->tenuring_threshold = 0;
  }
  if (injecting && gc_stress_fails_copy(copier->worker->index, kind))
    return fail(copier, kind, object, mark, GC_FAILURE_INJECTED);
  if (kind == GC_PROMOTION && !make_room(copier, kind, size_bytes))
    return fail(copier, kind, object, mark, GC_FAILURE_OLD_FULL);
  return large ? relabel_large(copier, kind, object, mark, size_bytes)
               : copy_to(copier, kind, object, mark, size_bytes, true);
}

// Returns where a condemned object ends up.
GC_INLINE GcRef evacuate(Copier *copier, GcRef object, bool shared) {
  GcMark mark = atomic_load_explicit(gc_mark_word(object), memory_order_acquire);
  if (is_claimed(mark))
    return forwardee(object, mark);
  ASSERT(gc_type(gc_mark_type_id(mark)) != NULL, "a slot refers to %p, which is no object", gc_address(object));
  size_t size_bytes = gc_layout_size_bytes(gc_layout(mark), object);
  GcCopyKind kind = gc_mark_age(mark) >= copier->tenuring_threshold ? GC_PROMOTION : GC_EVACUATION;
  if (UNLIKELY(size_bytes > gc_space_room(&copier->spaces[kind]) || size_bytes >= GC_LARGE_BYTES || injecting))
    return evacuate_slowly(copier, kind, object, mark, size_bytes);
  return copy_to(copier, kind, object, mark, size_bytes, shared);
}

GC_NOINLINE void scan_cards(GcStack *work, GcRef *block) {
  const _Atomic uint64_t *cards = gc_card(block);
  uint64_t dirty = 0; // Finding them all first lets the processor fetch their slots at once.
  for (size_t i = 0; i < GC_CARDS_PER_BLOCK; i++) {
    uint64_t bits = atomic_load_explicit(&cards[i], memory_order_relaxed);
    dirty = dirty << 1 | (bits != 0);
    __builtin_prefetch(bits != 0 ? block + i * GC_SLOTS_PER_CARD + __builtin_ctzll(bits) : block, 1);
  }
  for (; dirty != 0; dirty &= dirty - 1) {
    GcRef *slots = block + (size_t)(GC_CARDS_PER_BLOCK - 1 - __builtin_ctzll(dirty)) * GC_SLOTS_PER_CARD;
    for (uint64_t bits = atomic_exchange(gc_card(slots), 0); bits != 0; bits &= bits - 1) {
      GcRef *slot = slots + __builtin_ctzll(bits);
      if (is_condemned(*slot))
        push_slot(work, slot);
      else
        gc_write_barrier(slot); // This very collection may have promoted an object here, and dirtied the card.
    }
  }
}

// Arrays and cards push more slots at once than the processor can fetch objects for, so theirs are fetched later.
GC_INLINE void look_ahead(const GcStack *work) {
  if (gc_stack_count(work) >= LOOKAHEAD_ITEMS && work->top[-LOOKAHEAD_ITEMS] % sizeof(GcRef) == 0)
    prefetch_target(work->top[-LOOKAHEAD_ITEMS]);
}

GC_INLINE void step_with(GcWorker *worker, bool shared) {
  Copier *copier = &copiers[worker->index];
  for (size_t left = GC_STEP_ITEMS; left > 0; left--) {
    if (UNLIKELY(gc_stack_is_empty(&worker->work))) {
      if (gc_stack_is_empty(&copier->waiting))
        return;
      end_waiting(copier);
    }
    uint64_t item = gc_stack_pop(&worker->work);
    look_ahead(&worker->work);
    if (LIKELY(item % sizeof(GcRef) == 0)) {
      GcRef *slot = (GcRef *)item;
      gc_store(slot, evacuate(copier, *slot, shared));
    } else if (gc_is_slices(item)) {
      GcSlice slice = gc_take_slice(&worker->work, item);
      push_slots(&worker->work, slice.first, slice.end);
    } else {
      scan_cards(&worker->work, (GcRef *)gc_block_address(item >> GC_BLOCK_SHIFT));
    }
  }
}

static void step(GcWorker *worker, bool shared) {
  copiers[worker->index].shared = shared;
  if (shared)
    step_with(worker, true);
  else
    step_with(worker, false);
  end_waiting(&copiers[worker->index]);
}

static void revive(GcRef *slot) {
  if (is_condemned(*slot))
    *slot = evacuate(&copiers[0], *slot, false);
  end_waiting(&copiers[0]);
}

static bool survives(GcRef *slot) {
  if (!is_condemned(*slot))
    return true;
  GcMark mark = gc_mark(*slot);
  *slot = forwardee(*slot, mark);
  return is_claimed(mark);
}

static void visit_root(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  (void)self, (void)root;
  revive(slot);
}

static void visit_pin(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  (void)self, (void)root;
  if (!is_condemned(*slot))
    return;
  if (gc_object_size_bytes(*slot) >= GC_LARGE_BYTES)
    revive(slot); // It would not have been copied, so nothing has failed.
  else
    fail(&copiers[0], GC_EVACUATION, *slot, gc_mark(*slot), GC_FAILURE_PINNED);
  end_waiting(&copiers[0]);
}

static void visit_weak_root(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  (void)self, (void)root;
  if (!survives(slot))
    *slot = GC_NULL;
}

// Clears the kept bits of the objects whose copies of one kind failed, saves their blocks, and makes the record.
static void settle_failures(GcCopyKind kind, GcCopyFailure *record, GcSurvival *survival) {
  for (uint32_t i = 0; i < gc_config()->workers; i++) {
    gc_copy_failure_merge(record, &copiers[i].failures[kind]);
    gc_copy_failure_reset(&copiers[i].failures[kind]);
  }
  if (!gc_copy_failure_has_failed(record))
    return;
  GcTypeId id_limit = gc_type_id_limit();
  GcFailedType *by_type = memory_allocate(id_limit, sizeof *by_type);
  for (uint32_t i = 0; i < gc_config()->workers; i++) {
    GcStack *failed = &copiers[i].failed[kind];
    while (!gc_stack_is_empty(failed)) {
      if (gc_stack_count(failed) > LOOKAHEAD_ITEMS)
        __builtin_prefetch(gc_address((GcRef)failed->top[-LOOKAHEAD_ITEMS]), 1);
      GcRef object = (GcRef)gc_stack_pop(failed);
      GcMark mark = gc_mark(object) & ~(GcMark)GC_MARK_KEPT;
      gc_set_mark(object, mark);
      size_t size_bytes = gc_layout_size_bytes(gc_layout(mark), object);
      GcRun run = gc_run_under(object, size_bytes);
      if (is_condemned(object) || run.end - run.first > 1)
        gc_blocks_set(run, GC_BLOCK_YOUNG);
      survival->bytes_by_age[gc_mark_age(mark)] += size_bytes;
      by_type[gc_mark_type_id(mark)].count++;
      by_type[gc_mark_type_id(mark)].total_bytes += size_bytes;
    }
    gc_stack_reset(failed);
  }
  for (GcTypeId id = 1; id < id_limit; id++)
    if (by_type[id].count != 0)
      gc_copy_failure_rank(record, (GcFailedType){id, by_type[id].count, by_type[id].total_bytes});
  free(by_type);
}

// Returns the bytes that the copier left young.
static size_t settle_copier(Copier *copier, GcCollection *collection, GcSurvival *survival) {
  gc_space_close(&copier->spaces[GC_EVACUATION]);
  size_t young_bytes = 0;
  while (!gc_stack_is_empty(&copier->large)) {
    GcRef object = (GcRef)gc_stack_pop(&copier->large);
    gc_set_mark(object, gc_mark(object) & ~(GcMark)GC_MARK_KEPT);
    size_t size_bytes = gc_object_size_bytes(object);
    if (is_condemned(object)) {
      gc_blocks_set(gc_run_under(object, size_bytes), GC_BLOCK_YOUNG);
      collection->bytes_by_age[gc_mark_age(gc_mark(object))] += size_bytes;
      young_bytes += size_bytes;
    } else {
      collection->promoted_bytes += size_bytes;
    }
  }
  for (size_t age = 0; age <= GC_MAX_AGE; age++) {
    size_t evacuated = copier->bytes_by_age[GC_EVACUATION][age];
    size_t promoted = copier->bytes_by_age[GC_PROMOTION][age];
    young_bytes += evacuated;
    collection->bytes_by_age[gc_min(age + 1, GC_MAX_AGE)] += evacuated;
    survival->staying_bytes_by_age[gc_min(age + 1, GC_MAX_AGE)] += evacuated;
    collection->promoted_bytes += promoted;
    survival->bytes_by_age[age] += evacuated + promoted;
  }
  memset(copier->bytes_by_age, 0, sizeof copier->bytes_by_age);
  return young_bytes;
}

size_t gc_young_collect(GcYoungLimits given, GcCollection *collection, GcSurvival *survival) {
  limits = given;
  large_survivor_blocks = 0;
  injecting = gc_stress_begin_young(&limits.tenuring_threshold);
  collection->tenuring_threshold = limits.tenuring_threshold;
  for (uint32_t i = 0; i < gc_config()->workers; i++) {
    copiers[i].worker = &gc_workers[i];
    copiers[i].tenuring_threshold = limits.tenuring_threshold;
  }
  GC_FOR_EACH_RUN(run, GC_BLOCK_YOUNG) { gc_blocks_set(run, GC_BLOCK_CONDEMNED); }

  for (GcBlock block = 0; gc_cards_take_block(&block);)
    gc_stack_push(&gc_workers[0].work, block << GC_BLOCK_SHIFT | CARDS_ITEM);
  gc_pins_visit(&(GcRootVisitor){visit_pin, true});
  gc_roots_visit_movable(&(GcRootVisitor){visit_root, true});
  gc_workers_drain(step);
  collection->pending_references = gc_references_process(&(GcTrace){survives, revive, step});
  gc_roots_visit_weak(&(GcRootVisitor){visit_weak_root, true});

  settle_failures(GC_EVACUATION, &collection->evacuation_failure, survival);
  settle_failures(GC_PROMOTION, &collection->promotion_failure.copies, survival);
  size_t young_bytes = collection->evacuation_failure.total_bytes + collection->promotion_failure.copies.total_bytes;
  for (uint32_t i = 0; i < gc_config()->workers; i++)
    young_bytes += settle_copier(&copiers[i], collection, survival);
  GC_FOR_EACH_RUN(run, GC_BLOCK_CONDEMNED) { gc_blocks_set(run, GC_BLOCK_FREE); }
  survival->staying_large_blocks = large_survivor_blocks;
  return young_bytes;
}

void gc_young_promote_wholesale(void) {
  GC_FOR_EACH_RUN(run, GC_BLOCK_YOUNG) { gc_blocks_set(run, GC_BLOCK_OLD); }
  gc_cards_clear();
}

void gc_young_close_spaces(void) {
  for (uint32_t i = 0; i < gc_config()->workers; i++)
    gc_space_close(&copiers[i].spaces[GC_PROMOTION]);
}
