// The recorder on the collector alone, with the JDK's reader as the judge.
#include "profiler/recorder.h"
#include "profiler/text.h"
#include "profiler/views/model.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <jansson.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/tenure-test-XXXXXX.jfr";
static GcMutator mutator;

static void set_up(void) {
  close(mkstemps(path, sizeof ".jfr" - 1));
  cr_assert_null(gc_start(&(GcConfig){.max_heap_bytes = 32 << 20}));
  gc_attach(&mutator, 1);
}

static void tear_down(void) { unlink(path); }

TestSuite(recorder, .init = set_up, .fini = tear_down);

static FILE *run_jfr(const char *arguments) {
  Text command = text_format("\"$JDK/bin/jfr\" -J-XX:TieredStopAtLevel=1 %s %s", arguments, path);
  return popen(command.chars, "r"); // NOLINT(cert-env33-c): the command is the test's own.
}

// The events whose names match, as `jfr print` gives them.
static json_t *printed_by_jdk(const char *events) {
  static json_t *printed;
  FILE *output = run_jfr(text_format("print --json --events '%s'", events).chars);
  printed = json_loadf(output, 0, NULL);
  cr_assert_eq(pclose(output), 0);
  return json_object_get(json_object_get(printed, "recording"), "events");
}

static const char *text_of(const JfrField *field) { return strcmp(field->name, "descriptor") ? field->label : "()V"; }

// Gives each field a value of its own. Constants nest five deep, which ends a chain at an object.
static void *example_of(Bump *arena, const JfrType *type, uint8_t *value, int depth) {
  if (!value)
    value = bump_allocate(arena, type->size_bytes);
  for (const JfrField *field = type->fields; field < type->fields + type->field_count; field++) {
    if (field->kind == JFR_INLINE)
      example_of(arena, field->type, value + field->offset, depth);
    else if (field->kind == JFR_ARRAY)
      jfr_field_set_array(field, value, (JfrArray){example_of(arena, field->type, NULL, depth + 1), 1});
    else if (field->kind == JFR_CONSTANT)
      jfr_field_set_pointer(field, value, depth < 5 ? example_of(arena, field->type, NULL, depth + 1) : NULL);
    else if (field->kind == JFR_STRING)
      jfr_field_set_pointer(field, value, text_of(field));
    else
      jfr_field_set_number(field, value, 1000 + field->offset);
  }
  return value;
}

static void assert_is_example(const JfrType *type, const json_t *values) {
  for (const JfrField *field = type->fields; field < type->fields + type->field_count; field++) {
    const json_t *value = json_object_get(values, field->name);
    cr_assert(value, "%s has no %s", type->name, field->name);
    if (field->type && !json_is_null(value))
      assert_is_example(field->type, field->kind == JFR_ARRAY ? json_array_get(value, 0) : value);
    else if (field->kind == JFR_STRING)
      cr_assert_str_eq(json_string_value(value), text_of(field));
    else if (field->kind > JFR_BOOLEAN && field->kind < JFR_TIMESTAMP)
      cr_assert_eq(json_integer_value(value), 1000 + field->offset, "%s.%s", type->name, field->name);
  }
}

Test(recorder, writes_every_event_of_the_table_so_that_the_jdk_reads_its_fields) {
  const JfrType *types = events_schema()->types;
  Bump arena = {0};
  cr_assert(recorder_start(path, 0));
  for (EventRow row = 0; row < ROW_COUNT; row++)
    if (types[row].category)
      recorder_write(row, example_of(&arena, &types[row], NULL, 0));
  recorder_stop();
  bump_free(&arena);

  // Its text form is the fussiest.
  cr_assert_eq(pclose(run_jfr("print > /dev/null")), 0);

  // The examples have an early start time, so each is the first of its type that the JDK prints.
  json_t *events = printed_by_jdk("*");
  for (const JfrType *type = types; type < types + ROW_COUNT; type++) {
    if (!type->category)
      continue;
    json_t *event = NULL;
    for (size_t i = json_array_size(events); i-- > 0;)
      if (strcmp(json_string_value(json_object_get(json_array_get(events, i), "type")), type->name) == 0)
        event = json_array_get(events, i);
    cr_assert(event, "%s is missing", type->name);
    assert_is_example(type, json_object_get(event, "values"));
  }
}

Test(recorder, tells_of_the_failures_that_pins_cause) {
  GcTypeId type = gc_type_define(&(GcType){.size_bytes = 48, .name = "Buffer"});
  cr_assert(recorder_start(path, 0));
  for (int i = 0; i < 3; i++)
    gc_pin(gc_allocate(&mutator, type));
  gc_collect(&mutator, GC_YOUNG, GC_CAUSE_EXPLICIT);
  gc_collect(&mutator, GC_FULL, GC_CAUSE_EXPLICIT);
  recorder_stop();

  Model *model = model_load(path);
  cr_assert(model->collection_count == 2 && model->collections[0].evacuation &&
            model->collections[1].kind == COLLECTION_FULL);
  cr_assert(model->evacuation.merged.object_count == 3 && model->evacuation.merged.total_bytes == 3 * 48UL);
  cr_assert_str_eq(model->evacuation.causes.rows[0]->key, gc_failure_cause_name(GC_FAILURE_PINNED));
  cr_assert_str_eq(model->evacuation.classes.rows[0]->key, "Buffer");
  cr_assert(model->promotion.collections == 0 && model->most_pinned_objects == 3);
  model_free(model);
}

enum { THREADS = 4, EVENTS_EACH = 2500 };

static void *record_names(void *unused) {
  static _Atomic uint64_t next;
  for (int i = 0; i < EVENTS_EACH; i++) {
    uint64_t number = next++;
    Text name = text_format("%0100d", (int)number);
    RECORD(PinImbalance, .count = number, .object_class = &(RecordedClass){.name = name.chars});
  }
  return unused;
}

Test(recorder, keeps_names_right_across_threads_and_dropped_chunks) {
  cr_assert(recorder_start(path, 256 << 10));
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    cr_assert_eq(pthread_create(&threads[i], NULL, record_names, NULL), 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  recorder_stop();

  Model *model = model_load(path);
  size_t count, index, wrong = 0;
  model_events(model, ROW_PinImbalance, &count);
  cr_assert(model->file.chunk_count >= 3 && count > 500 && count < THREADS * (size_t)EVENTS_EACH);
  model_free(model);
  json_t *events = printed_by_jdk("tenure.PinImbalance"), *event;
  cr_assert_eq(json_array_size(events), count);
  json_array_foreach(events, index, event) {
    json_int_t number = -1;
    const char *name = "";
    json_unpack(event, "{s:{s:I, s:{s:s}}}", "values", "count", &number, "objectClass", "name", &name);
    wrong += strtoll(name, NULL, 10) != number;
  }
  cr_assert_eq(wrong, 0);
}

Test(recorder, runs_one_recording_at_a_time) {
  cr_assert(recorder_start(NULL, 0));
  cr_assert(!recorder_start(path, 0) && errno == EBUSY);
  recorder_stop();
  cr_assert_not(recorder_dump(path));
  cr_assert(recorder_start(path, 0));
  recorder_stop();
}
