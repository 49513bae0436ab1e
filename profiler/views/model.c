// Each event is added to a sum or kept whole as the reader hands it over. What it points to lasts no longer than that,
// so names are copied to the model's pool, which also makes equal ones the same pointer, fit to be a tally's key.
//
// Half a dozen events tell of each collection, close together but in any order. They meet through a small table of
// the collections seen lately.
#include "profiler/views/model.h"

#include "profiler/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RECENT_COLLECTIONS = 1 << 16 };

typedef struct {
  JfrVisitor visitor;
  Model *model;
  Buffer collections;
  uint32_t recent[RECENT_COLLECTIONS]; // By the low bits of the id: 1 + the index of a collection, or 0.
  uint64_t classes_unloaded;           // As HotSpot tells it.
} Loading;

static void keep_greatest(uint64_t *greatest, uint64_t value) {
  if (value > *greatest)
    *greatest = value;
}

static void tally_add(Model *model, Tally *tally, const void *key, uint64_t amount) {
  TallyRow *row = table_get(&tally->by_key, (uintptr_t)key);
  if (!row) {
    row = bump_allocate(&model->pool.arena, sizeof *row);
    *row = (TallyRow){.key = key, .order = tally->count++};
    table_put(&tally->by_key, (uintptr_t)key, row);
  }
  row->amount += amount;
  tally->total += amount;
}

static int compare_rows(const void *a, const void *b) {
  const TallyRow *left = *(TallyRow *const *)a, *right = *(TallyRow *const *)b;
  if (left->amount != right->amount)
    return left->amount > right->amount ? -1 : 1;
  return left->order < right->order ? -1 : 1;
}

static void tally_finish(Model *model, Tally *tally) {
  tally->rows = bump_allocate(&model->pool.arena, tally->count * sizeof *tally->rows);
  for (size_t i = 0; i < tally->by_key.capacity; i++) {
    TallyRow *row = tally->by_key.entries[i].value;
    if (row)
      tally->rows[row->order] = row;
  }
  qsort(tally->rows, tally->count, sizeof *tally->rows, compare_rows);
  table_clear(&tally->by_key);
}

// These two leave out the loader, so that a class that is loaded a thousand times makes one row of a tally.
static const RecordedClass *class_key(Model *model, const RecordedClass *class) {
  if (!class)
    return NULL;
  RecordedClass named = {.name = class->name, .source_file = class->source_file};
  return EVENTS_KEEP(&model->pool, Class, &named);
}

static const RecordedMethod *method_key(Model *model, const RecordedMethod *method) {
  if (!method)
    return NULL;
  RecordedMethod named = {
      .type = class_key(model, method->type), .name = method->name, .descriptor = method->descriptor};
  return EVENTS_KEEP(&model->pool, Method, &named);
}

static Collection *new_collection(Loading *loading, uint32_t gc_id) {
  Collection *collection = buffer_extend(&loading->collections, sizeof *collection);
  *collection = (Collection){.gc_id = gc_id};
  loading->recent[gc_id % RECENT_COLLECTIONS] = loading->collections.size_bytes / sizeof *collection;
  return collection;
}

static Collection *collection_of(Loading *loading, uint32_t gc_id) {
  uint32_t number = loading->recent[gc_id % RECENT_COLLECTIONS];
  Collection *known = number ? (Collection *)loading->collections.bytes + number - 1 : NULL;
  return known && known->gc_id == gc_id ? known : new_collection(loading, gc_id);
}

static void add_collection(Loading *loading, const GarbageCollectionEvent *event) {
  Collection *collection = collection_of(loading, event->gc_id);
  if (collection->seen) // The file joins the recordings of several runs.
    collection = new_collection(loading, event->gc_id);
  collection->seen = true;
  collection->start_nanos = event->start_nanos;
  collection->pause_nanos = event->pause_sum_nanos;
  keep_greatest(&loading->model->longest_pause_nanos, (uint64_t)event->longest_pause_nanos);
}

static bool is(const char *string, const char *expected) { return string && strcmp(string, expected) == 0; }

static void add_heap_summary(Loading *loading, const GCHeapSummaryEvent *event) {
  Collection *collection = collection_of(loading, event->gc_id);
  *(is(event->when, "Before GC") ? &collection->used_before_bytes : &collection->used_after_bytes) = event->used_bytes;
  keep_greatest(&loading->model->heap_limit_bytes, event->space.reserved_bytes);
}

// HotSpot's parallel collectors give an event for each worker, so `flag` says whether the collection was counted.
static void add_failure(Failures *failures, bool *flag, uint32_t gc_id, const RecordedCopyFailed *failed) {
  RecordedCopyFailed *merged = &failures->merged;
  if (failures->collections == 0 || gc_id < failures->first_gc_id) {
    failures->first_gc_id = gc_id;
    merged->first_bytes = failed->first_bytes;
  }
  if (failures->collections == 0 || failed->smallest_bytes < merged->smallest_bytes)
    merged->smallest_bytes = failed->smallest_bytes;
  merged->object_count += failed->object_count;
  merged->total_bytes += failed->total_bytes;
  failures->collections += !*flag;
  *flag = true;
}

static void add_promotion_failure(Loading *loading, const PromotionFailedEvent *event) {
  Model *model = loading->model;
  add_failure(&model->promotion, &collection_of(loading, event->gc_id)->promotion_failed, event->gc_id, &event->failed);
  tally_add(model, &model->promotion.threads, EVENTS_KEEP(&model->pool, Thread, event->thread),
            event->failed.object_count);
}

static void add_evacuation_failure(Loading *loading, const EvacuationFailedEvent *event) {
  add_failure(&loading->model->evacuation, &collection_of(loading, event->gc_id)->evacuation_failed, event->gc_id,
              &event->failed);
}

static Failures *failures_of(Model *model, const char *kind) {
  return is(kind, "promotion") ? &model->promotion : &model->evacuation;
}

static void add_failure_cause(Model *model, const CopyFailureCauseEvent *event) {
  tally_add(model, &failures_of(model, event->kind)->causes, jfr_pool_keep_string(&model->pool, event->cause),
            event->object_count);
}

static void add_failure_class(Model *model, const CopyFailureClassEvent *event) {
  tally_add(model, &failures_of(model, event->kind)->classes, class_key(model, event->object_class),
            event->total_bytes);
}

static void add_heap_statistics(Model *model, const HeapStatisticsEvent *event) {
  keep_greatest(&model->allocated_bytes, event->allocated_bytes);
  keep_greatest(&model->heap_limit_bytes, event->max_bytes);
}

static void add_pin_statistics(Model *model, const PinStatisticsEvent *event) {
  keep_greatest(&model->pins.taken, event->taken);
  keep_greatest(&model->pins.released, event->released);
}

static void add_class_statistics(Loading *loading, const ClassLoadingStatisticsEvent *event) {
  keep_greatest(&loading->model->classes_loaded, event->loaded);
  keep_greatest(&loading->classes_unloaded, event->unloaded);
}

static void add_unloading(Model *model, const ClassUnloadingEvent *event) {
  keep_greatest(&model->unloaded.loaders, event->total.loaders);
  keep_greatest(&model->unloaded.classes, event->total.classes);
  keep_greatest(&model->unloaded.hidden_classes, event->total.hidden_classes);
}

static void add_site(Model *model, Tally *sites, const RecordedStackTrace *stack, uint64_t weight_bytes) {
  const RecordedStackFrame *frame = text_site_frame(stack);
  RecordedStackFrame line = {.method = frame ? method_key(model, frame->method) : NULL,
                             .line = frame ? frame->line : 0};
  tally_add(model, sites, EVENTS_KEEP(&model->pool, StackFrame, &line), weight_bytes);
}

static void add_allocation(Model *model, const ObjectAllocationSampleEvent *event) {
  add_site(model, &model->allocation_sites, event->stack_trace, event->weight_bytes);
}

static void add_failure_site(Model *model, const PromotionFailureSiteEvent *event) {
  add_site(model, &model->promotion.sites, event->stack_trace, event->weight_bytes);
}

static void add_execution(Model *model, const ExecutionSampleEvent *event) {
  const RecordedStackTrace *trace = event->stack_trace;
  const RecordedMethod *method = trace && trace->frames.count > 0 ? trace->frames.items[0].method : NULL;
  tally_add(model, &model->hot_methods, method_key(model, method), 1);
}

// Both of the JDK's launchers call System.exit when they give up, and at no other time.
static bool is_before_program(const ShutdownEvent *event) {
  const RecordedStackTrace *trace = event->stack_trace;
  for (size_t i = 1; trace && i < trace->frames.count; i++) {
    if (is(text_method(trace->frames.items[i - 1].method).chars, "java.lang.System.exit")) {
      Text caller = text_method(trace->frames.items[i].method);
      return is(caller.chars, "sun.launcher.LauncherHelper.abort") ||
             is(caller.chars, "com.sun.tools.javac.launcher.Main.main") ||
             is(caller.chars, "com.sun.tools.javac.launcher.SourceLauncher.main");
    }
  }
  return is(event->reason, SHUTDOWN_FAILED_START);
}

static void add_thread(Model *model, const ThreadStartEvent *event) {
  const RecordedStackFrame *frame = text_site_frame(event->stack_trace);
  model->program_started_threads |= frame && frame->method && !text_is_library_class(frame->method->type);
}

static void keep_whole(Model *model, EventRow row, const void *event) {
  const void *kept = jfr_pool_keep(&model->pool, &events_schema()->types[row], event);
  buffer_append(&model->kept[row], &kept, sizeof kept);
}

static void visit(JfrVisitor *self, const JfrType *type, const void *event) {
  Loading *loading = (Loading *)self;
  Model *model = loading->model;
  model->from_tenure |= strncmp(type->name, "tenure.", strlen("tenure.")) == 0;
  EventRow row = (EventRow)(type - events_schema()->types);
  switch (row) {
  case ROW_GarbageCollection: add_collection(loading, event); break;
  case ROW_OldCollection: collection_of(loading, ((const OldCollectionEvent *)event)->gc_id)->old = true; break;
  case ROW_GCHeapSummary: add_heap_summary(loading, event); break;
  case ROW_PromotionFailed: add_promotion_failure(loading, event); break;
  case ROW_EvacuationFailed: add_evacuation_failure(loading, event); break;
  case ROW_CopyFailureCause: add_failure_cause(model, event); break;
  case ROW_CopyFailureClass: add_failure_class(model, event); break;
  case ROW_PromotionFailureSite: add_failure_site(model, event); break;
  case ROW_OldGenerationFull:
    keep_greatest(&model->promotion.young_bytes, ((const OldGenerationFullEvent *)event)->young_bytes);
    break;
  case ROW_HeapStatistics: add_heap_statistics(model, event); break;
  case ROW_PinnedObjects:
    keep_greatest(&model->most_pinned_objects, ((const PinnedObjectsEvent *)event)->object_count);
    break;
  case ROW_PinStatistics: add_pin_statistics(model, event); break;
  case ROW_ClassLoadingStatistics: add_class_statistics(loading, event); break;
  case ROW_ClassUnloading: add_unloading(model, event); break;
  case ROW_ObjectAllocationSample: add_allocation(model, event); break;
  case ROW_ExecutionSample: add_execution(model, event); break;
  case ROW_Shutdown: model->never_started = is_before_program(event); break;
  case ROW_ThreadStart: add_thread(model, event); break;
  case ROW_JVMInformation: model->jvm = jfr_pool_keep(&model->pool, type, event); break;
  default:
    if (row == ROW_PinImbalance || row >= ROW_TypeProfile) // The table ends with type profiles and leaks.
      keep_whole(model, row, event);
  }
}

static int compare_collections(const void *a, const void *b) {
  const Collection *left = a, *right = b;
  if (left->start_nanos != right->start_nanos)
    return left->start_nanos < right->start_nanos ? -1 : 1;
  return (left->gc_id > right->gc_id) - (left->gc_id < right->gc_id);
}

static void finish(Loading *loading) {
  Model *model = loading->model;
  buffer_extend(&loading->collections, 0); // So that even an empty list is not NULL.
  model->collections = (Collection *)loading->collections.bytes;
  for (size_t i = 0; i < loading->collections.size_bytes / sizeof(Collection); i++)
    if (model->collections[i].seen)
      model->collections[model->collection_count++] = model->collections[i];
  qsort(model->collections, model->collection_count, sizeof(Collection), compare_collections);
  if (!model->from_tenure)
    model->unloaded.classes = loading->classes_unloaded;
  Tally *tallies[] = {&model->promotion.threads,  &model->promotion.causes,  &model->promotion.classes,
                      &model->evacuation.threads, &model->evacuation.causes, &model->evacuation.classes,
                      &model->allocation_sites,   &model->hot_methods,       &model->promotion.sites};
  for (size_t i = 0; i < sizeof tallies / sizeof *tallies; i++)
    tally_finish(model, tallies[i]);
}

Model *model_load(const char *path) {
  Model *model = memory_allocate(1, sizeof *model);
  Loading *loading = memory_allocate(1, sizeof *loading);
  loading->visitor.visit = visit;
  loading->model = model;
  model->path = path;
  model->file = jfr_read_file(path, events_schema(), &loading->visitor);
  finish(loading);
  free(loading);

  JfrReadStatus status = model->file.status;
  if (status != JFR_READ_COMPLETE)
    fprintf(stderr, "tenure: %s: %s%s\n", text_safe(path).chars, model->file.problem,
            status == JFR_READ_PARTIAL ? "; showing what could be read" : "");
  if (status != JFR_READ_REFUSED)
    return model;
  model_free(model);
  return NULL;
}

void model_free(Model *model) {
  if (!model)
    return;
  for (size_t row = 0; row < ROW_COUNT; row++)
    buffer_free(&model->kept[row]);
  jfr_pool_clear(&model->pool);
  free(model->collections);
  free(model);
}

const void *const *model_events(const Model *model, EventRow row, size_t *count) {
  *count = model->kept[row].size_bytes / sizeof(const void *);
  static const void *const none[1]; // Not NULL, so that callers may add the count to it.
  return *count ? (const void *const *)model->kept[row].bytes : none;
}
