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

// The two kinds of copy: to a survivor space, and to the old generation.
typedef enum { GC_EVACUATION, GC_PROMOTION, GC_COPY_KINDS } GcCopyKind;

// Called once for each young collection. Returns whether any copy in it may be made to fail.
bool gc_stress_begin_young(uint32_t *tenuring_threshold);

// Counts a copy of such a collection, and says whether it must fail.
bool gc_stress_fails_copy(uint32_t worker, GcCopyKind kind);
