// Every schedule is a countdown of events: allocations, collections or copies. Without a seed it restarts from its
// interval; with one, from a random number with that mean. Each countdown has its own random sequence.
#include "gc/stress.h"

#include "gc/base/lock.h"
#include "gc/workers.h"

enum { RANDOM_THRESHOLDS = 4 };

typedef struct {
  uint64_t left; // 0 before the first event.
  uint64_t random;
} Countdown;

static struct {
  Countdown scopes[GC_FULL + 1];
  Countdown collections[GC_COPY_KINDS];
  Countdown copies[GC_MAX_WORKERS][GC_COPY_KINDS];
  bool injecting[GC_COPY_KINDS];
  uint64_t threshold_random;
} schedule;

static Lock scopes_lock = LOCK_OF_RANK(GC_STRESS);

static bool is_due(Countdown *countdown, uint32_t interval) {
  uint64_t seed = gc_config()->stress.seed;
  if (interval == 0)
    return false;
  if (countdown->random == 0)
    countdown->random = gc_random(&(uint64_t){seed}) + (uint64_t)((uint8_t *)countdown - (uint8_t *)&schedule);
  if (countdown->left == 0)
    countdown->left = seed == 0 ? interval : 1 + gc_random(&countdown->random) % (2 * (uint64_t)interval - 1);
  return --countdown->left == 0;
}

void gc_stress_point(GcMutator *mutator) {
  const GcStress *stress = &gc_config()->stress;
  if (!gc_stress_counts_allocations(stress))
    return;
  lock_take(&scopes_lock);
  bool young = is_due(&schedule.scopes[GC_YOUNG], stress->young_interval);
  bool full = is_due(&schedule.scopes[GC_FULL], stress->full_interval);
  lock_release(&scopes_lock);
  if (young || full)
    gc_collect(mutator, full ? GC_FULL : GC_YOUNG, GC_CAUSE_STRESS);
}

static const GcInjection *injection_for(GcCopyKind kind) {
  return kind == GC_PROMOTION ? &gc_config()->stress.promotion_failure : &gc_config()->stress.evacuation_failure;
}

bool gc_stress_begin_young(uint32_t *tenuring_threshold) {
  const GcConfig *config = gc_config();
  if (config->stress.seed != 0) {
    schedule.threshold_random += config->stress.seed;
    *tenuring_threshold =
        (uint32_t)gc_min(gc_random(&schedule.threshold_random) % RANDOM_THRESHOLDS, config->max_tenuring_threshold);
  }
  for (GcCopyKind kind = 0; kind < GC_COPY_KINDS; kind++)
    schedule.injecting[kind] =
        injection_for(kind)->enabled && is_due(&schedule.collections[kind], injection_for(kind)->interval);
  return schedule.injecting[GC_EVACUATION] || schedule.injecting[GC_PROMOTION];
}

bool gc_stress_fails_copy(uint32_t worker, GcCopyKind kind) {
  return schedule.injecting[kind] && is_due(&schedule.copies[worker][kind], injection_for(kind)->count);
}
