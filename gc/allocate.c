// The slow path of allocation. It gives a mutator a new buffer, twice the size of its last up to a limit that stays in
// the processor's cache between zeroing and use. An object too big for that gets room of its own. When there is no
// room, ever more thorough collections are tried.
//
// The fast path knows nothing of sampling or stress. They lower the buffer's limit, which sends the allocation that
// they want to see down here.
#include "gc/allocate.h"

#include "gc/collect.h"
#include "gc/eden.h"
#include "gc/layout.h"
#include "gc/policy.h"
#include "gc/roots.h"
#include "gc/safepoint.h"
#include "gc/stress.h"

#include <string.h>

enum {
  FIRST_BUFFER_BYTES = GC_KB,
  LARGEST_BUFFER_BYTES = 32 * GC_KB,
  LARGEST_BUFFERED_BYTES = LARGEST_BUFFER_BYTES / 8,
  DISPLACED_BYTES = 64 * GC_MB,
  // With less than this fraction of the heap free, a program would do little but collect. What is left serves to
  // handle the failure.
  LEAST_FREE_SHARE = 50,
};

_Static_assert((int)LARGEST_BUFFER_BYTES < (int)GC_LARGE_BYTES, "a large object must not fit in a buffer");

static _Atomic uint64_t total_allocated_bytes;
static atomic_bool inspection_requested;
static _Thread_local const GcMutator *own_mutator;

uint64_t gc_allocated_bytes(void) { return atomic_load_explicit(&total_allocated_bytes, memory_order_relaxed); }

uint64_t gc_mutator_allocated_bytes(const GcMutator *mutator) {
  bool exact = mutator == own_mutator && gc_is_running(mutator);
  return mutator->allocated_bytes + (exact ? (size_t)(mutator->top - mutator->start) : 0);
}

// Counts what has been allocated from the buffer since the last time, and `more_bytes`.
static void count_allocation(GcMutator *mutator, size_t more_bytes) {
  size_t bytes = (size_t)(mutator->top - mutator->start) + more_bytes;
  mutator->start = mutator->top;
  if (bytes == 0)
    return;
  atomic_store_explicit(&mutator->allocated_bytes, mutator->allocated_bytes + bytes, memory_order_relaxed);
  total_allocated_bytes += bytes;
}

static GcSpace give_up_buffer(GcMutator *mutator) {
  count_allocation(mutator, 0);
  GcSpace rest = {mutator->top, mutator->end};
  mutator->start = mutator->top = mutator->limit = mutator->end = NULL;
  return rest;
}

void gc_retire_buffers(void) {
  for (GcMutator *mutator = gc_mutators_first(); mutator != NULL; mutator = mutator->next) {
    GcSpace rest = give_up_buffer(mutator);
    if (rest.end == NULL)
      continue;
    gc_used_bytes.eden -= gc_space_room(&rest);
    mutator->next_buffer_bytes = gc_max(gc_align(mutator->next_buffer_bytes / 4), FIRST_BUFFER_BYTES);
  }
}

void gc_attach(GcMutator *mutator, uint64_t id) {
  *mutator = (GcMutator){.id = id, .next_buffer_bytes = FIRST_BUFFER_BYTES};
  uint64_t ordinal = gc_mutators_add(mutator);
  mutator->hash_state = gc_random(&ordinal);
  mutator->sample_state = gc_random(&ordinal);
  own_mutator = mutator;
}

void gc_detach(GcMutator *mutator) {
  GcSpace rest = give_up_buffer(mutator);
  gc_used_bytes.eden -= gc_space_room(&rest);
  gc_mutators_remove(mutator);
  own_mutator = NULL;
}

uint32_t gc_identity_hash(GcMutator *mutator, GcRef object) {
  GcMark mark = gc_mark(object);
  while (gc_mark_hash(mark) == 0) {
    GcMark hashed = mark | gc_random(&mutator->hash_state) >> (GC_MARK_HASH_SHIFT + 1) << GC_MARK_HASH_SHIFT;
    if (atomic_compare_exchange_strong(gc_mark_word(object), &mark, hashed))
      mark = hashed;
  }
  return gc_mark_hash(mark);
}

static GcSpace take_after_collecting(GcMutator *mutator, GcDemand demand) {
  GcCause cause = GC_CAUSE_ALLOCATION;
  GcScope scope = gc_policy_wants_full(&cause) || demand.old ? GC_FULL : GC_YOUNG;
  if (gc_collect_stopped(mutator, scope, cause) == GC_YOUNG) {
    GcSpace space = gc_eden_take(demand);
    if (space.top != NULL)
      return space;
    gc_collect_stopped(mutator, GC_FULL, GC_CAUSE_ALLOCATION);
  }
  demand.after_full = true;
  size_t most_blocks = gc_policy.max_blocks - gc_policy.max_blocks / LEAST_FREE_SHARE;
  for (bool last_resort = false;; last_resort = true) {
    if (gc_blocks_count(GC_BLOCK_OLD) + gc_blocks_for(demand.least_bytes) <= most_blocks) {
      GcSpace space = gc_eden_take(demand);
      if (space.top != NULL)
        return space;
    }
    if (last_resort)
      return (GcSpace){0};
    gc_collect_stopped(mutator, GC_FULL, GC_CAUSE_LAST_RESORT);
  }
}

// The object is larger than a young generation that is itself large. Eden's garbage should not stay beside it.
static bool displaces_eden(GcDemand demand) {
  size_t young_bytes = gc_policy.young_blocks * GC_BLOCK_BYTES;
  return young_bytes >= DISPLACED_BYTES && demand.least_bytes > young_bytes && gc_config()->young_bytes == 0;
}

static GcSpace take_without_collecting(GcDemand demand) {
  return gc_policy_external_is_due() || displaces_eden(demand) ? (GcSpace){0} : gc_eden_take(demand);
}

// Returns room, or an empty space. The collecting thread takes its share before the others wake.
static GcSpace take_room(GcMutator *mutator, GcDemand demand) {
  GcSpace space = {0};
  while ((space = take_without_collecting(demand)).top == NULL) {
    demand.spent = NULL;
    if (gc_try_stop_world(mutator)) {
      bool displaces = displaces_eden(demand);
      space = take_without_collecting(demand); // Another thread may have collected meanwhile.
      if (space.top == NULL)
        space = take_after_collecting(mutator, demand);
      if (displaces)
        gc_blocks_trim(gc_max(gc_blocks_count(GC_BLOCK_OLD) + gc_blocks_count(GC_BLOCK_YOUNG),
                              gc_blocks_for(gc_config()->initial_heap_bytes)));
      gc_resume_world();
      break;
    }
  }
  return space;
}

// It comes last, because an atomic operation after it would wait for all the zeros to be written.
static void zero(GcSpace space) {
  if (gc_space_room(&space) >= GC_LARGE_BYTES)
    gc_blocks_zero((GcRun){gc_block_at(space.top), gc_block_at(space.end)});
  else if (space.top != NULL)
    memset(space.top, 0, gc_space_room(&space));
}

// Returns the zeroed memory of a new object, or NULL.
static uint8_t *take_object(GcMutator *mutator, size_t size_bytes, bool old) {
  if (old || size_bytes > gc_max(LARGEST_BUFFERED_BYTES, (size_t)(mutator->end - mutator->top))) {
    GcSpace own = take_room(mutator, (GcDemand){.least_bytes = size_bytes, .most_bytes = size_bytes, .old = old});
    count_allocation(mutator, own.top != NULL ? size_bytes : 0);
    zero(own);
    return own.top;
  }
  GcSpace buffer = {0};
  if (size_bytes > (size_t)(mutator->end - mutator->top)) {
    size_t wanted_bytes = gc_max(size_bytes, mutator->next_buffer_bytes);
    GcSpace spent = give_up_buffer(mutator);
    buffer = take_room(mutator, (GcDemand){.least_bytes = size_bytes, .most_bytes = wanted_bytes, .spent = &spent});
    if (buffer.top == NULL)
      return NULL;
    mutator->start = mutator->top = buffer.top;
    mutator->end = buffer.end;
    mutator->next_buffer_bytes = gc_min(2 * wanted_bytes, LARGEST_BUFFER_BYTES);
  }
  mutator->top += size_bytes;
  count_allocation(mutator, 0);
  zero(buffer);
  return mutator->top - size_bytes;
}

// Offers the new object to the hooks that are due a sample, and returns how many bytes may pass before the next is.
// The gaps vary between half the interval and one and a half, so that no loop keeps step with them.
static size_t sample(GcMutator *mutator, GcRef object, size_t size_bytes) {
  uint64_t now_bytes = mutator->allocated_bytes;
  size_t next_bytes = SIZE_MAX;
  for (size_t i = 0; i < GC_MAX_SAMPLERS; i++) {
    GcHooks *hooks = gc_samplers[i];
    size_t interval = hooks != NULL && hooks->sampled != NULL ? hooks->sample_interval_bytes : 0;
    GcSampleClock *clock = &mutator->samples[i];
    if (interval == 0) {
      clock->due_bytes = 0;
      continue;
    }
    if (clock->due_bytes == 0) {
      clock->last_bytes = now_bytes - size_bytes;
      clock->due_bytes = clock->last_bytes + 1 + gc_random(&mutator->sample_state) % interval;
    }
    if (now_bytes >= clock->due_bytes) {
      hooks->sampled(hooks, mutator, object, now_bytes - clock->last_bytes);
      interval = gc_max(hooks->sample_interval_bytes, 1);
      // Marks go on from the last mark, not from the end of the object, or what follows a large one is never hit.
      uint64_t due_bytes = gc_max(clock->due_bytes, now_bytes - gc_min(now_bytes, 4 * interval));
      while (due_bytes <= now_bytes)
        due_bytes += interval / 2 + 1 + gc_random(&mutator->sample_state) % interval;
      *clock = (GcSampleClock){now_bytes, due_bytes};
    }
    next_bytes = gc_min(next_bytes, clock->due_bytes - now_bytes - 1);
  }
  return next_bytes;
}

void gc_request_inspection(void) { inspection_requested = true; }

static void inspect_if_requested(GcMutator *mutator) {
  if (!atomic_load_explicit(&inspection_requested, memory_order_relaxed) ||
      !atomic_exchange(&inspection_requested, false))
    return;
  gc_stop_world(mutator);
  GC_FOR_EACH_HOOK(hooks, inspect) { hooks->inspect(hooks); }
  gc_resume_world();
}

__attribute__((noinline)) static GcRef allocate(GcMutator *mutator, GcTypeId id, size_t size_bytes, int32_t length,
                                                bool old) {
  ASSERT(gc_is_running(mutator) && gc_type(id) != NULL && length >= 0, "a bad request for type %u", id);
  if (mutator->requests & GC_REQUEST_STOP)
    gc_wait_for_world(mutator);
  gc_stress_point(mutator);
  inspect_if_requested(mutator);
  GcRef object = gc_ref(take_object(mutator, size_bytes, old));
  if (object == GC_NULL) {
    mutator->refused_bytes = size_bytes;
    return GC_NULL;
  }
  gc_set_mark(object, (GcMark)id << GC_MARK_TYPE_SHIFT);
  if (length != 0)
    *gc_field(object, GC_ARRAY_LENGTH_OFFSET) = (uint32_t)length;
  size_t unwatched_bytes = sample(mutator, object, size_bytes);
  mutator->limit = mutator->top;
  if (mutator->top != NULL && !gc_stress_counts_allocations(&gc_config()->stress))
    mutator->limit += gc_min(unwatched_bytes, (size_t)(mutator->end - mutator->top));
  return object;
}

GcRef gc_allocate(GcMutator *mutator, GcTypeId id) {
  size_t size_bytes = gc_layouts[id].size_bytes;
  CHECK(size_bytes != 0, "type %u is an array, has a tail or is not defined", id);
  GcRef object = gc_try_allocate(mutator, id, size_bytes);
  return object != GC_NULL ? object : allocate(mutator, id, size_bytes, 0, false);
}

// Arrays of data fill a buffer from its far end. The objects that refer to each other then lie closer together, and
// both the program and a trace follow references through fewer cache lines.
static GcRef try_allocate_data(GcMutator *mutator, GcTypeId id, size_t size_bytes, int32_t length) {
  if (size_bytes > (size_t)(mutator->limit - mutator->top))
    return GC_NULL;
  mutator->end -= size_bytes;
  mutator->limit -= size_bytes;
  mutator->start -= size_bytes;
  gc_set_mark(gc_ref(mutator->end), (GcMark)id << GC_MARK_TYPE_SHIFT);
  *gc_field(gc_ref(mutator->end), GC_ARRAY_LENGTH_OFFSET) = (uint32_t)length;
  return gc_ref(mutator->end);
}

GcRef gc_allocate_array(GcMutator *mutator, GcTypeId id, int32_t length) {
  CHECK(gc_layouts[id].size_bytes == 0, "type %u is not an array", id);
  size_t size_bytes = gc_array_size_bytes(length, gc_layouts[id].element_shift);
  GcRef array = gc_layouts[id].kind == GC_KIND_DATA_ARRAY ? try_allocate_data(mutator, id, size_bytes, length)
                                                          : gc_try_allocate_array(mutator, id, size_bytes, length);
  return array != GC_NULL ? array : allocate(mutator, id, size_bytes, length, false);
}

GcRef gc_allocate_old(GcMutator *mutator, GcTypeId id) {
  return allocate(mutator, id, gc_layouts[id].size_bytes, 0, true);
}
