// Prints the report's JSON as one screen: a heading in the margin for each topic, and the first few rows of each list.
#include "profiler/views/json_fields.h"
#include "profiler/views/report_view.h"

#include <stdarg.h>
#include <sys/param.h>

enum { MARGIN_COLUMNS = 13, CHART_COLUMNS = 60, TOP_ROWS = 5, TOP_NAMES = 3, LEAST_PERCENT = 1 };

__attribute__((format(printf, 3, 4))) static void print_line(FILE *out, const char *heading, const char *format, ...) {
  fprintf(out, "%-*s", MARGIN_COLUMNS, heading);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(out, format, arguments);
  va_end(arguments);
  fputc('\n', out);
}

static bool is_known(const json_t *object, const char *key) { return json_is_integer(json_object_get(object, key)); }

static Text gap_text(const json_t *root, const char *topic) {
  return text_format("not recorded (%s)", get_text(json_object_get(root, "not_recorded"), topic).chars);
}

// Returns whether the file is silent on the topic, having said so.
static bool print_gap(FILE *out, const char *heading, const json_t *root, const char *topic) {
  bool is_gap = get_string(json_object_get(root, "not_recorded"), topic) != NULL;
  if (is_gap)
    print_line(out, heading, "%s", gap_text(root, topic).chars);
  return is_gap;
}

// Each column is as high as the fullest heap among the collections that it stands for.
static Text heap_chart(const json_t *collections, uint64_t peak_bytes) {
  static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  size_t count = json_array_size(collections), columns = MIN(count, CHART_COLUMNS);
  Text chart = {""};
  for (size_t column = 0, i = 0; column < columns; column++) {
    uint64_t highest_bytes = 0;
    for (; i < (column + 1) * count / columns; i++)
      highest_bytes = MAX(highest_bytes, get_number(json_array_get(collections, i), "used_after_bytes"));
    chart = text_format("%s%s", chart.chars, bars[(int)(percent(highest_bytes, peak_bytes) * 0.0799)]);
  }
  return chart;
}

static void print_collections(const json_t *root, FILE *out) {
  const json_t *gc = json_object_get(root, "gc"), *list = json_object_get(root, "collections");
  if (json_array_size(list) == 0) {
    if (!print_gap(out, "Collections", root, "collections"))
      print_line(out, "Collections", "none");
    return;
  }
  Text cycles = text_format(", %s concurrent", get_count(gc, "concurrent_collections").chars);
  print_line(out, "Collections", "%s young, %s old%s", get_count(gc, "young_collections").chars,
             get_count(gc, "old_collections").chars, get_number(gc, "concurrent_collections") ? cycles.chars : "");
  print_line(out, "Pauses", "%s in all (%.1f%% of the run), longest %s", get_duration(gc, "pause_nanos").chars,
             percent(get_number(gc, "pause_nanos"), get_number(json_object_get(root, "recording"), "duration_nanos")),
             get_duration(gc, "longest_pause_nanos").chars);
  if (print_gap(out, "Heap after", root, "heap"))
    return;
  print_line(out, "Heap after", "%s", heap_chart(list, get_number(gc, "peak_used_after_bytes")).chars);
  print_line(out, "", "first %s, peak %s, last %s, limit %s",
             get_bytes(json_array_get(list, 0), "used_after_bytes").chars, get_bytes(gc, "peak_used_after_bytes").chars,
             get_bytes(json_array_get(list, json_array_size(list) - 1), "used_after_bytes").chars,
             get_bytes(gc, "heap_limit_bytes").chars);
}

static double share(const json_t *row) { return json_real_value(json_object_get(row, "percent")); }

// Whether the list has that row, among its first `most`, with a share worth the room.
static bool is_top(const json_t *list, size_t index, size_t most) {
  return index < most && (index == 0 ? json_array_size(list) > 0 : share(json_array_get(list, index)) >= LEAST_PERCENT);
}

static void print_shares(FILE *out, const json_t *list, const char *key) {
  Text line = {""};
  for (size_t i = 0; is_top(list, i, TOP_NAMES); i++) {
    const json_t *row = json_array_get(list, i);
    line = text_format("%s%s%s %.0f%%", line.chars, i ? ", " : "", get_text(row, key).chars, share(row));
  }
  if (json_array_size(list) > 0)
    print_line(out, "", "by %s: %s", key, line.chars);
}

static void print_sites(FILE *out, const json_t *sites) {
  for (size_t i = 0; is_top(sites, i, TOP_ROWS); i++) {
    const json_t *row = json_array_get(sites, i);
    print_line(out, "", "%5.1f%% %9s  %s (%s)", share(row), get_bytes(row, "bytes").chars,
               get_text(row, "method").chars, get_text(row, "location").chars);
  }
}

static void print_failures(const char *heading, const json_t *root, const char *key, FILE *out) {
  const json_t *failures = json_object_get(root, key);
  if (print_gap(out, heading, root, key))
    return;
  if (get_number(failures, "collections") == 0) {
    print_line(out, heading, "no failures");
    return;
  }
  print_line(out, heading, "%s in %s, %s (first %s, smallest %s)",
             text_counted(get_number(failures, "objects"), "failure").chars,
             text_counted(get_number(failures, "collections"), "collection").chars,
             get_bytes(failures, "total_bytes").chars, get_bytes(failures, "first_bytes").chars,
             get_bytes(failures, "smallest_bytes").chars);
  if (get_string(json_object_get(root, "not_recorded"), "failure_causes"))
    print_line(out, "", "by cause: %s", gap_text(root, "failure_causes").chars);
  print_shares(out, json_object_get(failures, "causes"), "cause");
  print_shares(out, json_object_get(failures, "classes"), "class");
  const json_t *sites = json_object_get(failures, "sites"), *advice = json_object_get(failures, "advice");
  if (json_array_size(sites) > 0)
    print_line(out, "", "those that found no room were allocated in:");
  print_sites(out, sites);
  for (size_t i = 0; i < json_array_size(advice); i++)
    print_line(out, "", "%s %s: %s", i == 0 ? "avoid it with" : "or with",
               get_text(json_array_get(advice, i), "change").chars,
               get_text(json_array_get(advice, i), "options").chars);
}

static void print_pins(const json_t *pins, FILE *out) {
  print_line(out, "Pins", "%s taken, %s released, at most %s held through a collection", get_count(pins, "taken").chars,
             get_count(pins, "released").chars, get_count(pins, "most_pinned_objects").chars);
  const json_t *imbalances = json_object_get(pins, "imbalances");
  for (size_t i = 0; i < json_array_size(imbalances) && i < TOP_NAMES; i++) {
    const json_t *row = json_array_get(imbalances, i);
    print_line(out, "", "unbalanced: %s %s, in %s", get_count(row, "count").chars, get_text(row, "problem").chars,
               get_text(row, "site").chars);
  }
}

static void print_classes(const json_t *root, FILE *out) {
  const json_t *unloaded = json_object_get(root, "class_unloading");
  Text gone = text_format("%s unloaded", get_count(unloaded, "classes").chars);
  if (!is_known(unloaded, "classes"))
    gone = text_format("unloading %s", gap_text(root, "unloaded_classes").chars);
  else if (is_known(unloaded, "counted_until_nanos"))
    gone = text_format("%s by %s, the last count", gone.chars, get_duration(unloaded, "counted_until_nanos").chars);
  else if (is_known(unloaded, "loaders"))
    gone = text_format("%s (hidden classes %s, loaders %s)", gone.chars, get_count(unloaded, "hidden_classes").chars,
                       get_count(unloaded, "loaders").chars);
  if (!print_gap(out, "Classes", root, "classes"))
    print_line(out, "Classes", "%s loaded, %s", get_count(root, "classes_loaded").chars, gone.chars);
  else if (is_known(unloaded, "classes"))
    print_line(out, "", "%s", gone.chars);
}

static void print_samples(const json_t *root, FILE *out) {
  const json_t *sites = json_object_get(root, "allocation_sites"), *methods = json_object_get(root, "hot_methods");
  const json_t *gc = json_object_get(root, "gc");
  if (!print_gap(out, "Allocation", root, "allocation"))
    print_line(out, "Allocation", "%s",
               is_known(gc, "allocated_bytes") ? get_bytes(gc, "allocated_bytes").chars : "not counted");
  print_sites(out, sites);
  if (!print_gap(out, "Hot methods", root, "hot_methods"))
    print_line(out, "Hot methods", "%s", text_counted(get_number(root, "execution_samples"), "sample").chars);
  for (size_t i = 0; is_top(methods, i, TOP_ROWS); i++) {
    const json_t *row = json_array_get(methods, i);
    print_line(out, "", "%5.1f%% %9s  %s", share(row), get_count(row, "samples").chars, get_text(row, "method").chars);
  }
}

void report_view_print(const json_t *root, FILE *out) {
  const json_t *recording = json_object_get(root, "recording");
  bool names_vm = json_is_string(json_object_get(recording, "vm"));
  fprintf(out, "%s: %s%s%s\n", get_text(root, "title").chars, get_duration(recording, "duration_nanos").chars,
          names_vm ? " on " : "", names_vm ? get_text(recording, "vm").chars : "");
  if (is_true(recording, "begins_late") && is_known(recording, "earlier_nanos"))
    fprintf(out, "The file begins %s into the run. Counts of classes and pins include that time.\n",
            get_duration(recording, "earlier_nanos").chars);
  fputc('\n', out);
  print_collections(root, out);
  print_failures("Promotion", root, "promotion_failures", out);
  print_failures("Evacuation", root, "evacuation_failures", out);
  if (!print_gap(out, "Pins", root, "pins"))
    print_pins(json_object_get(root, "pins"), out);
  print_classes(root, out);
  print_samples(root, out);
}
