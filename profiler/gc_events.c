// A set of the collector's hooks. Each collection becomes the events that HotSpot's serial collector would give, and
// Tenure's own for the causes and classes of its copy failures.
//
// Allocations are sampled by bytes and never by the clock, so that a seeded run stays the same. The interval widens as
// the program allocates: a short run leaves samples, and a long one pays for about a hundred a second.
#include "profiler/gc_events.h"

#include "profiler/failure_sites.h"
#include "profiler/recorder.h"

enum { FIRST_SAMPLE_INTERVAL_BYTES = 64 * 1024, LAST_SAMPLE_INTERVAL_BYTES = 16 * 1024 * 1024 };
enum { SAMPLES_FOR_EACH_DOUBLING = 32 };

static const char *const collector_names[] = {[GC_YOUNG] = "TenureYoung", [GC_FULL] = "TenureFull"};

static void record_heap(const GcCollection *collection, const char *when, uint64_t nanos, const GcUsage *usage) {
  uint64_t start = (uintptr_t)gc_address(gc_heap_range().first);
  RECORD(GCHeapSummary, .start_nanos = nanos, .gc_id = collection->id, .when = when, .used_bytes = usage->used_bytes,
         .space = {.start = start,
                   .committed_end = start + usage->committed_bytes,
                   .committed_bytes = usage->committed_bytes,
                   .reserved_end = start + usage->max_bytes,
                   .reserved_bytes = usage->max_bytes});
}

static RecordedCopyFailed describe_failure(const GcCopyFailure *failure) {
  return (RecordedCopyFailed){failure->count, failure->first_bytes, failure->smallest_bytes, failure->total_bytes};
}

static void record_failure_details(uint32_t gc_id, const char *kind, const GcCopyFailure *failure) {
  for (GcFailureCause cause = 0; cause < GC_FAILURE_CAUSE_COUNT; cause++)
    if (failure->count_by_cause[cause] > 0)
      RECORD(CopyFailureCause, .gc_id = gc_id, .kind = kind, .cause = gc_failure_cause_name(cause),
             .object_count = failure->count_by_cause[cause]);
  ClassDescription room;
  for (const GcFailedType *row = failure->types; row < failure->types + GC_FAILED_TYPES && row->count > 0; row++)
    RECORD(CopyFailureClass, .gc_id = gc_id, .kind = kind, .object_class = recorder_describe_type(row->type, &room),
           .object_count = row->count, .total_bytes = row->total_bytes);
}

// `thread` is the caller, whose allocation started the collection.
static void record_failures(const GcCollection *collection, const RecordedThread *thread) {
  const GcCopyFailure *promotion = &collection->promotion_failure.copies, *evacuation = &collection->evacuation_failure;
  if (gc_copy_failure_has_failed(promotion)) {
    RECORD(PromotionFailed, .gc_id = collection->id, .failed = describe_failure(promotion), .thread = thread);
    record_failure_details(collection->id, "promotion", promotion);
  }
  if (gc_copy_failure_has_failed(evacuation)) {
    RECORD(EvacuationFailed, .gc_id = collection->id, .failed = describe_failure(evacuation));
    record_failure_details(collection->id, "evacuation", evacuation);
  }
}

static void after_collection(GcHooks *, const GcCollection *collection) {
  failure_sites_after_collection(collection);
  if (!recorder_is_running())
    return;
  uint32_t id = collection->id;
  int64_t start = (int64_t)collection->start_nanos, pause = (int64_t)(collection->end_nanos - collection->start_nanos);
  ThreadDescription room;
  const RecordedThread *thread = recorder_describe_thread(&room);

  record_heap(collection, "Before GC", collection->start_nanos, &collection->before);
  RECORD(GarbageCollection, .start_nanos = start, .duration_nanos = pause, .gc_id = id,
         .name = collector_names[collection->scope], .cause = gc_cause_name(collection->cause),
         .pause_sum_nanos = pause, .longest_pause_nanos = pause);
  RECORD(GCPhasePause, .start_nanos = start, .duration_nanos = pause, .event_thread = thread, .gc_id = id,
         .name = "GC Pause");
  if (collection->scope == GC_FULL) {
    RECORD(OldCollection, .start_nanos = start, .duration_nanos = pause, .gc_id = id);
  } else {
    RECORD(YoungCollection, .start_nanos = start, .duration_nanos = pause, .gc_id = id,
           .tenuring_threshold = collection->tenuring_threshold);
    for (uint32_t age = 1; age <= GC_MAX_AGE; age++)
      if (collection->bytes_by_age[age] > 0)
        RECORD(TenuringDistribution, .gc_id = id, .age = age, .size_bytes = collection->bytes_by_age[age]);
    record_failures(collection, thread);
  }
  if (collection->pinned_objects > 0)
    RECORD(PinnedObjects, .gc_id = id, .object_count = collection->pinned_objects);
  record_heap(collection, "After GC", collection->end_nanos, &collection->after);
}

static _Atomic uint64_t sample_count;

static void sampled(GcHooks *self, GcMutator *mutator, GcRef object, uint64_t weight_bytes) {
  size_t interval = self->sample_interval_bytes;
  // A thread's first sample also stands for the threads that ended without one.
  if (weight_bytes == mutator->allocated_bytes && weight_bytes < interval)
    weight_bytes = interval;
  ThreadDescription thread;
  StackDescription stack;
  ClassDescription class;
  RECORD(ObjectAllocationSample, .event_thread = recorder_describe_thread(&thread),
         .stack_trace = recorder_describe_stack(&stack),
         .object_class = recorder_describe_type(gc_type_id(object), &class), .weight_bytes = weight_bytes);
  if (++sample_count % SAMPLES_FOR_EACH_DOUBLING == 0 && interval < LAST_SAMPLE_INTERVAL_BYTES)
    atomic_compare_exchange_strong(&self->sample_interval_bytes, &interval, interval * 2);
}

static GcHooks hooks = {
    .before_collection = failure_sites_before_collection, .after_collection = after_collection, .sampled = sampled};

void gc_events_start(void) {
  static bool added; // They stay, because removing hooks means stopping the world.
  sample_count = 0;
  hooks.sample_interval_bytes = FIRST_SAMPLE_INTERVAL_BYTES;
  if (!added)
    gc_add_hooks(&hooks);
  added = true;
}

void gc_events_stop(void) { hooks.sample_interval_bytes = 0; }

void gc_events_record_configuration(void) {
  RECORD(GCConfiguration, .young_collector = collector_names[GC_YOUNG], .old_collector = collector_names[GC_FULL],
         .parallel_threads = gc_config()->workers, .dynamic_threads = true,
         .pause_target_millis = INT64_MIN); // JFR's "not available".
}

void gc_events_record_statistics(void) {
  GcUsage usage = gc_usage();
  RECORD(HeapStatistics, .allocated_bytes = gc_allocated_bytes(), .used_bytes = usage.used_bytes,
         .max_bytes = usage.max_bytes);
}
