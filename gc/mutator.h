// Threads that use the heap: allocation, safepoints and stopping the world.
//
// A mutator is *running* or *native*. Only a running one may touch the heap or a root, and it must poll now and then.
// Objects move only inside the calls marked "Safepoint", and while it is native.
#pragma once

#include "gc/mark_word.h"

enum { GC_MAX_HOOKS = 32, GC_MAX_SAMPLERS = 8 };

typedef struct {
  uint64_t last_bytes, due_bytes;
} GcSampleClock;

// The embedder provides the memory, and reads only `id` and `refused_bytes`.
typedef struct GcMutator {
  uint8_t *top, *limit; // The fast path may fill [top, limit), which is zeroed.
  _Atomic(uint32_t) requests;
  _Atomic(bool) running, has_run; // The second since the last collection.
  uint64_t id; // The embedder's name for the thread, which a promotion failure records. It may change it.

  uint8_t *start, *end; // [top, end) is free, and `top - start` bytes have yet to be counted. top <= limit <= end.
  _Atomic(uint64_t) allocated_bytes;
  size_t next_buffer_bytes;
  uint64_t hash_state, sample_state;
  GcSampleClock samples[GC_MAX_SAMPLERS];
  struct GcMutator *next, *previous;
  size_t refused_bytes;   // The size of the last object that did not fit.
  struct GcLocal *locals; // The innermost GC_LOCAL.
} GcMutator;

// Makes the calling thread a running mutator. It waits while the world is stopped.
void gc_attach(GcMutator *mutator, uint64_t id);
// Safepoint. The mutator is running.
void gc_detach(GcMutator *mutator);

// The bytes that it has allocated. From another thread the figure lags by up to one buffer.
uint64_t gc_mutator_allocated_bytes(const GcMutator *mutator);

// Returns a zeroed object, or GC_NULL when the buffer is spent: call `gc_allocate` then. `size_bytes` is the type's
// size, a multiple of 8. No safepoint.
static inline GcRef gc_try_allocate(GcMutator *mutator, GcTypeId id, size_t size_bytes) {
  uint8_t *object = mutator->top;
  if (__builtin_expect((uintptr_t)object + size_bytes > (uintptr_t)mutator->limit, 0))
    return GC_NULL;
  mutator->top = object + size_bytes;
  *(GcMark *)object = (GcMark)id << GC_MARK_TYPE_SHIFT;
  if (gc_ref(object) == GC_NULL)
    __builtin_unreachable(); // Spares the caller its test on this path.
  return gc_ref(object);
}

// The same for an array. `size_bytes` comes from `gc_array_size_bytes`.
static inline GcRef gc_try_allocate_array(GcMutator *mutator, GcTypeId id, size_t size_bytes, int32_t length) {
  GcRef array = gc_try_allocate(mutator, id, size_bytes);
  if (array != GC_NULL)
    *gc_field(array, GC_ARRAY_LENGTH_OFFSET) = (uint32_t)length;
  return array;
}

// Safepoint. These return a zeroed object, or GC_NULL if it does not fit even after a full collection has cleared
// the soft references. `length` is not negative. Stores into a new object need the write barrier like any others.
GcRef gc_allocate(GcMutator *mutator, GcTypeId id);
GcRef gc_allocate_array(GcMutator *mutator, GcTypeId id, int32_t length);
GcRef gc_allocate_old(GcMutator *mutator, GcTypeId id); // An instance that only full collections move.

// The object's 31-bit hash, never 0, chosen on first use. A mutator's sequence of hashes depends only on how many
// mutators attached before it. No safepoint.
uint32_t gc_identity_hash(GcMutator *mutator, GcRef object);

enum {
  GC_REQUEST_STOP = 1,
  GC_REQUEST_EMBEDDER = 2, // This bit and all above it mean what the embedder likes.
};

static inline bool gc_poll_requested(const GcMutator *mutator) {
  return atomic_load_explicit(&mutator->requests, memory_order_relaxed) != 0;
}

// Safepoint. Waits if the world is being stopped, then takes and returns the embedder's request bits.
uint32_t gc_poll(GcMutator *mutator);

// Makes the mutator's next `gc_poll` return these bits. Any thread or signal handler may call it.
static inline void gc_request_poll(GcMutator *mutator, uint32_t bits) { atomic_fetch_or(&mutator->requests, bits); }

// Safepoint. The slow path of `gc_leave_native`: waits until the world resumes.
void gc_wait_for_world(GcMutator *mutator);

// Brackets code that may block or run long. The brackets do not nest.
static inline void gc_enter_native(GcMutator *mutator) {
  atomic_store_explicit(&mutator->has_run, true, memory_order_relaxed);
  atomic_store_explicit(&mutator->running, false, memory_order_release);
}
static inline void gc_leave_native(GcMutator *mutator) {
  atomic_store(&mutator->running, true);
  if (__builtin_expect(atomic_load(&mutator->requests) & GC_REQUEST_STOP, 0))
    gc_wait_for_world(mutator);
}
static inline bool gc_is_running(const GcMutator *mutator) {
  return atomic_load_explicit(&mutator->running, memory_order_relaxed);
}

// For `visit_roots`: it has been native ever since the last collection, so its own roots are as that left them.
static inline bool gc_has_stayed_native(const GcMutator *mutator) {
  return !gc_is_running(mutator) && !atomic_load_explicit(&mutator->has_run, memory_order_relaxed);
}

// Safepoint. Returns when every other mutator is stopped or native; until `gc_resume_world` the caller has the heap
// to itself, and may collect. `self` is the caller's running mutator, or NULL if it has none or is native. Stops nest.
void gc_stop_world(GcMutator *self);
void gc_resume_world(void);
