// Marking what long arrays refer to, in address order.
#pragma once

#include "gc/blocks.h"
#include "gc/workers.h"

// The low half of an item that is a sweep. An object's is 0, and that of slices is odd.
enum { GC_SWEEP_ITEM = 2 };
static inline bool gc_is_sweep(uint64_t item) { return (uint32_t)item == GC_SWEEP_ITEM; }

// Its part of `gc_marks_prepare`.
void gc_long_arrays_prepare(GcRun heap);

// Like `gc_workers_drain`, for a marking step that calls the functions below.
void gc_long_arrays_trace(GcStep *step);

// Takes over the elements of an array that is longer than a slice, if that pays.
bool gc_long_arrays_take(GcRef array);

// If an array has been taken, puts a worker's items aside for later, and returns true.
bool gc_long_arrays_interrupt(GcStack *work);

// Scans the objects that were found in one stretch of the heap, which are claimed already. Returns how many they were.
size_t gc_long_arrays_sweep(GcWorker *worker, uint64_t item);
