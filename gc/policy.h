// How large the generations are, and which collection comes next. Only a thread that has stopped the world changes it.
#pragma once

#include "gc/gc.h"
#include "gc/young.h"

typedef struct {
  size_t max_blocks;
  size_t young_blocks;          // Eden, the survivors, and the reserve for the next survivors.
  size_t next_young_blocks;     // How much of that is used before the next collection.
  size_t large_survivor_blocks; // They come on top, out of the old generation's budget.
  size_t old_limit_blocks;      // Passing it calls for a full collection. It is at most `survival.old_blocks`.
  size_t expected_copy_blocks;  // What the next young collection will probably fill.
  GcYoungLimits survival;       // Its `old_blocks` is the old generation's budget: `max_blocks` less `young_blocks`.
} GcPolicy;

extern GcPolicy gc_policy;

void gc_policy_start(void);
void gc_policy_after_young(const GcCollection *collection, const GcSurvival *survival);
void gc_policy_after_full(const GcCollection *collection, const GcSurvival *survival);

// Whether to collect in full now that eden is spent, and why.
bool gc_policy_wants_full(GcCause *cause);

// Whether nothing has collected for a while, and it is time to look for memory to give back.
bool gc_policy_is_idle(void);

// Whether the next young collection should promote everything unexamined.
bool gc_policy_wants_wholesale(void);

// How much room a full collection may waste to save moving objects.
size_t gc_policy_dead_wood_bytes(size_t live_bytes);

// About how many blocks will be in use when the next full collection comes, at the least.
size_t gc_policy_peak_blocks(void);

// How many blocks should keep their memory after this collection.
size_t gc_policy_resident_blocks(const GcCollection *collection);

// Whether memory outside the heap has grown enough to call for a full collection.
bool gc_policy_external_is_due(void);
