// Only the leak finder's samples know where they were allocated, so they stand for the rest. One has failed if the
// collection left it young, at its address and with its age: a copy changes the first or the second, and a large
// object that survives grows older where it is.
#include "profiler/failure_sites.h"

#include "profiler/leaks/sampler.h"
#include "profiler/recorder.h"

static Table movable; // The young samples that are not pinned, by `place_and_age`.

static uint64_t place_and_age(GcRef object) {
  return (uint64_t)object * (GC_MAX_AGE + 1) + gc_mark_age(gc_mark(object));
}

static bool is_young(GcRef object) { return object != GC_NULL && gc_is_young(object); }

void failure_sites_before_collection(GcHooks *, const GcCollection *collection) {
  const GcUsage *usage = &collection->before;
  bool has_ample_room = usage->used_bytes + usage->young_capacity_bytes < usage->max_bytes / 2;
  if (collection->scope != GC_YOUNG || has_ample_room || !sampler_is_running())
    return;
  Samples samples = sampler_samples();
  for (const Sample *sample = samples.items; sample < samples.items + samples.count; sample++)
    if (is_young(sample->object) && gc_pin_count(sample->object) == 0)
      table_add(&movable, place_and_age(sample->object), 1);
}

static void record_sites(uint32_t gc_id) {
  Table bytes_by_stack = {0};
  Samples samples = sampler_samples();
  for (const Sample *sample = samples.items; sample < samples.items + samples.count; sample++)
    if (sample->stack && is_young(sample->object) && table_sum(&movable, place_and_age(sample->object)) != 0)
      table_add(&bytes_by_stack, (uintptr_t)sample->stack, sample->weight_bytes);
  for (size_t i = 0; i < bytes_by_stack.capacity; i++)
    if (bytes_by_stack.entries[i].value)
      RECORD(PromotionFailureSite, .stack_trace = (const RecordedStackTrace *)bytes_by_stack.entries[i].key,
             .gc_id = gc_id, .weight_bytes = (uintptr_t)bytes_by_stack.entries[i].value);
  table_clear(&bytes_by_stack);
}

void failure_sites_after_collection(const GcCollection *collection) {
  if (collection->promotion_failure.copies.count_by_cause[GC_FAILURE_OLD_FULL] != 0) {
    RECORD(OldGenerationFull, .gc_id = collection->id, .young_bytes = collection->before.young_capacity_bytes);
    if (movable.capacity != 0)
      record_sites(collection->id);
  }
  table_clear(&movable);
}
