// The schedules of GcStress.
#pragma once

#include "gc/gc.h"

// The next number of a SplitMix64 sequence. Any state will do.
static inline uint64_t gc_random(uint64_t *state) {
  uint64_t bits = *state += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

// Whether every allocation has to be a stress point.
static inline bool gc_stress_counts_allocations(const GcStress *stress) {
  return (stress->young_interval | stress->full_interval) != 0;
}

// Says whether to make a step that is due. Each kind is numbered from 1, whether or not earlier ones were made. It runs
// on any mutator, or for a failure on any worker.
typedef enum { GC_FORCED_COLLECTION, GC_INJECTED_FAILURE } GcStressStep;
typedef bool GcStressFilter(GcStressStep step, uint64_t number);

// Call it before the collector starts, or never.
void gc_stress_set_filter(GcStressFilter *filter);

// The two kinds of copy: to a survivor space, and to the old generation.
typedef enum { GC_EVACUATION, GC_PROMOTION, GC_COPY_KINDS } GcCopyKind;

// How many kinds of copy must fail in any program that collects, and have not yet. Each needs a young collection.
uint32_t gc_stress_first_failures_owed(void);

// Called once for each young collection. Returns whether any copy in it may be made to fail.
bool gc_stress_begin_young(uint32_t *tenuring_threshold);

// Counts a copy of such a collection, and says whether it must fail.
bool gc_stress_fails_copy(uint32_t worker, GcCopyKind kind);
