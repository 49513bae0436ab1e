// Shows the latest snapshot of type profiles in a recording, with the sites of classes that unloaded before it.
// Counts only grow, so earlier snapshots add nothing. A site that several class loaders have is added up into one.
#include "profiler/views/types_view.h"

#include "profiler/views/json_fields.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SITES_SHOWN = 40, BUSIEST_SITES = 20, MAX_ROWS_SHOWN = 8, BRIEF_SITES = 3 };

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

static int compare_counts(const void *a, const void *b, void *name_key) {
  const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
  int order = compare_falling(get_number(left, "count"), get_number(right, "count"));
  if (order == 0)
    order = strcmp(get_string(left, name_key), get_string(right, name_key));
  return order ? order : compare_falling(get_number(right, "bci"), get_number(left, "bci"));
}

static void sort_by_count(json_t *list, char *name_key) {
  size_t count = json_array_size(list);
  AUTO_FREE json_t **items = memory_allocate(count, sizeof *items);
  for (size_t i = 0; i < count; i++)
    items[i] = json_incref(json_array_get(list, i));
  qsort_r(items, count, sizeof *items, compare_counts, name_key);
  for (size_t i = 0; i < count; i++)
    json_array_set_new(list, i, items[i]);
}

// The receiver rows of a recording. Those of a site are together.
typedef struct {
  const ReceiverRowEvent *const *all;
  size_t count;
  Table first_by_site;
} Rows;

static Rows index_rows(const Model *model) {
  Rows rows = {0};
  rows.all = MODEL_EVENTS(model, ReceiverRow, &rows.count);
  for (size_t i = 0; i < rows.count; i++)
    if (i == 0 || rows.all[i]->profile_id != rows.all[i - 1]->profile_id)
      table_put(&rows.first_by_site, rows.all[i]->profile_id, (void *)&rows.all[i]);
  return rows;
}

static void add_to(json_t *object, const char *key, uint64_t amount) {
  put_number(object, key, get_number(object, key) + amount);
}

static json_t *site_json(const TypeProfileEvent *site) {
  json_t *object = json_object();
  put_string(object, "method", text_method(site->site.method).chars);
  put_string(object, "descriptor", site->site.method->descriptor);
  put_number(object, "line", site->site.line);
  put_string(object, "location", text_location(&site->site).chars);
  put_number(object, "bci", site->site.bci);
  put_string(object, "opcode", site->opcode);
  put_string(object, "target", site->target);
  put_new(object, "rows", json_array());
  return object;
}

// `known` has each site and each row so far, by name.
static void add_site(const TypeProfileEvent *site, const Rows *rows, json_t *known, json_t *list) {
  static const char *const morphisms[] = {"only null", "monomorphic", "bimorphic", "megamorphic"};
  const RecordedMethod *method = site->site.method;
  Text key = text_format("%p %p %p %d %d", (const void *)method->type->name, (const void *)method->name,
                         (const void *)method->descriptor, site->site.line, site->site.bci); // Names are kept once.
  json_t *object = json_object_get(known, key.chars);
  bool is_copy = object != NULL;
  if (!is_copy)
    json_array_append(list, object = put_new(known, key.chars, site_json(site)));
  add_to(object, "loaders", 1);
  add_to(object, "count", site->count);
  add_to(object, "other", site->other);

  // The first format does not say how many classes have unloaded.
  bool is_exact = site->other <= 1 || site->other_classes > 0;
  uint64_t classes = site->other_classes > 0 ? site->other_classes : site->other > 0, nulls = site->count - site->other;
  const ReceiverRowEvent *const *event = table_get(&rows->first_by_site, site->id);
  for (; event && event < rows->all + rows->count && (*event)->profile_id == site->id; event++, classes++) {
    Text class = text_class((*event)->type), row_key = text_format("%s %s", key.chars, class.chars);
    json_t *row = is_copy ? json_object_get(known, row_key.chars) : NULL;
    if (!row)
      json_object_set(known, row_key.chars, row = append_object(json_object_get(object, "rows")));
    put_string(row, "class", class.chars);
    add_to(row, "count", (*event)->count);
    nulls -= (*event)->count;
  }
  add_to(object, "null", nulls <= site->count ? nulls : 0);
  if (classes >= get_number(object, "classes")) {
    put_number(object, "classes", classes);
    put_string(object, "morphism",
               classes >= 3 ? morphisms[3]
               : is_exact   ? morphisms[classes]
                            : "morphism not recorded");
  }
}

void types_view_add_json(const Model *model, const char *filter, json_t *root) {
  size_t count;
  const TypeProfileEvent *const *events = MODEL_EVENTS(model, TypeProfile, &count);
  int64_t snapshot_nanos = INT64_MAX;
  for (size_t i = 0; i < count; i++)
    if (!events[i]->unloaded)
      snapshot_nanos = events[i]->start_nanos;
  put_boolean(root, "has_type_profiles", count > 0);
  json_t *list = put_new(root, "sites", json_array()), *known = json_object();
  Rows rows = index_rows(model);
  for (size_t i = 0; i < count; i++) {
    int64_t nanos = events[i]->start_nanos;
    if ((events[i]->unloaded ? nanos <= snapshot_nanos : nanos == snapshot_nanos) && is_selected(events[i], filter))
      add_site(events[i], &rows, known, list);
  }
  sort_by_count(list, "method");
  for (size_t i = 0; i < json_array_size(list); i++)
    sort_by_count(json_object_get(json_array_get(list, i), "rows"), "class");
  table_clear(&rows.first_by_site);
  json_decref(known);
}

static void print_share(FILE *out, uint64_t count, const json_t *site, const char *name) {
  if (count > 0)
    fprintf(out, "%15s  %5.1f%%  %s\n", text_count(count).chars, percent(count, get_number(site, "count")), name);
}

static void print_site(const json_t *site, FILE *out) {
  bool has_target = json_string_length(json_object_get(site, "target")) > 0;
  fprintf(out, "\n%s (%s): %s%s%s\n", get_text(site, "method").chars, get_text(site, "location").chars,
          get_text(site, "opcode").chars, has_target ? " " : "", has_target ? get_text(site, "target").chars : "");
  Text copies = text_format(", in %s class loaders", get_count(site, "loaders").chars);
  fprintf(out, "%15s  %s%s\n", get_count(site, "count").chars, get_text(site, "morphism").chars,
          get_number(site, "loaders") > 1 ? copies.chars : "");
  const json_t *rows = json_object_get(site, "rows");
  uint64_t unshown = 0;
  for (size_t i = 0; i < json_array_size(rows); i++) {
    const json_t *row = json_array_get(rows, i);
    if (i < MAX_ROWS_SHOWN)
      print_share(out, get_number(row, "count"), site, get_text(row, "class").chars);
    else
      unshown += get_number(row, "count");
  }
  print_share(out, unshown, site, text_format("(%zu more)", json_array_size(rows) - MAX_ROWS_SHOWN).chars);
  print_share(out, get_number(site, "other"), site, "(classes since unloaded)");
  print_share(out, get_number(site, "null"), site, "(null)");
}

static bool meets_several_classes(const json_t *site) { return get_number(site, "classes") > 1; }

static void print_brief(const json_t *sites, FILE *out) {
  fprintf(out, "Types        %s profiled\n", text_counted(json_array_size(sites), "site").chars);
  for (size_t i = 0, shown = 0; i < json_array_size(sites) && shown < BRIEF_SITES; i++) {
    const json_t *site = json_array_get(sites, i);
    if (!meets_several_classes(site))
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
  size_t busiest = count <= MAX_SITES_SHOWN ? count : BUSIEST_SITES, shown = 0;
  for (size_t i = 0; i < count && shown < MAX_SITES_SHOWN; i++) {
    const json_t *site = json_array_get(sites, i);
    if (i >= busiest && !meets_several_classes(site))
      continue;
    if (shown++ == busiest)
      fputs("\nOf the rest, the busiest that meet several classes:\n", out);
    print_site(site, out);
  }
  if (shown < count)
    fprintf(out, "\n%s more: narrow the list with --filter, or get all with --json.\n",
            text_count(count - shown).chars);
}

void types_view_print(const json_t *root, FILE *out, bool brief) {
  if (is_true(root, "has_type_profiles"))
    (brief ? print_brief : print_all)(json_object_get(root, "sites"), out);
  else if (!brief)
    fputs("This recording has no type profiles. Run `tenure types PROGRAM`, or record on Tenure with "
          "-XX:+ExactTypeProfiles.\n",
          out);
}
