// Shows the latest snapshot of type profiles in a recording, with the sites of classes that unloaded before it.
// Counts only grow, so earlier snapshots add nothing.
#include "profiler/views/types_view.h"

#include "profiler/views/json_fields.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SITES_SHOWN = 40, MAX_ROWS_SHOWN = 8, BRIEF_SITES = 3 };

// `boundaries` are the characters that may follow the prefix.
static bool is_within(const char *name, const char *prefix, const char *boundaries) {
  size_t length = strlen(prefix);
  return strncmp(name, prefix, length) == 0 && (name[length] == '\0' || strchr(boundaries, name[length]));
}

static bool is_selected(const TypeProfileEvent *site, const char *filter) {
  const RecordedMethod *method = site->site.method;
  if (!method || !method->type || method->hidden)
    return false;
  if (!filter)
    return !text_is_library_class(method->type);
  Text name = text_class(method->type), prefix = text_class_name(filter);
  for (size_t end = strlen(prefix.chars); end > 0 && strchr(".*", prefix.chars[end - 1]); end--)
    prefix.chars[end - 1] = '\0'; // As in com.example.*
  const char *dot = strrchr(name.chars, '.');
  return prefix.chars[0] == '\0' || is_within(name.chars, prefix.chars, ".$") ||
         (dot && is_within(dot + 1, prefix.chars, "$"));
}

static int compare_falling(uint64_t left, uint64_t right) { return (left < right) - (left > right); }

static int compare_sites(const void *a, const void *b) {
  const TypeProfileEvent *left = *(const TypeProfileEvent *const *)a, *right = *(const TypeProfileEvent *const *)b;
  if (left->count != right->count)
    return compare_falling(left->count, right->count);
  if (left->site.method != right->site.method)
    return strcmp(text_method(left->site.method).chars, text_method(right->site.method).chars);
  return compare_falling(right->site.bci, left->site.bci);
}

// The receiver rows of a recording. Those of a site are together.
typedef struct {
  const ReceiverRowEvent *const *all;
  size_t count;
  JfrTable first_by_site;
} Rows;

static Rows index_rows(const Model *model) {
  Rows rows = {0};
  rows.all = MODEL_EVENTS(model, ReceiverRow, &rows.count);
  for (size_t i = 0; i < rows.count; i++)
    if (i == 0 || rows.all[i]->profile_id != rows.all[i - 1]->profile_id)
      jfr_table_put(&rows.first_by_site, rows.all[i]->profile_id, (void *)&rows.all[i]);
  return rows;
}

static json_t *rows_of(const TypeProfileEvent *site, const Rows *rows) {
  json_t *list = json_array();
  const ReceiverRowEvent *const *row = jfr_table_get(&rows->first_by_site, site->id);
  for (; row && row < rows->all + rows->count && (*row)->profile_id == site->id; row++) {
    json_t *object = append_object(list);
    put_string(object, "class", text_class((*row)->type).chars);
    put_number(object, "count", (*row)->count);
  }
  return list;
}

static const char *morphism(size_t class_count) {
  static const char *const words[] = {"only null", "monomorphic", "bimorphic", "megamorphic"};
  return words[class_count < 3 ? class_count : 3];
}

static void add_site(const TypeProfileEvent *site, json_t *rows, json_t *object) {
  put_string(object, "method", text_method(site->site.method).chars);
  put_string(object, "descriptor", site->site.method->descriptor);
  put_number(object, "line", site->site.line);
  put_string(object, "location", text_location(&site->site).chars);
  put_number(object, "bci", site->site.bci);
  put_string(object, "opcode", site->opcode);
  put_string(object, "target", site->target);
  put_number(object, "count", site->count);
  put_string(object, "morphism", morphism(json_array_size(rows) + (site->other > 0)));
  put_new(object, "rows", rows);
  put_number(object, "other", site->other);
}

void types_view_add_json(const Model *model, const char *filter, json_t *root) {
  size_t event_count, count = 0;
  const TypeProfileEvent *const *events = MODEL_EVENTS(model, TypeProfile, &event_count);
  const TypeProfileEvent **sites = jfr_allocate(event_count, sizeof *sites);
  int64_t snapshot_nanos = 0;
  for (size_t i = 0; i < event_count; i++)
    if (!events[i]->unloaded)
      snapshot_nanos = events[i]->start_nanos;
  for (size_t i = 0; i < event_count; i++)
    if ((events[i]->unloaded || events[i]->start_nanos == snapshot_nanos) && is_selected(events[i], filter))
      sites[count++] = events[i];
  qsort(sites, count, sizeof *sites, compare_sites);
  put_boolean(root, "has_type_profiles", event_count > 0);
  json_t *list = put_new(root, "sites", json_array());
  Rows rows = index_rows(model);
  for (size_t i = 0; i < count; i++)
    add_site(sites[i], rows_of(sites[i], &rows), append_object(list));
  jfr_table_clear(&rows.first_by_site);
  free(sites);
}

static void print_share(FILE *out, uint64_t count, const json_t *site, const char *name) {
  if (count > 0)
    fprintf(out, "%15s  %5.1f%%  %s\n", text_count(count).chars, percent(count, get_number(site, "count")), name);
}

static void print_site(const json_t *site, FILE *out) {
  bool has_target = json_string_length(json_object_get(site, "target")) > 0;
  fprintf(out, "\n%s (%s): %s%s%s\n", get_text(site, "method").chars, get_text(site, "location").chars,
          get_text(site, "opcode").chars, has_target ? " " : "", has_target ? get_text(site, "target").chars : "");
  fprintf(out, "%15s  %s\n", get_count(site, "count").chars, get_text(site, "morphism").chars);
  const json_t *rows = json_object_get(site, "rows");
  uint64_t unshown = 0, classified = get_number(site, "other");
  for (size_t i = 0; i < json_array_size(rows); i++) {
    const json_t *row = json_array_get(rows, i);
    classified += get_number(row, "count");
    if (i < MAX_ROWS_SHOWN)
      print_share(out, get_number(row, "count"), site, get_text(row, "class").chars);
    else
      unshown += get_number(row, "count");
  }
  print_share(out, unshown, site, text_format("(%zu more)", json_array_size(rows) - MAX_ROWS_SHOWN).chars);
  print_share(out, get_number(site, "other"), site, "(classes since unloaded)");
  if (classified < get_number(site, "count"))
    print_share(out, get_number(site, "count") - classified, site, "(null)");
}

static void print_brief(const json_t *sites, FILE *out) {
  fprintf(out, "Types        %s outside the JDK\n", text_counted(json_array_size(sites), "site").chars);
  for (size_t i = 0, shown = 0; i < json_array_size(sites) && shown < BRIEF_SITES; i++) {
    const json_t *site = json_array_get(sites, i);
    if (json_array_size(json_object_get(site, "rows")) < 2)
      continue;
    fprintf(out, "%29s  %s (%s), %s\n", get_count(site, "count").chars, get_text(site, "method").chars,
            get_text(site, "location").chars, get_text(site, "morphism").chars);
    shown++;
  }
}

static void print_all(const json_t *sites, FILE *out) {
  size_t count = json_array_size(sites);
  if (count == 0) {
    fputs("No virtual call, cast or array store was reached in the selected classes.\n", out);
    return;
  }
  fprintf(out, "Type profiles of %s, busiest first\n", text_counted(count, "site").chars);
  for (size_t i = 0; i < count && i < MAX_SITES_SHOWN; i++)
    print_site(json_array_get(sites, i), out);
  if (count > MAX_SITES_SHOWN)
    fprintf(out, "\n%s more: narrow the list with --filter, or get all with --json.\n",
            text_count(count - MAX_SITES_SHOWN).chars);
}

void types_view_print(const json_t *root, FILE *out, bool brief) {
  if (json_is_true(json_object_get(root, "has_type_profiles")))
    (brief ? print_brief : print_all)(json_object_get(root, "sites"), out);
  else if (!brief)
    fputs("This recording has no type profiles. Run `tenure types PROGRAM`, or record on Tenure with "
          "-XX:+ExactTypeProfiles.\n",
          out);
}
