// The page is a style sheet, the view's JSON and a script that builds the document from it. The script puts names
// only into text nodes, so the one place where a name could become markup is the JSON itself, and there `<` is escaped.
#include "profiler/views/html_page.h"

static const unsigned char style[] = {
#include "profiler/views/page.css.inc"
    , 0};

static const unsigned char script[] = {
#include "profiler/views/page.js.inc"
    , 0};

static int write_escaped(const char *json, size_t size_bytes, void *out) {
  for (size_t i = 0; i < size_bytes; i++)
    if ((json[i] == '<' ? fputs("\\u003c", out) : fputc(json[i], out)) == EOF)
      return -1;
  return 0;
}

bool html_page_write(const json_t *root, FILE *out) {
  fprintf(out,
          "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
          "<title>Tenure</title>\n<style>\n%s</style>\n"
          "<body>\n<noscript>This page draws itself with JavaScript. Use --json for the same data.</noscript>\n"
          "<script type=\"application/json\" id=\"data\">",
          (const char *)style);
  bool written = json_dump_callback(root, write_escaped, out, JSON_COMPACT) == 0;
  fprintf(out, "</script>\n<script>\n%s</script>\n</body>\n</html>\n", (const char *)script);
  return written && !ferror(out);
}
