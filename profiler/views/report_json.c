// Lays the model out as JSON. Totals are exact. Lists are cut to a length that a page or a script can take.
#include "profiler/views/advice.h"
#include "profiler/views/json_fields.h"
#include "profiler/views/report_view.h"

enum { MAX_COLLECTIONS = 10000, MAX_ROWS = 100 };

static void add_recording(const Model *model, json_t *recording) {
  put_string(recording, "vm", model->jvm ? model->jvm->name : NULL);
  put_string(recording, "vm_version", model->jvm ? model->jvm->version : NULL);
  put_boolean(recording, "from_tenure", model->from_tenure);
  put_boolean(recording, "complete", model->file.status == JFR_READ_COMPLETE);
  put_number(recording, "start_epoch_nanos", model->file.start_epoch_nanos);
  put_number(recording, "duration_nanos", model->file.duration_nanos);
  put_number(recording, "chunks", model->file.chunk_count);
  put_number(recording, "events", model->file.event_count);
}

static void add_gc(const Model *model, json_t *gc) {
  uint64_t old_count = 0, pause_nanos = 0, peak_bytes = 0;
  for (size_t i = 0; i < model->collection_count; i++) {
    const Collection *collection = &model->collections[i];
    old_count += collection->old;
    pause_nanos += collection->pause_nanos;
    peak_bytes = collection->used_after_bytes > peak_bytes ? collection->used_after_bytes : peak_bytes;
  }
  put_number(gc, "collections", model->collection_count);
  put_number(gc, "young_collections", model->collection_count - old_count);
  put_number(gc, "old_collections", old_count);
  put_number(gc, "pause_nanos", pause_nanos);
  put_number(gc, "longest_pause_nanos", model->longest_pause_nanos);
  put_number(gc, "peak_used_after_bytes", peak_bytes);
  put_number(gc, "heap_limit_bytes", model->heap_limit_bytes);
  put_number(gc, "allocated_bytes", model->from_tenure ? model->allocated_bytes : model->allocation_sites.total);
}

// The collection that stands for the `index`th of `count` even stretches: at either end of the run the outermost, and
// elsewhere the one with the longest pause.
static const Collection *pick_collection(const Model *model, size_t index, size_t count) {
  const Collection *first = model->collections + index * model->collection_count / count;
  const Collection *end = model->collections + (index + 1) * model->collection_count / count;
  if (index == 0 || index == count - 1)
    return index == 0 ? first : end - 1;
  const Collection *longest = first;
  for (const Collection *each = first; each < end; each++)
    longest = each->pause_nanos > longest->pause_nanos ? each : longest;
  return longest;
}

static void add_collections(const Model *model, json_t *list) {
  size_t count = model->collection_count < MAX_COLLECTIONS ? model->collection_count : MAX_COLLECTIONS;
  for (size_t i = 0; i < count; i++) {
    const Collection *collection = pick_collection(model, i, count);
    json_t *row = append_object(list);
    put_number(row, "gc_id", collection->gc_id);
    put_number(row, "start_nanos", collection->start_nanos);
    put_number(row, "pause_nanos", collection->pause_nanos);
    put_number(row, "used_before_bytes", collection->used_before_bytes);
    put_number(row, "used_after_bytes", collection->used_after_bytes);
    put_boolean(row, "old", collection->old);
    put_boolean(row, "promotion_failed", collection->promotion_failed);
    put_boolean(row, "evacuation_failed", collection->evacuation_failed);
  }
}

static const char *thread_name(const RecordedThread *thread) {
  return !thread ? NULL : thread->java_name ? thread->java_name : thread->os_name;
}

static void name_cause(json_t *row, const void *cause) { put_string(row, "cause", cause); }
static void name_class(json_t *row, const void *class) { put_string(row, "class", text_class(class).chars); }
static void name_thread(json_t *row, const void *thread) { put_string(row, "thread", thread_name(thread)); }

static void name_method(json_t *row, const void *key) {
  const RecordedMethod *method = key;
  put_string(row, "method", text_method(method).chars);
  put_string(row, "descriptor", method ? method->descriptor : NULL);
}

static void name_site(json_t *row, const void *key) {
  const RecordedStackFrame *frame = key;
  name_method(row, frame->method);
  put_number(row, "line", frame->line);
  put_string(row, "location", text_location(frame).chars);
}

static void add_tally(json_t *object, const char *key, const Tally *tally, void (*name)(json_t *, const void *),
                      const char *unit) {
  json_t *list = put_new(object, key, json_array());
  for (size_t i = 0; i < tally->count && i < MAX_ROWS; i++) {
    json_t *row = append_object(list);
    name(row, tally->rows[i]->key);
    put_number(row, unit, tally->rows[i]->amount);
    put_new(row, "percent", json_real(percent(tally->rows[i]->amount, tally->total)));
  }
}

static void add_failures(const Failures *failures, json_t *object) {
  put_number(object, "collections", failures->collections);
  put_number(object, "objects", failures->merged.object_count);
  put_number(object, "first_bytes", failures->merged.first_bytes);
  put_number(object, "smallest_bytes", failures->merged.smallest_bytes);
  put_number(object, "total_bytes", failures->merged.total_bytes);
  add_tally(object, "causes", &failures->causes, name_cause, "objects");
  add_tally(object, "classes", &failures->classes, name_class, "bytes");
  add_tally(object, "threads", &failures->threads, name_thread, "objects");
  add_tally(object, "sites", &failures->sites, name_site, "bytes");
}

static void add_pins(const Model *model, json_t *pins) {
  put_number(pins, "taken", model->pins.taken);
  put_number(pins, "released", model->pins.released);
  put_number(pins, "most_pinned_objects", model->most_pinned_objects);
  json_t *list = put_new(pins, "imbalances", json_array());
  size_t count;
  const PinImbalanceEvent *const *events = MODEL_EVENTS(model, PinImbalance, &count);
  for (size_t i = 0; i < count && i < MAX_ROWS; i++) {
    json_t *row = append_object(list);
    put_string(row, "problem", events[i]->problem);
    put_number(row, "count", events[i]->count);
    put_string(row, "site", events[i]->site);
    name_class(row, events[i]->object_class);
    name_thread(row, events[i]->event_thread);
  }
}

void report_view_add_json(const Model *model, json_t *root) {
  add_recording(model, put_new(root, "recording", json_object()));
  add_gc(model, put_new(root, "gc", json_object()));
  add_collections(model, put_new(root, "collections", json_array()));
  add_failures(&model->promotion, put_new(root, "promotion_failures", json_object()));
  put_new(json_object_get(root, "promotion_failures"), "advice", advice_against_promotion_failure(model));
  add_failures(&model->evacuation, put_new(root, "evacuation_failures", json_object()));
  add_pins(model, put_new(root, "pins", json_object()));
  put_number(root, "classes_loaded", model->classes_loaded);
  json_t *unloading = put_new(root, "class_unloading", json_object());
  put_number(unloading, "loaders", model->unloaded.loaders);
  put_number(unloading, "classes", model->unloaded.classes);
  put_number(unloading, "hidden_classes", model->unloaded.hidden_classes);
  add_tally(root, "allocation_sites", &model->allocation_sites, name_site, "bytes");
  put_number(root, "execution_samples", model->hot_methods.total);
  add_tally(root, "hot_methods", &model->hot_methods, name_method, "samples");
}
