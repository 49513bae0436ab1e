// The report and the type profiles, from recordings made event by event.
#include "profiler/views/html_page.h"
#include "profiler/views/json_fields.h"
#include "profiler/views/pictures.h"
#include "profiler/views/report_view.h"
#include "profiler/views/types_view.h"

#include "jfr/writer.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/tenure-test-XXXXXX.jfr";
static JfrWriter *writer;
static json_t *root;
static char *text;

static void set_up(void) {
  close(mkstemps(path, sizeof ".jfr" - 1));
  writer = jfr_writer_open(path, events_schema(), 0);
}

static void tear_down(void) {
  jfr_writer_close(writer);
  unlink(path);
}

TestSuite(view, .init = set_up, .fini = tear_down);

#define ADD(Name, ...) jfr_writer_add(writer, &events_schema()->types[ROW_##Name], &(Name##Event){__VA_ARGS__})

// Sets `root` and `text`, and returns the sites.
static json_t *show(const char *filter) {
  cr_assert(jfr_writer_flush(writer));
  Model *model = model_load(path);
  json_decref(root);
  root = json_object();
  report_view_add_json(model, root);
  types_view_add_json(model, filter, root);
  pictures_add_calls(model, root);
  model_free(model);
  free(text);
  size_t size_bytes;
  FILE *out = open_memstream(&text, &size_bytes);
  report_view_print(root, out);
  types_view_print(root, out, false);
  fclose(out);
  return json_object_get(root, "sites");
}

// The site sees B three times as often as A, and null as often as those together.
static void add_site(int64_t snapshot, const char *class, uint64_t scale, bool unloaded) {
  static uint64_t id;
  ADD(ReceiverRow, .profile_id = ++id, .type = &(RecordedClass){.name = "B"}, .count = 3 * scale);
  ADD(ReceiverRow, .profile_id = id, .type = &(RecordedClass){.name = "A"}, .count = scale);
  ADD(TypeProfile, .start_nanos = snapshot, .opcode = "checkcast", .count = 8 * scale, .id = id,
      .site = {&(RecordedMethod){.type = &(RecordedClass){.name = class}, .name = "run"}, .line = 9},
      .unloaded = unloaded);
}

Test(view, lists_the_latest_snapshot_and_the_unloaded_sites_busiest_first) {
  add_site(1, "Shop", 1, false);
  add_site(2, "Plugin", 5, true);
  add_site(3, "Shop", 1000, false);
  add_site(3, "java/util/HashMap", 9999, false);

  json_t *sites = show(NULL);

  cr_assert_eq(json_array_size(sites), 2);
  cr_assert_eq(get_number(json_array_get(sites, 1), "count"), 40);
  cr_assert(strstr(text, "Shop.run (Shop.java:9): checkcast\n"
                         "          8,000  bimorphic\n"
                         "          3,000   37.5%  B\n"
                         "          1,000   12.5%  A\n"
                         "          4,000   50.0%  (null)\n"),
            "%s", text);
}

Test(view, adds_up_a_site_that_many_loaders_have) {
  add_site(1, "Plugin", 1, true);
  add_site(2, "Plugin", 10, false);
  add_site(2, "Plugin", 100, false);
  add_site(3, "Plugin", 100, true); // The snapshot has it already.

  cr_assert_eq(json_array_size(show(NULL)), 1);

  cr_assert(strstr(text, "888  bimorphic, in 3 class loaders\n            333   37.5%  B\n"), "%s", text);
}

Test(view, finds_room_for_a_site_with_several_classes_behind_many_busier_ones) {
  for (int line = 1; line <= 100; line++)
    ADD(TypeProfile, .start_nanos = 1, .opcode = "checkcast", .count = 1000, .id = 1000 + line,
        .site = {&(RecordedMethod){.type = &(RecordedClass){.name = "Busy"}, .name = "run"}, .line = line});
  add_site(1, "Rare", 1, false);

  show(NULL);

  cr_assert(strstr(text, "Rare.run") && strstr(text, "\n80 more"), "%s", text);
}

Test(view, filters_sites_by_whole_names) {
  const char *classes[] = {"com/shop/Cart", "com/shop/Cart$Line", "com/shop/Cartel", "com/shopping/List"};
  for (size_t i = 0; i < 4; i++)
    add_site(1, classes[i], 1, false);

  cr_assert_eq(json_array_size(show("com")), 4);
  cr_assert_eq(json_array_size(show("com.shop.*")), 3);
  cr_assert_eq(json_array_size(show("Cart")), 2);
  cr_assert_eq(json_array_size(show("com.shop.Cart$Line")), 1);
  cr_assert_eq(json_array_size(show("org")), 0);
}

Test(view, has_lists_to_walk_even_for_an_empty_recording) {
  Model *model = model_load(path);
  size_t count;
  cr_assert(model->collections && model_events(model, ROW_TypeProfile, &count) && count == 0);
  model_free(model);
}

Test(view, adds_up_a_method_that_many_loaders_have) {
  for (uint64_t serial = 1; serial <= 3; serial++) {
    RecordedClass class = {.name = "Plugin", .loader = &(RecordedClassLoader){.serial = serial}};
    RecordedStackFrame frame = {.method = &(RecordedMethod){.type = &class, .name = "run"}};
    ADD(ExecutionSample, .stack_trace = &(RecordedStackTrace){.frames = {&frame, 1}});
  }

  show(NULL);

  cr_assert(strstr(text, "100.0%         3  Plugin.run\n"), "%s", text);
}

Test(view, merges_the_failures_of_a_collection_s_workers) {
  ADD(PromotionFailed, .gc_id = 9, .failed = {2, 64, 16, 80});
  ADD(PromotionFailed, .gc_id = 4, .failed = {1, 32, 32, 32});
  ADD(PromotionFailed, .gc_id = 4, .failed = {1, 24, 24, 24});

  show(NULL);

  cr_assert(strstr(text, "4 failures in 2 collections, 136 B (first 32 B, smallest 16 B)"), "%s", text);
}

Test(view, keeps_the_totals_and_the_longest_pauses_when_it_thins_the_list_of_collections) {
  enum { COUNT = 70000, SLOW = 3 };
  for (uint32_t id = 0; id < COUNT; id++)
    ADD(GarbageCollection, .start_nanos = id, .gc_id = id, .pause_sum_nanos = id == SLOW ? 3 : 2,
        .longest_pause_nanos = id == SLOW ? 3 : 2);

  show(NULL);

  json_t *list = json_object_get(root, "collections");
  cr_assert_eq(get_number(json_object_get(root, "gc"), "pause_nanos"), 2UL * COUNT + 1);
  cr_assert_eq(get_number(json_array_get(list, 1), "gc_id"), SLOW);
  cr_assert_lt(json_array_size(list), COUNT);
  cr_assert_eq(get_number(json_array_get(list, json_array_size(list) - 1), "gc_id"), COUNT - 1);
}

Test(view, claims_no_morphism_where_it_does_not_know_how_many_classes_unloaded) {
  ADD(TypeProfile, .start_nanos = 1, .opcode = "checkcast", .count = 3000, .other = 3000,
      .site = {&(RecordedMethod){.type = &(RecordedClass){.name = "Host"}, .name = "run"}, .line = 1});

  cr_assert_str_eq(get_string(json_array_get(show(NULL), 0), "morphism"), "morphism not recorded");
}

static void add_busy_moment(uint32_t id) {
  enum { FRAMES = 16 };
  Text names[FRAMES];
  RecordedClass classes[FRAMES];
  RecordedMethod methods[FRAMES];
  RecordedStackFrame frames[FRAMES];
  for (uint32_t i = 0; i < FRAMES; i++) {
    names[i] = text_format("org/example/application/services/RequestHandler%u", (id >> i) * (i + 1) % 3001);
    classes[i] = (RecordedClass){.name = names[i].chars};
    methods[i] = (RecordedMethod){.type = &classes[i], .name = "handleRequest", .descriptor = "(Ljava/lang/String;)V"};
    frames[i] = (RecordedStackFrame){&methods[i], .line = (int32_t)id};
  }
  RecordedStackTrace trace = {.frames = {frames, FRAMES}};
  int64_t nanos = id * 180000000L, pause = 1000000 + id * 7919 % 9000000;
  ADD(GarbageCollection, nanos, pause, id, "TenureYoung", "Allocation Failure", pause, pause);
  ADD(GCHeapSummary, .gc_id = id, .when = "Before GC", .used_bytes = 900000000 + id * 9000);
  ADD(GCHeapSummary, .gc_id = id, .when = "After GC", .used_bytes = 300000000 + id * 9000);
  ADD(ExecutionSample, .stack_trace = &trace);
  ADD(ObjectAllocationSample, .stack_trace = &trace, .weight_bytes = 1 << 24);
  ADD(TypeProfile, .start_nanos = 1, .site = frames[0], .opcode = "checkcast", .count = 1000000 + id, .id = id);
  ADD(ReceiverRow, .profile_id = id, .type = &classes[1], .count = 1000000 + id);
  if (id % 11 == 0)
    ADD(PromotionFailed, .gc_id = id, .failed = {1000, 1024, 16, 500000});
}

Test(view, makes_a_page_of_under_3_mb_of_a_busy_hour) {
  for (uint32_t id = 0; id < 20000; id++)
    add_busy_moment(id);
  show(NULL);

  FILE *out = tmpfile();
  cr_assert(html_page_write(root, out));

  cr_assert_lt(ftell(out), 2600000); // Which leaves room for the leaks and the heap's tree.
  cr_assert_eq(get_number(json_array_get(json_object_get(root, "time_tree"), 0), "amount"), 20000);
  fclose(out);
}

Test(view, lets_no_name_reach_the_terminal_with_a_control_character) {
  const char *name = "evil\x1b[2J";
  RecordedClass class = {.name = name, .source_file = name};
  RecordedStackFrame frame = {.method = &(RecordedMethod){.type = &class, .name = name}};
  RecordedStackTrace trace = {.frames = {&frame, 1}};
  ADD(JVMInformation, .name = name);
  ADD(ExecutionSample, .stack_trace = &trace);
  ADD(ObjectAllocationSample, .stack_trace = &trace);
  ADD(EvacuationFailed, .gc_id = 0);
  ADD(CopyFailureCause, .cause = name);
  ADD(CopyFailureClass, .object_class = &class);
  ADD(PinImbalance, .problem = name, .site = name);
  ADD(TypeProfile, .site = frame, .opcode = name, .target = name);
  ADD(ReceiverRow, .type = &class, .count = 1);

  show(NULL);

  cr_assert(strstr(text, "evil\\u001b[2J") && !strchr(text, '\x1b'));
}
