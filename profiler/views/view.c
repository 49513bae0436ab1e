// Reads the recording into a model, has each part of the view add its keys to one JSON object, and then shows that
// object in the forms asked for. The page draws the heap over time whatever the view, so it always gets the report's.
#include "profiler/views/view.h"

#include "profiler/views/html_page.h"
#include "profiler/views/json_fields.h"
#include "profiler/views/leaks_view.h"
#include "profiler/views/pictures.h"
#include "profiler/views/report_view.h"
#include "profiler/views/types_view.h"

#include <errno.h>
#include <string.h>

// Never the command line, which may hold secrets. HotSpot records all of it, and Tenure only the program's name.
static const char *title_of(const Model *model) {
  const char *program = model->from_tenure && model->jvm ? model->jvm->java_arguments : NULL;
  return program && *program ? program : basename(model->path);
}

static bool cannot_tell(const json_t *root) {
  return json_is_false(json_object_get(json_object_get(root, "leak_search"), "searched"));
}

static json_t *new_root(const ViewOptions *options, const char *title) {
  static const char *const names[] = {[VIEW_LEAKS] = "leaks", [VIEW_TYPES] = "types", [VIEW_REPORT] = "report"};
  json_t *root = json_object();
  put_string(root, "view", names[options->kind]);
  put_string(root, "title", text_safe(title).chars);
  return root;
}

static void add_leaks(const LeakReport *leaks, const ViewOptions *options, json_t *root) {
  leaks_view_add_json(leaks, options->leaks, root);
  if (options->html_path)
    pictures_add_heap(&leaks->findings, root);
}

static json_t *build(const Model *model, const LeakReport *leaks, const ViewOptions *options) {
  json_t *root = new_root(options, title_of(model));
  if (options->kind == VIEW_REPORT || options->html_path)
    report_view_add_json(model, root);
  if (options->kind != VIEW_TYPES)
    add_leaks(leaks, options, root);
  json_t *about = json_object_get(root, "leak_search");
  if (options->follows_program && cannot_tell(root))
    put_string(about, "note", "The program or its recording ended before a search was complete.");
  else if (json_is_null(json_object_get(root, "why")))
    put_string(about, "note", "The recording was not made with this --why. Give it to a program, or to a heap dump.");
  if (options->kind != VIEW_LEAKS)
    types_view_add_json(model, options->filter, root);
  if (options->html_path)
    pictures_add_calls(model, root);
  return root;
}

void view_print(const json_t *root, const ViewOptions *options) {
  if (options->follows_program)
    putchar('\n');
  switch (options->kind) {
  case VIEW_LEAKS: leaks_view_print(root, stdout, false); break;
  case VIEW_TYPES: types_view_print(root, stdout, false); break;
  case VIEW_REPORT:
    report_view_print(root, stdout);
    types_view_print(root, stdout, true);
    putchar('\n');
    leaks_view_print(root, stdout, true);
  }
}

static bool write_json(const json_t *root, FILE *out) {
  return json_dumpf(root, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6)) == 0 &&
         fputc('\n', out) != EOF;
}

bool view_is_standard_output(const char *path) { return path && strcmp(path, "-") == 0; }

static bool complain(const char *name) {
  fprintf(stderr, "tenure: cannot write %s: %s\n", text_safe(name).chars, strerror(errno));
  return false;
}

static bool flush_output(void) { return (fflush(stdout) == 0 && !ferror(stdout)) || complain("the standard output"); }

// Returns NULL with errno set, which `close_output` then tells of.
static FILE *open_output(const char *path) { return view_is_standard_output(path) ? stdout : fopen(path, "we"); }

static bool close_output(FILE *out, const char *path, bool written) {
  return out == stdout || (out && fclose(out) == 0 && written) || complain(path);
}

static bool write_file(const char *path, ViewWriter *write, const json_t *root) {
  FILE *out = path ? open_output(path) : NULL;
  return !path || close_output(out, path, out && write(root, out));
}

bool view_write_json(const json_t *root, const char *path) {
  return write_file(path, write_json, root) && flush_output();
}

static bool write_folded(const Model *model, const char *path) {
  FILE *out = open_output(path);
  return close_output(out, path, out && call_tree_write_folded(&model->time, out));
}

ViewResult view_verdict(const json_t *root) {
  const char *verdict = get_string(root, "verdict");
  if (!verdict || strcmp(verdict, "clean") == 0)
    return VIEW_SHOWN;
  return strcmp(verdict, "leak") == 0 ? VIEW_FOUND_LEAK : cannot_tell(root) ? VIEW_CANNOT_TELL : VIEW_UNDECIDED;
}

// The text comes last, because a reader of the standard output that has seen enough ends this process.
bool view_deliver(const json_t *root, const ViewOptions *options, ViewWriter *write_page, ViewPrinter *print) {
  bool written = write_file(options->html_path, write_page, root);
  written &= write_file(options->json_path, write_json, root);
  if (!view_is_standard_output(options->json_path) && !view_is_standard_output(options->html_path) &&
      !view_is_standard_output(options->folded_path))
    print(root, options);
  return flush_output() && written;
}

// Leaves `root` NULL, and returns why, if there is nothing to show.
static ViewResult read_recordings(const ViewOptions *options, size_t count, LeakReport *leaks, json_t **root) {
  AUTO_FREE Model **models = memory_allocate(count, sizeof *models);
  bool usable = true;
  for (size_t i = 0; usable && i < count; i++)
    usable = (models[i] = model_load(options->paths[i])) != NULL;
  bool never_started = usable && models[count - 1]->never_started;
  if (usable && count > 1)
    usable = leak_report_from_recordings(leaks, models, count);
  else if (usable && options->kind != VIEW_TYPES)
    leak_report_from_recording(leaks, models[0]);
  if (usable && !never_started && (!options->folded_path || write_folded(models[0], options->folded_path)))
    *root = build(models[count - 1], leaks, options);
  for (size_t i = 0; i < count; i++)
    model_free(models[i]);
  return never_started ? VIEW_NEVER_STARTED : VIEW_FAILED;
}

ViewResult view_read(const ViewOptions *options, json_t **root) {
  size_t count = 1;
  while (options->paths[count])
    count++;
  if (count > HISTORY_MAX) {
    fprintf(stderr, "tenure: at most %d files can be compared\n", HISTORY_MAX);
    return VIEW_FAILED;
  }
  AUTO_FREE LeakReport *leaks = memory_allocate(1, sizeof *leaks);
  ViewResult why_not = VIEW_FAILED;
  if (!options->are_dumps)
    why_not = read_recordings(options, count, leaks, root);
  else if (leak_report_from_dumps(leaks, options->paths, options->leaks))
    add_leaks(leaks, options, *root = new_root(options, basename(options->paths[count - 1])));
  leak_report_free(leaks);
  return *root ? view_verdict(*root) : why_not;
}

ViewResult view_show(const ViewOptions *options) {
  json_t *root = NULL;
  ViewResult result = view_read(options, &root);
  if (root && !view_deliver(root, options, html_page_write, view_print))
    result = VIEW_FAILED;
  json_decref(root);
  return result;
}
