// Each event is added to a sum or kept whole as the reader hands it over. What it points to lasts no longer than that,
// so names are copied to the model's pool, which also makes equal ones the same pointer, fit to be a tally's key.
//
// Half a dozen events tell of each collection, close together but in any order. They meet through a small table of
// the collections seen lately.
#include "profiler/views/model.h"

#include "jfr/decoder.h"
#include "profiler/text.h"
#include "profiler/views/recording_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { RECENT_COLLECTIONS = 1 << 16, SAME_UNLOADING_NANOS = 10000000, START_NANOS = 1000000000 };

typedef struct {
  JfrVisitor visitor;
  Model *model;
  Buffer collections;
  uint32_t recent[RECENT_COLLECTIONS]; // By the low bits of the id: 1 + the index of a collection, or 0.
  uint64_t classes_unloaded;           // As HotSpot tells it.
  Unloadings rises;                    // Of that count.
} Loading;

static void keep_greatest(uint64_t *greatest, uint64_t value) { *greatest = MAX(*greatest, value); }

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

// Leaves out the loader, so that a class that is loaded a thousand times makes one row of a tally.
static const RecordedMethod *method_key(Model *model, const RecordedMethod *method) {
  if (!method)
    return NULL;
  const RecordedClass *class = method->type;
  RecordedMethod named = {.name = method->name, .descriptor = method->descriptor};
  named.type = class ? &(RecordedClass){.name = class->name, .source_file = class->source_file} : NULL;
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

static bool is(const char *string, const char *expected) { return string && strcmp(string, expected) == 0; }
static bool begins(const char *string, const char *start) {
  return string && strncmp(string, start, strlen(start)) == 0;
}

static void add_collection(Loading *loading, const GarbageCollectionEvent *event) {
  Collection *collection = collection_of(loading, event->gc_id);
  if (collection->seen) // The file joins the recordings of several runs.
    collection = new_collection(loading, event->gc_id);
  collection->seen = true;
  collection->name = jfr_pool_keep_string(&loading->model->pool, event->name);
  collection->cause = jfr_pool_keep_string(&loading->model->pool, event->cause);
  collection->start_nanos = event->start_nanos;
  collection->duration_nanos = event->duration_nanos;
  collection->pause_nanos = event->pause_sum_nanos;
  collection->longest_pause_nanos = event->longest_pause_nanos;
  keep_greatest(&loading->model->longest_pause_nanos, (uint64_t)event->longest_pause_nanos);
}

// Shenandoah gives every cycle one name, also those that fall back on stopping the program for the whole heap.
static void add_pause(Loading *loading, const GCPhasePauseEvent *event) {
  if (begins(event->name, "Pause Full"))
    collection_of(loading, event->gc_id)->kind = COLLECTION_FULL;
}

// The name prevails over jdk.OldGarbageCollection, which may be switched off, and which G1 gives its cycles too.
static CollectionKind kind_of(const Collection *collection) {
  const char *name = collection->name;
  if (is(name, "G1Old") || is(name, "Z") || begins(name, "ZGC") ||
      (is(name, "Shenandoah") && collection->kind != COLLECTION_FULL))
    return COLLECTION_CONCURRENT;
  return is(name, "G1Full") || is(name, "SerialOld") || is(name, "ParallelOld") ? COLLECTION_FULL : collection->kind;
}

// A cycle of ZGC has a pair for each generation.
static void add_heap_summary(Loading *loading, const GCHeapSummaryEvent *event) {
  Collection *collection = collection_of(loading, event->gc_id);
  bool is_before = is(event->when, "Before GC");
  if (!is_before || !collection->has_before)
    *(is_before ? &collection->used_before_bytes : &collection->used_after_bytes) = event->used_bytes;
  *(is_before ? &collection->has_before : &collection->has_after) = true;
  keep_greatest(&loading->model->heap_limit_bytes, event->space.reserved_bytes);
}

static Failures *failures_of(Model *model, const char *kind) {
  return is(kind, "promotion") ? &model->promotion : &model->evacuation;
}

static FailureRecord *failure_record(Loading *loading, Failures *failures, uint32_t gc_id) {
  Collection *collection = collection_of(loading, gc_id);
  FailureRecord **record = failures == &loading->model->promotion ? &collection->promotion : &collection->evacuation;
  if (!*record) {
    *record = bump_allocate(&loading->model->pool.arena, sizeof **record);
    failures->collections++;
  }
  return *record;
}

static void merge_failed(RecordedCopyFailed *merged, const RecordedCopyFailed *failed) {
  if (merged->object_count == 0)
    *merged = (RecordedCopyFailed){.first_bytes = failed->first_bytes, .smallest_bytes = failed->smallest_bytes};
  merged->smallest_bytes = MIN(merged->smallest_bytes, failed->smallest_bytes);
  merged->object_count += failed->object_count;
  merged->total_bytes += failed->total_bytes;
}

// HotSpot's parallel collectors give an event for each worker.
static void add_failure(Loading *loading, Failures *failures, uint32_t gc_id, const RecordedCopyFailed *failed) {
  if (failures->merged.object_count == 0 || gc_id < failures->first_gc_id) {
    failures->first_gc_id = gc_id;
    failures->merged.first_bytes = failed->first_bytes;
  }
  merge_failed(&failures->merged, failed);
  merge_failed(&failure_record(loading, failures, gc_id)->failed, failed);
}

static void add_promotion_failure(Loading *loading, const PromotionFailedEvent *event) {
  Model *model = loading->model;
  add_failure(loading, &model->promotion, event->gc_id, &event->failed);
  tally_add(model, &model->promotion.threads, EVENTS_KEEP(&model->pool, Thread, event->thread),
            event->failed.object_count);
}

static void add_evacuation_failure(Loading *loading, const EvacuationFailedEvent *event) {
  add_failure(loading, &loading->model->evacuation, event->gc_id, &event->failed);
}

// Adds to the run's tally, and to a collection's `parts`, which keep the largest in falling order.
static void add_part(Model *model, Tally *tally, FailurePart *parts, const char *name, uint64_t amount) {
  FailurePart part = {jfr_pool_keep_string(&model->pool, name), amount};
  tally_add(model, tally, part.name, amount);
  for (size_t i = 0; i < FAILURE_PARTS; i++) {
    FailurePart other = parts[i];
    if (other.amount < part.amount)
      parts[i] = part, part = other;
  }
}

static void add_failure_cause(Loading *loading, const CopyFailureCauseEvent *event) {
  Failures *failures = failures_of(loading->model, event->kind);
  FailureRecord *record = failure_record(loading, failures, event->gc_id);
  add_part(loading->model, &failures->causes, record->causes, event->cause, event->object_count);
}

static void add_failure_class(Loading *loading, const CopyFailureClassEvent *event) {
  Failures *failures = failures_of(loading->model, event->kind);
  FailureRecord *record = failure_record(loading, failures, event->gc_id);
  Text name = text_class(event->object_class);
  add_part(loading->model, &failures->classes, record->classes, name.chars, event->total_bytes);
}

static void add_heap_statistics(Model *model, const HeapStatisticsEvent *event) {
  if (!model->seen[ROW_HeapStatistics] || event->allocated_bytes < model->first_heap.allocated_bytes)
    model->first_heap = *event;
  if (event->allocated_bytes >= model->last_heap.allocated_bytes)
    model->last_heap = *event;
  keep_greatest(&model->heap_limit_bytes, event->max_bytes);
}

static void add_pin_statistics(Model *model, const PinStatisticsEvent *event) {
  keep_greatest(&model->pins.taken, event->taken);
  keep_greatest(&model->pins.released, event->released);
}

static void add_pinned(Loading *loading, const PinnedObjectsEvent *event) {
  keep_greatest(&loading->model->most_pinned_objects, event->object_count);
  collection_of(loading, event->gc_id)->pinned_objects = event->object_count;
}

static void note_unloading(Unloadings *list, int64_t nanos, uint64_t classes) {
  if (list->count == 0 || llabs(nanos - list->items[list->count - 1].nanos) > SAME_UNLOADING_NANOS)
    LIST_ADD(list, (Unloading){nanos, 0});
  list->items[list->count - 1].classes += classes;
}

static void add_class_statistics(Loading *loading, const ClassLoadingStatisticsEvent *event) {
  if ((uint64_t)event->unloaded > loading->classes_unloaded)
    note_unloading(&loading->rises, event->start_nanos, event->unloaded - loading->classes_unloaded);
  loading->model->classes_nanos = MAX(loading->model->classes_nanos, event->start_nanos);
  keep_greatest(&loading->model->classes_loaded, event->loaded);
  keep_greatest(&loading->classes_unloaded, event->unloaded);
}

static void add_unloading(Loading *loading, const JfrType *type, const ClassUnloadingEvent *event) {
  Model *model = loading->model;
  collection_of(loading, event->gc_id)->unloading = jfr_pool_keep(&model->pool, type, event);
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

static void add_allocation(Model *model, const ObjectAllocationSampleEvent *event, uint64_t era) {
  call_tree_add(&model->allocation, event->stack_trace, era, event->weight_bytes);
  add_site(model, &model->allocation_sites, event->stack_trace, event->weight_bytes);
}

static void add_failure_site(Model *model, const PromotionFailureSiteEvent *event) {
  add_site(model, &model->promotion.sites, event->stack_trace, event->weight_bytes);
}

static void add_execution(Model *model, const ExecutionSampleEvent *event, uint64_t era) {
  call_tree_add(&model->time, event->stack_trace, era, 1);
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

static void add_setting(Loading *loading, const ActiveSettingEvent *event) {
  const JfrType *type = jfr_visitor_type(&loading->visitor, event->id);
  if (type && is(event->name, "enabled") && is(event->value, "true"))
    loading->model->enabled[type - events_schema()->types] = true;
}

static void visit(JfrVisitor *self, const JfrType *type, const void *event) {
  Loading *loading = (Loading *)self;
  Model *model = loading->model;
  model->from_tenure |= begins(type->name, "tenure.");
  EventRow row = (EventRow)(type - events_schema()->types);
  switch (row) {
  case ROW_GarbageCollection: add_collection(loading, event); break;
  case ROW_OldCollection:
    collection_of(loading, ((const OldCollectionEvent *)event)->gc_id)->kind = COLLECTION_FULL;
    break;
  case ROW_GCPhasePause: add_pause(loading, event); break;
  case ROW_ActiveSetting: add_setting(loading, event); break;
  case ROW_ClassUnload: note_unloading(&model->unloadings, ((const ClassUnloadEvent *)event)->start_nanos, 1); break;
  case ROW_GCHeapSummary: add_heap_summary(loading, event); break;
  case ROW_PromotionFailed: add_promotion_failure(loading, event); break;
  case ROW_EvacuationFailed: add_evacuation_failure(loading, event); break;
  case ROW_CopyFailureCause: add_failure_cause(loading, event); break;
  case ROW_CopyFailureClass: add_failure_class(loading, event); break;
  case ROW_PromotionFailureSite: add_failure_site(model, event); break;
  case ROW_OldGenerationFull:
    keep_greatest(&model->promotion.young_bytes, ((const OldGenerationFullEvent *)event)->young_bytes);
    break;
  case ROW_HeapStatistics: add_heap_statistics(model, event); break;
  case ROW_PinnedObjects: add_pinned(loading, event); break;
  case ROW_PinStatistics: add_pin_statistics(model, event); break;
  case ROW_ClassLoadingStatistics: add_class_statistics(loading, event); break;
  case ROW_ClassUnloading: add_unloading(loading, type, event); break;
  case ROW_ObjectAllocationSample: add_allocation(model, event, self->era); break;
  case ROW_ExecutionSample: add_execution(model, event, self->era); break;
  case ROW_Shutdown: model->never_started = is_before_program(event); break;
  case ROW_ThreadStart: add_thread(model, event); break;
  case ROW_JVMInformation: model->jvm = jfr_pool_keep(&model->pool, type, event); break;
  default:
    if (row == ROW_PinImbalance || row >= ROW_TypeProfile) // The table ends with type profiles and leaks.
      LIST_ADD(&model->kept[row], jfr_pool_keep(&model->pool, type, event));
  }
  model->seen[row] = true;
}

static int compare_collections(const void *a, const void *b) {
  const Collection *left = a, *right = b;
  if (left->start_nanos != right->start_nanos)
    return left->start_nanos < right->start_nanos ? -1 : 1;
  return (left->gc_id > right->gc_id) - (left->gc_id < right->gc_id);
}

static void finish_unloading(Loading *loading) {
  Model *model = loading->model;
  uint64_t one_by_one = 0;
  for (uint32_t i = 0; i < model->unloadings.count; i++)
    one_by_one += model->unloadings.items[i].classes;
  if (!model->from_tenure)
    model->unloaded.classes = MAX(loading->classes_unloaded, one_by_one);
  if (model->from_tenure || model->unloadings.count > 0)
    free(loading->rises.items);
  else
    model->unloadings = loading->rises;
}

static void finish(Loading *loading) {
  Model *model = loading->model;
  buffer_extend(&loading->collections, 0); // So that even an empty list is not NULL.
  model->collections = (Collection *)loading->collections.bytes;
  for (size_t i = 0; i < loading->collections.size_bytes / sizeof(Collection); i++)
    if (model->collections[i].seen)
      model->collections[model->collection_count++] = model->collections[i];
  qsort(model->collections, model->collection_count, sizeof(Collection), compare_collections);
  for (size_t i = 0; i < model->collection_count; i++)
    model->collections[i].kind = kind_of(&model->collections[i]);
  model->from_tenure |= model->jvm && begins(model->jvm->name, "Tenure");
  if (model->jvm && model->jvm->start_epoch_millis > 0)
    model->earlier_nanos =
        MAX(0, jfr_clamp_nanos(model->file.start_epoch_nanos - (__int128)model->jvm->start_epoch_millis * 1000000));
  model->begins_late =
      model->earlier_nanos > START_NANOS || (model->collection_count > 0 && model->collections[0].gc_id > 0);
  finish_unloading(loading);
  Tally *tallies[] = {&model->promotion.threads,  &model->promotion.causes,  &model->promotion.classes,
                      &model->evacuation.threads, &model->evacuation.causes, &model->evacuation.classes,
                      &model->allocation_sites,   &model->hot_methods,       &model->promotion.sites};
  for (size_t i = 0; i < sizeof tallies / sizeof *tallies; i++)
    tally_finish(model, tallies[i]);
}

Model *model_load(const char *path) {
  Model *model = memory_allocate(1, sizeof *model);
  AUTO_FREE Loading *loading = memory_allocate(1, sizeof *loading);
  loading->visitor.visit = visit;
  loading->model = model;
  model->path = path;
  model->file = recording_file_read(path, &loading->visitor);
  finish(loading);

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
    free(model->kept[row].items);
  jfr_pool_clear(&model->pool);
  call_tree_free(&model->time);
  call_tree_free(&model->allocation);
  free(model->unloadings.items);
  free(model->collections);
  free(model);
}

// What is missing from a file that was cut before its first collection may be anything.
bool model_records(const Model *model, EventRow row) {
  bool has_enough = model->file.status == JFR_READ_COMPLETE || model->collection_count > 0;
  return model->seen[row] || ((model->from_tenure || model->enabled[row]) && has_enough);
}

const void *const *model_events(const Model *model, EventRow row, size_t *count) {
  *count = model->kept[row].count;
  static const void *const none[1]; // Not NULL, so that callers may add the count to it.
  return *count ? model->kept[row].items : none;
}
