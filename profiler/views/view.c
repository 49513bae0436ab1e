// Reads the recording into a model, has each part of the view add its keys to one JSON object, and then shows that
// object in the forms asked for. The page draws the heap over time whatever the view, so it always gets the report's.
#include "profiler/views/view.h"

#include "profiler/views/html_page.h"
#include "profiler/views/json_fields.h"
#include "profiler/views/leaks_view.h"
#include "profiler/views/report_view.h"
#include "profiler/views/types_view.h"

#include <errno.h>
#include <string.h>

// Never the command line, which may hold secrets. HotSpot records all of it, and Tenure only the program's name.
static const char *title_of(const Model *model) {
  const char *program = model->from_tenure && model->jvm ? model->jvm->java_arguments : NULL;
  return program && *program ? program : basename(model->path);
}

static json_t *build(const Model *model, const ViewOptions *options) {
  static const char *const names[] = {[VIEW_LEAKS] = "leaks", [VIEW_TYPES] = "types", [VIEW_REPORT] = "report"};
  json_t *root = json_object();
  put_string(root, "view", names[options->kind]);
  put_string(root, "title", text_safe(title_of(model)).chars);
  if (options->kind == VIEW_REPORT || options->html_path)
    report_view_add_json(model, root);
  if (options->kind != VIEW_TYPES)
    leaks_view_add_json(model, root);
  if (options->kind != VIEW_LEAKS)
    types_view_add_json(model, options->filter, root);
  return root;
}

static void print_text(const json_t *root, ViewKind kind) {
  bool brief = kind == VIEW_REPORT;
  if (brief)
    report_view_print(root, stdout);
  if (kind != VIEW_LEAKS)
    types_view_print(root, stdout, brief);
  if (kind != VIEW_TYPES)
    leaks_view_print(root, stdout, brief);
}

static bool write_json(const json_t *root, FILE *out) {
  return json_dumpf(root, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6)) == 0 &&
         fputc('\n', out) != EOF;
}

static bool is_standard_output(const char *path) { return path && strcmp(path, "-") == 0; }

static bool complain(const char *name) {
  fprintf(stderr, "tenure: cannot write %s: %s\n", text_safe(name).chars, strerror(errno));
  return false;
}

static bool write_file(const char *path, bool (*write)(const json_t *, FILE *), const json_t *root) {
  if (!path)
    return true;
  FILE *out = is_standard_output(path) ? stdout : fopen(path, "we");
  if (!out)
    return complain(path);
  bool written = write(root, out);
  return ((out == stdout || fclose(out) == 0) && written) || complain(path);
}

ViewResult view_show(const ViewOptions *options) {
  Model *model = model_load(options->recording_path);
  if (!model)
    return VIEW_FAILED;
  json_t *root = build(model, options);
  model_free(model);

  if (!is_standard_output(options->json_path) && !is_standard_output(options->html_path))
    print_text(root, options->kind);
  bool written = write_file(options->json_path, write_json, root);
  written &= write_file(options->html_path, html_page_write, root);
  written &= (fflush(stdout) == 0 && !ferror(stdout)) || complain("the standard output");
  bool found_leak = json_array_size(json_object_get(root, "leaks")) > 0;
  json_decref(root);
  return !written ? VIEW_FAILED : found_leak ? VIEW_FOUND_LEAK : VIEW_SHOWN;
}
