// The threads of a collection, and how they share its work. Worker 0 is the thread that stopped the world.
#pragma once

#include "gc/memory.h"

enum { GC_MAX_WORKERS = 64 };

typedef struct {
  _Alignas(GC_CACHE_LINE_BYTES) GcStack work; // What an item means is up to the step function.
  GcStack discovered;                         // Reference objects whose referents have yet to be judged.
  size_t data_words;                          // Of the arrays without references that it has marked.
  uint32_t index;
} GcWorker;

extern GcWorker gc_workers[GC_MAX_WORKERS];

// Runs `task` on the caller, and on each helper that wakes before the caller is done with it. Returns when all are.
void gc_workers_run(void (*task)(GcWorker *worker));

// Has a helper call `errand` until it returns false, but only while there is no task. There is one errand at a time,
// and one caller, who holds off collections.
typedef bool GcErrand(void);
void gc_workers_send(GcErrand *errand);

// Does up to GC_STEP_ITEMS items of the worker's stack. Unless `shared`, no other worker runs, and it needs no atomics.
typedef void GcStep(GcWorker *worker, bool shared);
enum { GC_STEP_ITEMS = 256 };

// Takes steps until worker 0's stack, and all the work that comes of it, is done. Helpers join only once that has
// proved to be enough to repay waking them.
void gc_workers_drain(GcStep *step);

// For the child of a `fork`, which has none of the helpers.
void gc_workers_forget(void);

// How many workers took part in one task at most, since the last call.
uint32_t gc_workers_take_peak(void);

// Waits a little for another thread: longer, the more `tries` have failed.
void gc_back_off(uint32_t tries);

// A long array is traced in slices. An item stands for 2^level slices, and is halved until it is one, so that the
// bottom of a stack, which is what other workers get, holds the big pieces. Such an item is odd.
enum { GC_SLICE_SHIFT = 7, GC_SLICE_LENGTH = 1 << GC_SLICE_SHIFT, GC_SLICE_LEVEL_BITS = 5 };

typedef struct {
  GcRef array;
  GcRef *first, *end;
} GcSlice;

static inline bool gc_is_slices(uint64_t item) { return item & 1; }

static inline uint64_t gc_slices(GcRef array, uint64_t first_slice, uint64_t level) {
  return (uint64_t)array << 32 | (first_slice << GC_SLICE_LEVEL_BITS | level) << 1 | 1;
}

// The item for all of an array that is longer than one slice.
static inline uint64_t gc_all_slices(GcRef array) {
  return gc_slices(array, 0, 32 - (uint32_t)__builtin_clz((uint32_t)gc_array_length(array) >> GC_SLICE_SHIFT));
}

// Returns the item's first slice, and pushes the rest.
GcSlice gc_take_slice(GcStack *work, uint64_t item);
