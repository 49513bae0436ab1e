// What the views know of a recording: one pass over the file, summed up as it goes.
//
// All pointers lead into `pool`, so equal classes, methods, stacks and strings have equal pointers. Any of them may be
// NULL, because the file can be anyone's. Times count from the start of the recording.
#pragma once

#include "jfr/reader.h"
#include "profiler/events.h"

typedef struct {
  int64_t start_nanos, pause_nanos;
  uint64_t used_before_bytes, used_after_bytes;
  uint32_t gc_id;
  bool seen; // Its jdk.GarbageCollection event was read. True for all once the model is loaded.
  bool old, promotion_failed, evacuation_failed;
} Collection;

// A sum for each distinct pointer. Once the model is loaded the rows are in falling order of `amount`.
typedef struct {
  const void *key;
  uint64_t amount;
  size_t order; // In which the keys first came, which settles ties.
} TallyRow;

typedef struct {
  TallyRow **rows;
  size_t count;
  uint64_t total;
  Table by_key;
} Tally;

// All failures of one kind.
typedef struct {
  uint64_t collections;
  RecordedCopyFailed merged; // `first_bytes` is that of the first collection.
  uint32_t first_gc_id;
  Tally threads; // Objects, by RecordedThread. Promotion failures only.
  Tally causes;  // Objects, by string.
  Tally classes; // Bytes, by RecordedClass.
  // Of the promotion failures for which the old generation had no room, in Tenure's recordings.
  Tally sites;          // Estimated bytes, as in `allocation_sites`.
  uint64_t young_bytes; // The largest young generation that met one, or 0.
} Failures;

typedef struct {
  const char *path;
  JfrReadResult file;
  JfrPool pool;
  const JVMInformationEvent *jvm; // NULL if the recording does not say.
  bool from_tenure;
  bool never_started; // The JDK failed to boot, or the launcher found no main method or could not compile the source.
  bool program_started_threads; // By itself or through the JDK, as with a pool.

  Collection *collections; // In order of time.
  size_t collection_count;
  uint64_t longest_pause_nanos;
  uint64_t heap_limit_bytes;
  uint64_t allocated_bytes; // In the whole run. 0 in HotSpot's recordings.
  Failures promotion, evacuation;
  PinStatisticsEvent pins;
  uint64_t most_pinned_objects; // During one collection.
  uint64_t classes_loaded;
  RecordedUnloaded unloaded; // Totals for the run. HotSpot's recordings tell only `classes`.
  Tally allocation_sites;    // Bytes, by the RecordedStackFrame that `text_site_frame` picks.
  Tally hot_methods;         // Samples, by innermost RecordedMethod.

  Buffer kept[ROW_COUNT]; // See `model_events`.
} Model;

// Reads the recording at `path`, which must outlive the model. Tells on standard error if the file is incomplete or
// is refused, and returns NULL in the second case.
Model *model_load(const char *path);
void model_free(Model *model); // Takes NULL too.

// Events that are not summed up are kept whole, in the file's order: pin imbalances, type profiles, and every event
// of leak_events.def. Of the last two, a file may hold several snapshots.
//
//   size_t count;
//   const OldObjectSampleEvent *const *samples = MODEL_EVENTS(model, OldObjectSample, &count);
const void *const *model_events(const Model *model, EventRow row, size_t *count);
#define MODEL_EVENTS(model, Name, count) ((const Name##Event *const *)model_events(model, ROW_##Name, count))
