// The page is a style sheet, the view's JSON and a script that builds the document from it. The script puts names
// only into text nodes, so the one place where a name could become markup is the JSON itself, and there `<` is escaped.
//
// Long lists repeat their keys and names, so the JSON is packed, and page/data.js unpacks it. Each text is given once,
// among the `words`, and a string holds its number. An array is led by null, and an object becomes its values, led by
// the number of the word that lists its keys.
#include "profiler/views/html_page.h"

#include "gc/base/buffer.h"
#include "profiler/views/json_fields.h"

#include <string.h>

static const unsigned char style[] = {
#include "profiler/views/page/page.css.inc"
    , 0};

// clang-format off
static const unsigned char script[] = {
#include "profiler/views/page/data.js.inc"
    ,
#include "profiler/views/page/elements.js.inc"
    ,
#include "profiler/views/page/amounts.js.inc"
    ,
#include "profiler/views/page/table.js.inc"
    ,
#include "profiler/views/page/chart.js.inc"
    ,
#include "profiler/views/page/icicle.js.inc"
    ,
#include "profiler/views/page/leaks.js.inc"
    ,
#include "profiler/views/page/timeline.js.inc"
    ,
#include "profiler/views/page/collector.js.inc"
    ,
#include "profiler/views/page/profiles.js.inc"
    ,
#include "profiler/views/page/page.js.inc"
    , 0};
// clang-format on

enum { MAX_SITES = 4000 };

// `words` has the number of each, and keeps their order.
static json_int_t number_of(json_t *words, const char *word) {
  if (!json_object_get(words, word))
    put_number(words, word, json_object_size(words));
  return json_integer_value(json_object_get(words, word));
}

static json_t *pack(json_t *value, json_t *words) {
  if (json_is_string(value))
    return json_sprintf("%" JSON_INTEGER_FORMAT, number_of(words, json_string_value(value)));
  if (!json_is_array(value) && !json_is_object(value))
    return json_incref(value);
  json_t *packed = json_pack("[n]"), *member;
  for (size_t i = 0; i < json_array_size(value); i++)
    json_array_append_new(packed, pack(json_array_get(value, i), words));
  Buffer keys = {0};
  const char *key;
  json_object_foreach(value, key, member) {
    buffer_append(&keys, key, strlen(key));
    buffer_append(&keys, " ", 1);
    json_array_append_new(packed, pack(member, words));
  }
  buffer_append(&keys, "", 1);
  if (json_is_object(value))
    json_array_set_new(packed, 0, json_integer(number_of(words, (const char *)keys.bytes)));
  buffer_free(&keys);
  return packed;
}

// Type profiles are the one list that the JSON never cuts. Those left here are the busiest, the varied ones first.
static json_t *with_fewer_sites(const json_t *root) {
  json_t *copy = json_copy((json_t *)root), *sites = json_object_get(root, "sites");
  if (json_array_size(sites) <= MAX_SITES)
    return copy;
  json_t *kept = put_new(copy, "sites", json_array());
  for (size_t i = 0; i < json_array_size(sites) && json_array_size(kept) < MAX_SITES; i++)
    if (i < MAX_SITES * 3 / 4 || get_number(json_array_get(sites, i), "classes") > 1)
      json_array_append(kept, json_array_get(sites, i));
  put_number(copy, "more_sites", json_array_size(sites) - json_array_size(kept));
  return copy;
}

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
  json_t *shown = with_fewer_sites(root), *words = json_object(), *list = json_array(), *number;
  json_t *packed = json_pack("{so so}", "root", pack(shown, words), "words", list);
  const char *word;
  json_object_foreach(words, word, number) json_array_append_new(list, json_string(word));
  bool written = json_dump_callback(packed, write_escaped, out, JSON_COMPACT | JSON_REAL_PRECISION(6)) == 0;
  json_decref(packed);
  json_decref(words);
  json_decref(shown);
  fprintf(out, "</script>\n<script>\n%s</script>\n</body>\n</html>\n", (const char *)script);
  return written && !ferror(out);
}
