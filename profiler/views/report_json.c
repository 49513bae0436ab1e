// Lays the model out as JSON. Totals are exact. Lists are cut to a length that a page or a script can take.
#include "profiler/views/advice.h"
#include "profiler/views/collections_json.h"
#include "profiler/views/json_fields.h"
#include "profiler/views/report_view.h"

enum { MAX_ROWS = 100, MAX_UNLOADINGS = 2000 };

// HotSpot counts classes once a second, and not at the end, so a collection may have unloaded some since.
static bool is_class_count_current(const Model *model) {
  bool is_current = model->seen[ROW_ClassLoadingStatistics];
  for (const Collection *each = model->collections; each < model->collections + model->collection_count; each++)
    is_current &= each->kind == COLLECTION_YOUNG || each->start_nanos + each->duration_nanos <= model->classes_nanos;
  return model_records(model, ROW_ClassUnload) || (is_current && model_records(model, ROW_GarbageCollection));
}

static bool knows_unloaded_classes(const Model *model) {
  return model->unloaded.classes > 0 || is_class_count_current(model);
}

static void add_recording(const Model *model, json_t *recording) {
  put_string(recording, "vm", model->jvm ? model->jvm->name : NULL);
  put_string(recording, "vm_version", model->jvm ? model->jvm->version : NULL);
  put_boolean(recording, "from_tenure", model->from_tenure);
  put_boolean(recording, "complete", model->file.status == JFR_READ_COMPLETE);
  put_number(recording, "start_epoch_nanos", model->file.start_epoch_nanos);
  put_number(recording, "duration_nanos", model->file.duration_nanos);
  put_known(recording, "earlier_nanos", model->earlier_nanos, model->jvm != NULL);
  put_boolean(recording, "begins_late", model->begins_late);
  put_number(recording, "chunks", model->file.chunk_count);
  put_number(recording, "events", model->file.event_count);
}

// Says, for each topic that the file is silent on, why, or how to have it recorded.
static void add_gaps(const Model *model, json_t *gaps) {
  const struct {
    const char *topic;
    bool known;
    const char *option; // Of HotSpot's, or NULL if it has none.
  } topics[] = {
      {"collections", model_records(model, ROW_GarbageCollection), "gc=normal"},
      {"heap", model_records(model, ROW_GCHeapSummary), "gc=normal"},
      {"promotion_failures", model_records(model, ROW_PromotionFailed), "gc=detailed"},
      {"evacuation_failures", model_records(model, ROW_EvacuationFailed), "gc=detailed"},
      {"failure_causes", model->from_tenure, NULL},
      {"pins", model->seen[ROW_PinStatistics], NULL},
      {"classes", model->seen[ROW_ClassLoadingStatistics],
       "jdk.ClassLoadingStatistics#enabled=true,jdk.ClassLoadingStatistics#period=everyChunk"},
      {"unloaded_classes", knows_unloaded_classes(model), "jdk.ClassUnload#enabled=true"},
      {"unloaded_loaders", model->from_tenure && knows_unloaded_classes(model), NULL},
      {"allocation", model_records(model, ROW_ObjectAllocationSample), "settings=profile"},
      {"hot_methods", model_records(model, ROW_ExecutionSample), "settings=profile"},
  };
  bool is_cut = model->file.status != JFR_READ_COMPLETE && model->collection_count == 0;
  for (size_t i = 0; i < sizeof topics / sizeof *topics; i++)
    if (!topics[i].known)
      put_string(gaps, topics[i].topic,
                 is_cut || model->from_tenure ? "the file ends too early"
                 : topics[i].option           ? text_format("record with `%s`", topics[i].option).chars
                                              : "only Tenure records it");
}

static const char *thread_name(const RecordedThread *thread) {
  return !thread ? NULL : thread->java_name ? thread->java_name : thread->os_name;
}

static void name_cause(json_t *row, const void *cause) { put_string(row, "cause", cause); }
static void name_class(json_t *row, const void *class) { put_string(row, "class", class); }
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
  if (tally->count > MAX_ROWS)
    put_number(object, text_format("more_%s", key).chars, tally->count - MAX_ROWS);
  for (size_t i = 0; i < tally->count && i < MAX_ROWS; i++) {
    json_t *row = append_object(list);
    name(row, tally->rows[i]->key);
    put_number(row, unit, tally->rows[i]->amount);
    put_new(row, "percent", json_real(percent(tally->rows[i]->amount, tally->total)));
  }
}

static void add_failures(const Failures *failures, bool known, json_t *object) {
  put_known(object, "collections", failures->collections, known);
  collections_json_add_failed(&failures->merged, known, object);
  add_tally(object, "causes", &failures->causes, name_cause, "objects");
  add_tally(object, "classes", &failures->classes, name_class, "bytes");
  add_tally(object, "threads", &failures->threads, name_thread, "objects");
  add_tally(object, "sites", &failures->sites, name_site, "bytes");
}

static void add_pins(const Model *model, json_t *pins) {
  bool known = model->seen[ROW_PinStatistics];
  put_known(pins, "taken", model->pins.taken, known);
  put_known(pins, "released", model->pins.released, known);
  put_known(pins, "most_pinned_objects", model->most_pinned_objects, known);
  json_t *list = put_new(pins, "imbalances", json_array());
  size_t count;
  const PinImbalanceEvent *const *events = MODEL_EVENTS(model, PinImbalance, &count);
  if (count > MAX_ROWS)
    put_number(pins, "more_imbalances", count - MAX_ROWS);
  for (size_t i = 0; i < count && i < MAX_ROWS; i++) {
    json_t *row = append_object(list);
    put_number(row, "nanos", events[i]->start_nanos);
    put_string(row, "problem", events[i]->problem);
    put_number(row, "count", events[i]->count);
    put_string(row, "site", events[i]->site);
    name_class(row, text_class(events[i]->object_class).chars);
    name_thread(row, events[i]->event_thread);
  }
}

static void add_unloading(const Model *model, json_t *unloading) {
  bool known = knows_unloaded_classes(model);
  put_known(unloading, "loaders", model->unloaded.loaders, known && model->from_tenure);
  put_known(unloading, "classes", model->unloaded.classes, known);
  put_known(unloading, "hidden_classes", model->unloaded.hidden_classes, known && model->from_tenure);
  put_known(unloading, "counted_until_nanos", model->classes_nanos, known && !is_class_count_current(model));
  json_t *moments = put_new(unloading, "moments", json_array()), *row = NULL;
  for (uint32_t i = 0; i < model->unloadings.count; i++) {
    row = i % (model->unloadings.count / MAX_UNLOADINGS + 1) == 0 ? append_object(moments) : row;
    put_number(row, "nanos", model->unloadings.items[i].nanos);
    put_number(row, "classes", get_number(row, "classes") + model->unloadings.items[i].classes);
  }
}

void report_view_add_json(const Model *model, json_t *root) {
  add_recording(model, put_new(root, "recording", json_object()));
  add_gaps(model, put_new(root, "not_recorded", json_object()));
  collections_json_add(model, root);
  json_t *promotion = put_new(root, "promotion_failures", json_object());
  add_failures(&model->promotion, model_records(model, ROW_PromotionFailed), promotion);
  put_new(promotion, "advice", advice_against_promotion_failure(model));
  add_failures(&model->evacuation, model_records(model, ROW_EvacuationFailed),
               put_new(root, "evacuation_failures", json_object()));
  add_pins(model, put_new(root, "pins", json_object()));
  put_known(root, "classes_loaded", model->classes_loaded, model->seen[ROW_ClassLoadingStatistics]);
  add_unloading(model, put_new(root, "class_unloading", json_object()));
  add_tally(root, "allocation_sites", &model->allocation_sites, name_site, "bytes");
  put_known(root, "execution_samples", model->hot_methods.total, model_records(model, ROW_ExecutionSample));
  add_tally(root, "hot_methods", &model->hot_methods, name_method, "samples");
}
