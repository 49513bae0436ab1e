// What the views know of a recording: one pass over the file, summed up as it goes.
//
// All pointers lead into `pool`, so equal classes, methods, stacks and strings have equal pointers. Any of them may be
// NULL, because the file can be anyone's. Times count from the start of the recording.
#pragma once

#include "gc/base/list.h"
#include "jfr/reader.h"
#include "profiler/views/call_tree.h"

typedef enum {
  COLLECTION_YOUNG,
  COLLECTION_FULL,
  COLLECTION_CONCURRENT, // A cycle of G1, ZGC or Shenandoah, during most of which the program runs.
} CollectionKind;

enum { FAILURE_PARTS = 4 };

typedef struct {
  const char *name; // NULL past the last.
  uint64_t amount;
} FailurePart;

// The failures of one kind in one collection.
typedef struct {
  RecordedCopyFailed failed;
  FailurePart causes[FAILURE_PARTS], classes[FAILURE_PARTS]; // Objects; and bytes, of those that failed most.
} FailureRecord;

typedef struct {
  int64_t start_nanos, duration_nanos;
  uint64_t pause_nanos, longest_pause_nanos; // A concurrent cycle has several pauses.
  uint64_t used_before_bytes, used_after_bytes, pinned_objects;
  const char *name, *cause;
  FailureRecord *promotion, *evacuation;
  const ClassUnloadingEvent *unloading;
  uint32_t gc_id;
  CollectionKind kind;
  bool seen; // Its jdk.GarbageCollection event was read. True for all once the model is loaded.
  bool has_before, has_after;
} Collection;

// So many classes unloaded at about that time.
typedef struct {
  int64_t nanos;
  uint64_t classes;
} Unloading;

typedef LIST_OF(Unloading) Unloadings;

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
  Tally classes; // Bytes, by name.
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
  int64_t earlier_nanos;                    // How long the VM had run when the file begins.
  bool begins_late;                         // That is more than a start takes, or collections were missed.
  bool seen[ROW_COUNT], enabled[ROW_COUNT]; // The file has such an event; HotSpot says that it would record one.
  bool never_started; // The JDK failed to boot, or the launcher found no main method or could not compile the source.
  bool program_started_threads; // By itself or through the JDK, as with a pool.

  Collection *collections; // In order of time.
  size_t collection_count;
  uint64_t longest_pause_nanos;
  uint64_t heap_limit_bytes;
  HeapStatisticsEvent first_heap, last_heap;
  Failures promotion, evacuation;
  PinStatisticsEvent pins;
  uint64_t most_pinned_objects; // During one collection.
  uint64_t classes_loaded;
  RecordedUnloaded unloaded; // Totals for the run. HotSpot's recordings tell only `classes`.
  Unloadings unloadings;     // By each class's event, or else by the rises of HotSpot's count.
  int64_t classes_nanos;     // When the classes were last counted.
  CallTree time, allocation; // Samples, and bytes.
  Tally allocation_sites;    // Bytes, by the RecordedStackFrame that `text_site_frame` picks.
  Tally hot_methods;         // Samples, by innermost RecordedMethod.

  LIST_OF(const void *) kept[ROW_COUNT]; // See `model_events`.
} Model;

// Reads the recording at `path`, which must outlive the model. Tells on standard error if the file is incomplete or
// is refused, and returns NULL in the second case.
Model *model_load(const char *path);
void model_free(Model *model); // Takes NULL too.

// Whether the file would have an event of that row if one had occurred, so that having none means that there was none.
bool model_records(const Model *model, EventRow row);

// Events that are not summed up are kept whole, in the file's order: pin imbalances, type profiles, and every event
// of leak_events.def. Of the last two, a file may hold several snapshots.
//
//   size_t count;
//   const OldObjectSampleEvent *const *samples = MODEL_EVENTS(model, OldObjectSample, &count);
const void *const *model_events(const Model *model, EventRow row, size_t *count);
#define MODEL_EVENTS(model, Name, count) ((const Name##Event *const *)model_events(model, ROW_##Name, count))
