// What surrounds every collection: the hooks, the verifier, the figures, and resizing the heap afterwards.
#include "gc/collect.h"

#include "gc/allocate.h"
#include "gc/base/lock.h"
#include "gc/compact.h"
#include "gc/eden.h"
#include "gc/mark.h"
#include "gc/pin_counter.h"
#include "gc/policy.h"
#include "gc/roots.h"
#include "gc/safepoint.h"
#include "gc/stress.h"
#include "gc/workers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum { TRIM_SLACK_BLOCKS = 2 * GC_MB / GC_BLOCK_BYTES }; // Less would soon be asked for again.

// Native threads may read these, and the policy, while a collection runs.
static struct {
  Lock lock;
  GcStatistics statistics;
} totals = {.lock = LOCK_OF_RANK(GC_TOTALS)};

uint64_t gc_now_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

const char *gc_cause_name(GcCause cause) {
  static const char *const names[] = {
      [GC_CAUSE_ALLOCATION] = "Allocation Failure",
      [GC_CAUSE_PROMOTION_FAILURE] = "Promotion Failure",
      [GC_CAUSE_LAST_RESORT] = "Last ditch collection",
      [GC_CAUSE_EXTERNAL_MEMORY] = "Metadata GC Threshold",
      [GC_CAUSE_PERIODIC] = "Periodic Collection",
      [GC_CAUSE_IDLE] = "Idle Collection",
      [GC_CAUSE_EXPLICIT] = "System.gc()",
      [GC_CAUSE_INSPECTION] = "Heap Inspection Initiated GC",
      [GC_CAUSE_STRESS] = "Stress",
  };
  return names[cause];
}

GcUsage gc_usage(void) {
  GcUsage usage = {.eden_bytes = gc_used_bytes.eden,
                   .survivor_bytes = gc_used_bytes.survivor,
                   .old_bytes = gc_used_bytes.old,
                   .max_bytes = gc_policy.max_blocks * GC_BLOCK_BYTES};
  lock_take(&totals.lock);
  size_t young_blocks = gc_policy.young_blocks;
  size_t old_blocks = gc_policy.old_limit_blocks;
  lock_release(&totals.lock);
  size_t young_bytes = usage.eden_bytes + usage.survivor_bytes;
  usage.used_bytes = young_bytes + usage.old_bytes;
  usage.young_capacity_bytes =
      gc_clamp(young_blocks * GC_BLOCK_BYTES, young_bytes, gc_less(usage.max_bytes, usage.old_bytes));
  usage.old_capacity_bytes =
      gc_clamp(old_blocks * GC_BLOCK_BYTES, usage.old_bytes, usage.max_bytes - usage.young_capacity_bytes);
  usage.committed_bytes = usage.young_capacity_bytes + usage.old_capacity_bytes;
  return usage;
}

GcStatistics gc_statistics(void) {
  size_t used_bytes = gc_usage().used_bytes;
  lock_take(&totals.lock);
  GcStatistics statistics = totals.statistics;
  lock_release(&totals.lock);
  statistics.allocated_bytes = gc_allocated_bytes();
  statistics.peak_used_bytes = gc_max(statistics.peak_used_bytes, used_bytes);
  return statistics;
}

static void add_to_totals(const GcCollection *collection) {
  GcStatistics *statistics = &totals.statistics;
  uint64_t pause_nanos = collection->end_nanos - collection->start_nanos;
  statistics->collections[collection->scope]++;
  statistics->pause_nanos[collection->scope] += pause_nanos;
  statistics->longest_pause_nanos = gc_max(statistics->longest_pause_nanos, pause_nanos);
  statistics->promotion_failures += collection->promotion_failure.copies.count;
  statistics->evacuation_failures += collection->evacuation_failure.count;
  statistics->peak_used_bytes = gc_max(statistics->peak_used_bytes, collection->before.used_bytes);
  if (collection->scope == GC_FULL)
    statistics->last_full_end_nanos = collection->end_nanos;
}

static GcVerdict verify(const char *when, const GcCollection *collection) {
  GcVerdict verdict = gc_verify();
  if (!verdict.sound)
    gc_fatal("heap verification failed %s GC(%" PRIu64 "): %s", when, collection->id, verdict.damage);
  return verdict;
}

static void verify_same_graph(const GcVerdict *before, const GcCollection *collection) {
  GcVerdict after = verify("after", collection);
  if (after.fingerprint != before->fingerprint)
    gc_fatal("heap verification failed after GC(%" PRIu64 "): the graph changed (%" PRIu64 " objects before, %" PRIu64
             " after)",
             collection->id, before->object_count, after.object_count);
}

static void collect_young(GcCollection *collection, GcSurvival *survival) {
  collection->wholesale = gc_cards_suspended;
  if (collection->wholesale) {
    gc_young_promote_wholesale();
    collection->promoted_bytes = collection->before.eden_bytes + collection->before.survivor_bytes;
    gc_used_bytes.survivor = 0;
  } else {
    gc_used_bytes.survivor = gc_young_collect(gc_policy.survival, collection, survival);
  }
  gc_used_bytes.eden = 0;
  gc_used_bytes.old += collection->promoted_bytes;
}

static void collect_full(GcCollection *collection, GcSurvival *survival, GcStack *dead_types) {
  bool last_resort = collection->cause == GC_CAUSE_LAST_RESORT;
  gc_young_close_spaces();
  collection->pending_references = gc_mark_heap(last_resort || gc_config()->brief_soft_references);
  GC_FOR_EACH_RUN(run, GC_BLOCK_YOUNG) { survival->bytes_by_age[0] += gc_marked_words(run) * GC_ALIGNMENT_BYTES; }
  size_t live_bytes = gc_marked_words(gc_blocks_in_use()) * GC_ALIGNMENT_BYTES;
  gc_compact(live_bytes, last_resort ? 0 : gc_policy_dead_wood_bytes(live_bytes), dead_types);
  gc_used_bytes.eden = gc_used_bytes.survivor = 0;
  gc_used_bytes.old = live_bytes;
}

static void report_dead_types(GcStack *dead_types) {
  size_t count = gc_stack_count(dead_types);
  GcTypeId *ids = memory_allocate(count + 1, sizeof *ids);
  for (size_t i = 0; i < count; i++)
    ids[i] = (GcTypeId)dead_types->base[i];
  GC_FOR_EACH_HOOK(hooks, types_died) { hooks->types_died(hooks, ids, count); }
  free(ids);
  gc_stack_free(dead_types);
}

static void resize(GcCollection *collection, const GcSurvival *survival) {
  collection->after = gc_usage();
  collection->end_nanos = gc_now_nanos();
  lock_take(&totals.lock);
  if (collection->scope == GC_FULL)
    gc_policy_after_full(collection, survival);
  else
    gc_policy_after_young(collection, survival);
  lock_release(&totals.lock);
  gc_cards_suspended = gc_policy_wants_wholesale();
  size_t keep_blocks = gc_policy_resident_blocks(collection);
  if (gc_blocks_resident() > keep_blocks + keep_blocks / 8 + TRIM_SLACK_BLOCKS)
    gc_blocks_trim(keep_blocks);
  collection->after = gc_usage();
}

static GcCollection collect(const GcMutator *self, GcScope scope, GcCause cause) {
  const GcStress *stress = &gc_config()->stress;
  GcCollection collection = {.id = totals.statistics.collections[GC_YOUNG] + totals.statistics.collections[GC_FULL],
                             .scope = scope,
                             .cause = cause,
                             .start_nanos = gc_now_nanos()};
  gc_retire_buffers();
  GcSurvival survival = {.new_large_bytes = gc_eden_close(scope == GC_FULL)};
  collection.before = gc_usage();
  collection.allocated_bytes = gc_allocated_bytes();
  GC_FOR_EACH_HOOK(hooks, before_collection) { hooks->before_collection(hooks, &collection); }
  collection.pinned_objects = gc_pins_sweep(); // A hook may have pinned more.
  GcVerdict before;
  if (stress->verify_before || stress->verify_after)
    before = verify("before", &collection);

  GcStack dead_types = {0};
  if (scope == GC_FULL)
    collect_full(&collection, &survival, &dead_types);
  else
    collect_young(&collection, &survival);
  if (stress->verify_after)
    verify_same_graph(&before, &collection);
  if (scope == GC_FULL)
    report_dead_types(&dead_types);
  if (self != NULL && gc_copy_failure_has_failed(&collection.promotion_failure.copies))
    collection.promotion_failure.thread_id = self->id;
  for (GcMutator *mutator = gc_mutators_first(); mutator != NULL; mutator = mutator->next)
    atomic_store_explicit(&mutator->has_run, false, memory_order_relaxed);
  collection.workers = gc_workers_take_peak();
  resize(&collection, &survival);

  collection.end_nanos = gc_now_nanos();
  lock_take(&totals.lock);
  add_to_totals(&collection);
  lock_release(&totals.lock);
  GC_FOR_EACH_HOOK(hooks, after_collection) { hooks->after_collection(hooks, &collection); }
  return collection;
}

GcScope gc_collect_stopped(const GcMutator *self, GcScope scope, GcCause cause) {
  for (uint32_t owed = gc_stress_first_failures_owed(); owed > (scope == GC_YOUNG); owed--)
    collect(self, GC_YOUNG, GC_CAUSE_STRESS);
  size_t used_blocks = gc_blocks_count(GC_BLOCK_OLD) + gc_blocks_count(GC_BLOCK_YOUNG);
  if (gc_cards_suspended && used_blocks > gc_policy.survival.old_blocks)
    scope = GC_FULL; // There is no room to promote everything, and no record of what to keep.
  GcCollection collection = collect(self, scope, cause);
  if (scope == GC_FULL)
    return GC_FULL;
  if (collection.promotion_failure.copies.count_by_cause[GC_FAILURE_OLD_FULL] != 0)
    return collect(self, GC_FULL, GC_CAUSE_PROMOTION_FAILURE).scope;
  return gc_eden_has_room() ? GC_YOUNG : collect(self, GC_FULL, GC_CAUSE_ALLOCATION).scope;
}

void gc_collect(GcMutator *self, GcScope scope, GcCause cause) {
  gc_stop_world(self);
  gc_collect_stopped(self, scope, cause);
  gc_resume_world();
}

static bool is_idle(void) {
  lock_take(&totals.lock);
  bool idle = gc_policy_is_idle();
  lock_release(&totals.lock);
  return idle;
}

void gc_collect_if_idle(GcMutator *self) {
  if (is_idle())
    gc_collect(self, GC_FULL, GC_CAUSE_IDLE);
}
