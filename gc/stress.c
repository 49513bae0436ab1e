// Every schedule is a countdown of events: allocations, collections or copies. Without a seed it restarts from its
// interval; with one, from a random number with that mean. Each countdown has its own random sequence. A seeded
// collection draws its own afresh, from its place in the run, so that leaving out others does not change it.
//
// A countdown may never end in a program that copies little. So an injection with no count of its own *owes* a failure
// from each of its collections on: the tenuring threshold makes copies of that kind, and the first of them fails.
#include "gc/stress.h"

#include "gc/base/lock.h"
#include "gc/workers.h"

enum { RANDOM_THRESHOLDS = 4, DEFAULT_FAILURE_COUNT = 100, DEFAULT_FAILURE_INTERVAL = 5 };

typedef struct {
  uint64_t left; // 0 before the first event.
  uint64_t random;
} Countdown;

typedef struct {
  Countdown collections, copies[GC_MAX_WORKERS];
  bool injecting;
  atomic_bool owed, has_failed;
} Injector;

static struct {
  Countdown scopes[GC_FULL + 1];
  Injector injectors[GC_COPY_KINDS];
  uint64_t forced_count, young_since_forced; // The first counts those that were due, allowed or not.
  _Atomic uint64_t failure_count;
  GcStressFilter *filter;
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

void gc_stress_set_filter(GcStressFilter *filter) { schedule.filter = filter; }

static bool is_allowed(GcStressStep step, uint64_t number) {
  return schedule.filter == NULL || schedule.filter(step, number);
}

void gc_stress_point(GcMutator *mutator) {
  const GcStress *stress = &gc_config()->stress;
  if (!gc_stress_counts_allocations(stress))
    return;
  lock_take(&scopes_lock);
  bool young = is_due(&schedule.scopes[GC_YOUNG], stress->young_interval);
  bool full = is_due(&schedule.scopes[GC_FULL], stress->full_interval);
  uint64_t number = schedule.forced_count += young || full;
  if (young || full)
    schedule.young_since_forced = 0;
  lock_release(&scopes_lock);
  if ((young || full) && is_allowed(GC_FORCED_COLLECTION, number))
    gc_collect(mutator, full ? GC_FULL : GC_YOUNG, GC_CAUSE_STRESS);
}

static const GcInjection *injection_for(GcCopyKind kind) {
  return kind == GC_PROMOTION ? &gc_config()->stress.promotion_failure : &gc_config()->stress.evacuation_failure;
}

static bool insists(GcCopyKind kind) { return injection_for(kind)->enabled && injection_for(kind)->count == 0; }

static bool owes_first_failure(GcCopyKind kind) { return insists(kind) && !schedule.injectors[kind].has_failed; }

uint32_t gc_stress_first_failures_owed(void) {
  return owes_first_failure(GC_EVACUATION) + owes_first_failure(GC_PROMOTION);
}

// `random` is NULL if there is no seed.
static void begin_injector(GcCopyKind kind, uint64_t *random) {
  Injector *injector = &schedule.injectors[kind];
  uint32_t interval = injection_for(kind)->interval != 0 ? injection_for(kind)->interval : DEFAULT_FAILURE_INTERVAL;
  bool due = random != NULL ? gc_random(random) % interval == 0 : is_due(&injector->collections, interval);
  for (uint32_t i = 0; random != NULL && i < gc_config()->workers; i++)
    injector->copies[i] = (Countdown){.random = gc_random(random)};
  if (owes_first_failure(kind) || (due && insists(kind)))
    injector->owed = true;
  injector->injecting = injector->owed || (due && injection_for(kind)->enabled);
}

bool gc_stress_begin_young(uint32_t *tenuring_threshold) {
  const GcConfig *config = gc_config();
  const Injector *evacuation = &schedule.injectors[GC_EVACUATION], *promotion = &schedule.injectors[GC_PROMOTION];
  uint64_t random = gc_random(&(uint64_t){config->stress.seed}) ^ gc_random(&(uint64_t){schedule.forced_count});
  random += schedule.young_since_forced++;
  if (config->stress.seed != 0)
    *tenuring_threshold = (uint32_t)gc_min(gc_random(&random) % RANDOM_THRESHOLDS, config->max_tenuring_threshold);
  // When both kinds are owed they take turns.
  bool promotion_has_waited = promotion->owed && evacuation->has_failed;
  for (GcCopyKind kind = 0; kind < GC_COPY_KINDS; kind++)
    begin_injector(kind, config->stress.seed != 0 ? &random : NULL);
  if (evacuation->owed && !promotion_has_waited)
    *tenuring_threshold = (uint32_t)gc_max(*tenuring_threshold, 1);
  else if (promotion->owed)
    *tenuring_threshold = 0;
  return evacuation->injecting || promotion->injecting;
}

bool gc_stress_fails_copy(uint32_t worker, GcCopyKind kind) {
  Injector *injector = &schedule.injectors[kind];
  uint32_t count = insists(kind) ? DEFAULT_FAILURE_COUNT : injection_for(kind)->count;
  if (!injector->injecting || !(is_due(&injector->copies[worker], count) || injector->owed))
    return false;
  injector->owed = false;
  injector->has_failed = true;
  return is_allowed(GC_INJECTED_FAILURE, ++schedule.failure_count);
}
