// Totals are exact. A long list is thinned to what a page can take, and keeps the collections that have most to tell.
#include "profiler/views/collections_json.h"

#include "profiler/views/json_fields.h"

#include <sys/param.h>

enum { MAX_ROWS = 10000, MAX_ROWS_WITH_FAILURES = 4000, MANY_FAILURES = 2000 };

static const char *const KIND_NAMES[] = {"young", "full", "concurrent"};

// Tenure counts from the start of the run. Where the file begins later, its own share is what the heap gained between
// the collections, or between two counts.
static uint64_t allocated_bytes(const Model *model) {
  if (!model->from_tenure)
    return model->allocation_sites.total;
  if (!model->begins_late)
    return model->last_heap.allocated_bytes;
  uint64_t gained_bytes = 0;
  for (const Collection *each = model->collections; each < model->collections + model->collection_count; each++) {
    bool is_last = each + 1 == model->collections + model->collection_count;
    uint64_t next_bytes = !is_last                                           ? each[1].used_before_bytes
                          : model->last_heap.start_nanos > each->start_nanos ? model->last_heap.used_bytes
                                                                             : 0;
    gained_bytes += next_bytes - MIN(next_bytes, each->used_after_bytes);
  }
  return MAX(gained_bytes, model->last_heap.allocated_bytes - model->first_heap.allocated_bytes);
}

static void add_totals(const Model *model, json_t *gc) {
  uint64_t counts[COLLECTION_CONCURRENT + 1] = {0}, pause_nanos = 0, peak_bytes = 0;
  for (const Collection *each = model->collections; each < model->collections + model->collection_count; each++) {
    counts[each->kind]++;
    pause_nanos += each->pause_nanos;
    peak_bytes = MAX(peak_bytes, each->used_after_bytes);
  }
  bool known = model_records(model, ROW_GarbageCollection);
  put_known(gc, "collections", model->collection_count, known);
  put_known(gc, "young_collections", counts[COLLECTION_YOUNG], known);
  put_known(gc, "old_collections", counts[COLLECTION_FULL], known);
  put_known(gc, "concurrent_collections", counts[COLLECTION_CONCURRENT], known);
  put_known(gc, "pause_nanos", pause_nanos, known);
  put_known(gc, "longest_pause_nanos", model->longest_pause_nanos, known);
  put_known(gc, "peak_used_after_bytes", peak_bytes, known && model->seen[ROW_GCHeapSummary]);
  put_known(gc, "heap_limit_bytes", model->heap_limit_bytes, model->heap_limit_bytes > 0);
  put_known(gc, "allocated_bytes", allocated_bytes(model),
            model->seen[model->from_tenure ? ROW_HeapStatistics : ROW_ObjectAllocationSample]);
  put_known(gc, "run_allocated_bytes", model->last_heap.allocated_bytes, model->seen[ROW_HeapStatistics]);
}

void collections_json_add_failed(const RecordedCopyFailed *failed, bool known, json_t *object) {
  put_known(object, "objects", failed->object_count, known);
  put_known(object, "first_bytes", failed->first_bytes, known);
  put_known(object, "smallest_bytes", failed->smallest_bytes, known);
  put_known(object, "total_bytes", failed->total_bytes, known);
}

static void add_parts(const FailurePart *parts, const char *name, const char *unit, json_t *list) {
  for (size_t i = 0; i < FAILURE_PARTS && parts[i].name; i++)
    json_array_append_new(list, json_pack("{ss sI}", name, parts[i].name, unit, (json_int_t)parts[i].amount));
}

static void add_failure(const FailureRecord *record, json_t *object) {
  collections_json_add_failed(&record->failed, true, object);
  add_parts(record->causes, "cause", "objects", put_new(object, "causes", json_array()));
  add_parts(record->classes, "class", "bytes", put_new(object, "classes", json_array()));
}

static void add_unloading(const ClassUnloadingEvent *event, json_t *object) {
  put_number(object, "candidates", event->candidates);
  put_number(object, "loaders", event->unloaded.loaders);
  put_number(object, "classes", event->unloaded.classes);
  put_number(object, "hidden_classes", event->unloaded.hidden_classes);
  put_number(object, "duration_nanos", event->duration_nanos);
  put_number(object, "setup_nanos", event->setup.end_nanos - event->setup.start_nanos);
  put_number(object, "scan_nanos", event->scan.end_nanos - event->scan.start_nanos);
  put_number(object, "post_nanos", event->post.end_nanos - event->post.start_nanos);
  put_number(object, "lock_wait_nanos", event->lock_wait_nanos);
}

static void put_failed(const Model *model, json_t *row, const char *key, EventRow event, const FailureRecord *record) {
  put_new(row, key, model_records(model, event) ? json_boolean(record) : json_null());
}

static void add_row(const Model *model, const Collection *collection, json_t *row) {
  put_number(row, "gc_id", collection->gc_id);
  put_string(row, "kind", KIND_NAMES[collection->kind]);
  put_string(row, "name", collection->name);
  put_string(row, "cause", collection->cause);
  put_number(row, "start_nanos", collection->start_nanos);
  put_number(row, "duration_nanos", collection->duration_nanos);
  put_number(row, "pause_nanos", collection->pause_nanos);
  put_number(row, "longest_pause_nanos", collection->longest_pause_nanos);
  put_known(row, "used_before_bytes", collection->used_before_bytes, collection->has_before);
  put_known(row, "used_after_bytes", collection->used_after_bytes, collection->has_after);
  put_known(row, "pinned_objects", collection->pinned_objects, model->from_tenure);
  put_boolean(row, "old", collection->kind == COLLECTION_FULL);
  put_failed(model, row, "promotion_failed", ROW_PromotionFailed, collection->promotion);
  put_failed(model, row, "evacuation_failed", ROW_EvacuationFailed, collection->evacuation);
  if (collection->promotion)
    add_failure(collection->promotion, put_new(row, "promotion_failure", json_object()));
  if (collection->evacuation)
    add_failure(collection->evacuation, put_new(row, "evacuation_failure", json_object()));
  if (collection->unloading)
    add_unloading(collection->unloading, put_new(row, "unloading", json_object()));
}

static int interest(const Model *model, const Collection *it) {
  return 8 * (it->longest_pause_nanos == model->longest_pause_nanos) + 2 * !!it->promotion + 2 * !!it->evacuation +
         (it->unloading && it->unloading->unloaded.classes > 0);
}

// The collection that stands for the `index`th of `count` even stretches between the first and the last.
static const Collection *pick(const Model *model, size_t index, size_t count) {
  const Collection *inner = model->collections + 1, *best = inner + index * (model->collection_count - 2) / count;
  for (const Collection *each = best; each < inner + (index + 1) * (model->collection_count - 2) / count; each++) {
    int lead = interest(model, each) - interest(model, best);
    best = lead > 0 || (lead == 0 && each->pause_nanos > best->pause_nanos) ? each : best;
  }
  return best;
}

void collections_json_add(const Model *model, json_t *root) {
  add_totals(model, put_new(root, "gc", json_object()));
  json_t *list = put_new(root, "collections", json_array());
  bool fails_often = model->promotion.collections + model->evacuation.collections > MANY_FAILURES;
  size_t all = model->collection_count, count = MIN(all, fails_often ? MAX_ROWS_WITH_FAILURES : MAX_ROWS);
  for (size_t i = 0; i < count; i++) {
    bool is_outer = i == 0 || i == count - 1;
    add_row(model, is_outer ? &model->collections[i ? all - 1 : 0] : pick(model, i - 1, count - 2),
            append_object(list));
  }
}
