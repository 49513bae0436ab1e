// A precise generational collector. This header brings in the whole interface; docs/collector.md is the guide.
//
// A process has one heap. Start it, define types, add hooks that visit your roots, attach each thread, and allocate.
#pragma once

#include "gc/barrier.h"
#include "gc/base/check.h"
#include "gc/figures.h"
#include "gc/hooks.h"
#include "gc/inspect.h"
#include "gc/machine.h"
#include "gc/mark_word.h"
#include "gc/mutator.h"
#include "gc/pin.h"
#include "gc/type.h"
#include "gc/value.h"
#include "gc/variables.h"

// Makes copies fail on purpose: in every `interval`th young collection, every `count`th copy of the kind.
typedef struct {
  bool enabled;
  uint32_t count;    // 0 means 100, and a failure for certain in each such collection and in the very first.
  uint32_t interval; // 0 means 5.
} GcInjection;

// Ways to shake out faults, in the collector and in its embedder. All are off when zero.
typedef struct {
  uint32_t young_interval; // A young collection at every so many allocations and stress points.
  uint32_t full_interval;  // The same for full collections.
  GcInjection promotion_failure, evacuation_failure;
  // Turns each count and interval above into the mean of a random one, draws each collection's tenuring threshold,
  // and keeps clocks and extra workers out of every decision, so that a single mutator's run can be replayed.
  uint64_t seed;
  bool poison;                      // Overwrites vacated memory, and is slow to use it again.
  bool verify_before, verify_after; // Damage is fatal. `verify_after` also compares the graph with the one before.
} GcStress;

// Zero picks the default for any member.
typedef struct {
  size_t max_heap_bytes;     // Default: `gc_default_heap_bytes` of the machine's memory, or of the container's.
  size_t initial_heap_bytes; // The heap may fill this much before it is collected in full, and never shrinks below it.
  size_t young_bytes;        // Default: it follows the program's needs.
  uint32_t workers;          // The most threads that a collection uses. Default: the processors, up to 8.
  uint32_t max_tenuring_threshold; // How many young collections may copy an object before one promotes it.
  GcStress stress;
  bool brief_soft_references; // Every full collection clears them, and not only the last before allocation fails.
  bool roomy;      // Spends tens of megabytes on the young generation if that saves time, however little is alive.
  bool immediates; // Slots may hold the integers of value.h. The heap then lies below 16 GB.
} GcConfig;

// A share of a small memory, by default a half, up to 125 MB; and a quarter of a large one.
size_t gc_default_heap_bytes(size_t memory_bytes, double small_share);

// Reserves the heap, touching none of it. Returns NULL, or a sentence that says why it could not.
const char *gc_start(const GcConfig *wanted) __attribute__((warn_unused_result));

// The configuration in force, with the defaults filled in. `young_bytes` stays 0 if it is not fixed.
const GcConfig *gc_config(void);

// Safepoint. `gc_allocate_array` for a type with a tail, of `length` elements.
static inline GcRef gc_allocate_with_tail(GcMutator *mutator, GcTypeId id, int32_t length) {
  int32_t fixed = gc_fixed_length(gc_type(id));
  return length <= INT32_MAX - fixed ? gc_allocate_array(mutator, id, fixed + length) : GC_NULL;
}

// Safepoint. `self` is as for `gc_stop_world`.
void gc_collect(GcMutator *self, GcScope scope, GcCause cause);

// Safepoint. Collections start only from allocations, so a program that may fall idle should call this about once a
// second, from any thread. Now and then, if the heap holds much memory and nothing else has collected, it collects in
// full and gives back to the system all that is free. `self` is as for `gc_stop_world`.
void gc_collect_if_idle(GcMutator *self);

// Safepoint. Collects if GcStress says that it is time. Call it where a collection is possible but rare.
void gc_stress_point(GcMutator *mutator);

// Tells of memory outside the heap that only a full collection can free, as it is taken (positive) and freed
// (negative). When it has grown enough, an allocation starts one. Any thread may call it. No safepoint.
void gc_note_external_bytes(ptrdiff_t change_bytes);

// The pending list holds the reference objects whose referents have died, linked through their `pending_offset`
// fields. A running mutator takes the whole list, or GC_NULL; any thread may ask. No safepoint.
GcRef gc_take_pending_references(void);
bool gc_has_pending_references(void);
