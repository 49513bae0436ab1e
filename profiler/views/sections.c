// Each recording is read as if it were the only one. The JSON lists the results under "jvms", and the page holds each
// section's own page in a frame.
#include "profiler/views/sections.h"

#include "profiler/views/html_page.h"
#include "profiler/views/json_fields.h"

#include <string.h>
#include <sys/param.h>

// The JVM that runs the build, as opposed to one that it starts for the tests.
static bool is_build_tool(const json_t *jvm) {
  const char *title = get_string(jvm, "title");
  return leak_gate_is_build_tool(title) && (strstr(title, ".launcher.") || strstr(title, ".wrapper."));
}

static bool has_news(const json_t *jvm) {
  if (is_equal(jvm, "view", "types"))
    return json_array_size(json_object_get(jvm, "sites")) > 0;
  return is_equal(jvm, "view", "report") || view_verdict(jvm) != VIEW_SHOWN ||
         get_number(json_object_get(jvm, "why"), "count") > 0;
}

static void write_escaped(const char *text, FILE *out) {
  for (; *text; text++)
    fprintf(out, strchr("&<>\"", *text) ? "&#%d;" : "%c", *text);
}

static bool write_page(const json_t *root, FILE *out) {
  fputs("<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"color-scheme\" content=\"light dark\">"
        "<title>Tenure</title>\n<style>body{font:16px system-ui,sans-serif}summary{padding:.4em;cursor:pointer}"
        "iframe{width:100%;height:85vh;border:0}</style>\n",
        out);
  bool written = true;
  size_t i;
  const json_t *jvm;
  json_array_foreach(json_object_get(root, "jvms"), i, jvm) {
    AUTO_FREE char *page = NULL;
    FILE *inner = memory_stream(&page, &(size_t){0});
    written &= html_page_write(jvm, inner);
    fclose(inner);
    const char *verdict = get_string(jvm, "verdict");
    fprintf(out, "<details%s><summary>", has_news(jvm) ? " open" : "");
    write_escaped(get_string(jvm, "title"), out);
    fprintf(out, "%s%s</summary><iframe title=\"One JVM\" srcdoc=\"", verdict ? ": " : "", verdict ? verdict : "");
    write_escaped(page, out);
    fputs("\"></iframe></details>\n", out);
  }
  return fputs("</html>\n", out) >= 0 && written;
}

static void print_text(const json_t *root, const ViewOptions *options) {
  size_t i, quiet_count = 0;
  const json_t *jvms = json_object_get(root, "jvms"), *jvm;
  json_array_foreach(jvms, i, jvm) {
    quiet_count += !has_news(jvm);
    if (has_news(jvm)) {
      printf("\n== %s ==\n", get_string(jvm, "title"));
      view_print(jvm, options);
    }
  }
  if (quiet_count > 0)
    printf("\n%s in %s:\n", options->kind == VIEW_TYPES ? "No sites to show" : "No leaks found",
           text_counted(quiet_count, "JVM").chars);
  json_array_foreach(jvms, i, jvm) {
    size_t ignored = json_array_size(json_object_get(jvm, "ignored"));
    if (!has_news(jvm))
      printf("  %s%s\n", get_string(jvm, "title"),
             ignored ? text_format(" (%s left out)", text_counted(ignored, "holder").chars).chars : "");
  }
}

static ViewResult read_jvm(ViewOptions options, const char *path, bool of_build_tool, json_t **jvm) {
  options.paths = (char *[]){(char *)path, NULL};
  options.leaks->gate.of_build_tool = of_build_tool;
  return view_read(&options, jvm);
}

ViewResult sections_show(const ViewOptions *options, bool is_complete) {
  ViewResult worst = is_complete ? VIEW_NEVER_STARTED : VIEW_CANNOT_TELL;
  json_t *jvms = json_array(), *root = json_pack("{so}", "jvms", jvms);
  size_t count = 0;
  while (options->paths[count])
    count++;
  // Last to first, since a tool starts before its tests. If they have no JVM of their own, all in the tool's counts.
  for (bool has_program = false; count-- > 0;) {
    const char *path = options->paths[count];
    json_t *jvm = NULL;
    ViewResult result = read_jvm(*options, path, false, &jvm);
    if (jvm && result != VIEW_SHOWN && has_program && is_build_tool(jvm)) {
      json_decrefp(&jvm);
      result = read_jvm(*options, path, true, &jvm);
    }
    worst = MAX(worst, result);
    if (jvm && (result != VIEW_SHOWN || !is_equal(jvm, "title", basename(path)))) {
      has_program |= !is_build_tool(jvm) && !is_equal(jvm, "title", "net.bytebuddy.agent.Attacher");
      json_array_insert(jvms, 0, jvm); // And not one without a program, as in `java -version`.
    }
    json_decref(jvm);
  }
  if (options->kind != VIEW_TYPES)
    put_string(root, "verdict", worst == VIEW_FOUND_LEAK ? "leak" : worst == VIEW_SHOWN ? "clean" : "undecided");
  bool written = view_deliver(root, options, write_page, print_text);
  json_decref(root);
  return written ? worst : VIEW_FAILED;
}
