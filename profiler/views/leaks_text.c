// The text of a leak report, from its JSON. A report with nothing to accuse is kept to a few lines.
#include "profiler/views/leaks_view.h"

#include "profiler/views/json_fields.h"

#include <string.h>

enum {
  CLEAN_LINES = 11, // With the blank line before it, twelve.
  HOLDERS_SHOWN = 5,
  SMALLEST_SHOWN_SHARE = 50,
  FEWEST_SHOWN = 32, // Threads, descriptors or classes.
  NAMES_ON_A_LINE = 4,
  FAILING_FRAMES_SHOWN = 12,
};

static void print_in_full(const char *title, const json_t *holder, FILE *out) {
  const char *text = get_string(holder, "text"); // It was made safe line by line.
  fprintf(out, "\n%s%s\n%s", title, get_text(holder, "summary").chars, text ? text : "");
}

// These return how many lines they have printed.

static size_t print_line(const json_t *about, const char *key, FILE *out) {
  const char *text = get_string(about, key);
  return text ? (size_t)(fprintf(out, "%s\n", text) > 0) + (strchr(text, '\n') != NULL) : 0;
}

static size_t print_list(const char *lead, const json_t *items, FILE *out) {
  size_t count = json_array_size(items);
  for (size_t i = 0; i < count && i < NAMES_ON_A_LINE; i++) {
    const json_t *item = json_array_get(items, i);
    fprintf(out, "%s", i == 0 ? lead : "; ");
    if (json_is_string(item))
      fprintf(out, "'%s'", text_safe(json_string_value(item)).chars);
    else
      fprintf(out, "%s (%s%sby %s)", get_text(item, "name").chars,
              get_number(item, "retained_bytes") ? get_bytes(item, "retained_bytes").chars : "",
              get_number(item, "retained_bytes") ? ", " : "", get_text(item, "ignored_by").chars);
  }
  if (count > NAMES_ON_A_LINE)
    fprintf(out, "; and %zu more", count - NAMES_ON_A_LINE);
  return count > 0 && fputs(".\n", out) != EOF;
}

static bool is_memory(const json_t *holder) {
  return is_equal(holder, "kind", "heap") || is_equal(holder, "kind", "native");
}

static Text size_of(const json_t *holder) {
  if (!is_memory(holder))
    return text_format("%s %s", get_count(holder, "count").chars, get_string(holder, "kind"));
  return get_number(holder, "retained_bytes") ? get_bytes(holder, "retained_bytes")
                                              : text_counted(get_number(holder, "samples"), "sample");
}

// A field of the user's may lead to several of the JDK's piles.
static Text full_name(const json_t *holder) {
  const char *name = get_string(holder, "name"), *pile = get_string(holder, "pile");
  bool is_farther = pile && strchr(pile, '.') && pile[0] != '.' && strcmp(name, pile) != 0;
  return text_safe(is_farther ? text_format("%s > %s", name, pile).chars : name);
}

static bool is_worth_a_line(const json_t *holder, uint64_t live_bytes) {
  uint64_t size_bytes = get_number(holder, "retained_bytes");
  if (!is_memory(holder) && get_number(holder, "count") < FEWEST_SHOWN)
    return false;
  return !is_true(holder, "accused") &&
         (size_bytes == 0 || size_bytes >= live_bytes / SMALLEST_SHOWN_SHARE || is_equal(holder, "verdict", "growing"));
}

static size_t print_other_holders(const json_t *root, size_t most, FILE *out) {
  const json_t *about = json_object_get(root, "leak_search"), *holders = json_object_get(root, "holders");
  size_t printed = 0;
  for (size_t i = 0; i < json_array_size(holders) && printed < most; i++) {
    const json_t *holder = json_array_get(holders, i);
    if (!is_worth_a_line(holder, get_number(about, "live_bytes")))
      continue;
    if (printed++ == 0)
      fprintf(out, "\n%s:\n",
              is_true(about, "one_moment") ? "Other large holders" : "Largest holders that are explained");
    const char *location = get_string(holder, "location");
    bool has_reason = !is_true(about, "one_moment") || is_equal(holder, "verdict", "steady");
    fprintf(out, "  %11s  %s%s%s%s\n", size_of(holder).chars, full_name(holder).chars, has_reason ? ": " : "",
            has_reason ? get_text(holder, "reason").chars : "",
            location ? text_safe(text_format(" (%s)", location).chars).chars : "");
  }
  return printed > 0 ? printed + 2 : 0;
}

static size_t count_lines(const char *text) {
  size_t count = 0;
  for (; text && *text; text++)
    count += *text == '\n';
  return count;
}

// The one chain that keeps a stray loader is worth seeing even if that is no leak. One that is in use has many.
static bool is_stray(const json_t *group, size_t lines_left) {
  return json_array_size(json_object_get(group, "chains")) == 1 &&
         count_lines(get_string(group, "text")) + 2 <= lines_left;
}

static void print_explained(const json_t *root, size_t lines_left, FILE *out) {
  const json_t *loaders = json_object_get(root, "class_loaders"), *first = json_array_get(loaders, 0);
  bool in_full = first && !is_true(first, "accused") && is_stray(first, lines_left);
  if (in_full) {
    print_in_full("", first, out);
    lines_left -= count_lines(get_string(first, "text")) + 2;
  }
  size_t for_loaders = json_array_size(loaders) > in_full,
         room = lines_left > 2 + for_loaders ? lines_left - 2 - for_loaders : 0;
  lines_left -= print_other_holders(root, room < HOLDERS_SHOWN ? room : HOLDERS_SHOWN, out);
  for (size_t i = in_full; i < json_array_size(loaders) && lines_left > 0; i++) {
    const json_t *group = json_array_get(loaders, i);
    if (!is_true(group, "accused") && lines_left--)
      fprintf(out, "%s, by way of %s\n", get_text(group, "summary").chars, get_text(group, "name").chars);
  }
}

static void print_failing_thread(const json_t *thread, FILE *out) {
  const json_t *frames = json_object_get(thread, "stack");
  fprintf(out, "\nThread \"%s\" ran out of memory\n", get_text(thread, "name").chars);
  for (size_t i = 0; i < json_array_size(frames) && i < FAILING_FRAMES_SHOWN; i++)
    fprintf(out, "    at %s\n", text_safe(json_string_value(json_array_get(frames, i))).chars);
  if (json_array_size(frames) > FAILING_FRAMES_SHOWN)
    fprintf(out, "    and %s\n", text_counted(json_array_size(frames) - FAILING_FRAMES_SHOWN, "more frame").chars);
}

static void print_accused(const json_t *root, FILE *out) {
  const json_t *about = json_object_get(root, "leak_search"), *leaks = json_object_get(root, "leaks");
  const json_t *holders = json_object_get(root, "holders");
  for (size_t i = 0; i < json_array_size(leaks); i++)
    print_in_full(text_format("Leak %zu: ", i + 1).chars, json_array_get(leaks, i), out);
  for (size_t i = 0, number = 0; i < json_array_size(holders); i++) {
    const json_t *holder = json_array_get(holders, i);
    if (!is_true(holder, "accused"))
      continue;
    Text title = text_format("%s %zu: ", is_true(about, "one_moment") ? "Holder" : "Undecided", ++number);
    print_in_full(is_equal(holder, "verdict", "undecided") ? title.chars : "Largest holder: ", holder, out);
  }
  if (get_number(about, "unlisted") > 0)
    fprintf(out, "\n%s more had no room in the report.\n", get_count(about, "unlisted").chars);
}

void leaks_view_print(const json_t *root, FILE *out, bool brief) {
  const json_t *about = json_object_get(root, "leak_search"), *why = json_object_get(root, "why");
  fprintf(out, "%s\n", get_text(about, "summary").chars);
  size_t used = 1 + print_line(about, "missing", out) + print_line(about, "note", out);
  used += print_list("Ignored: ", json_object_get(root, "ignored"), out);
  used += print_list("Patterns that matched nothing: ", json_object_get(root, "unmatched_patterns"), out);
  if (json_object_get(about, "failing_thread"))
    print_failing_thread(json_object_get(about, "failing_thread"), out);
  if (json_is_object(why))
    print_in_full("", why, out);
  if (why && is_true(about, "one_moment"))
    return;
  print_accused(root, out);
  if (!brief && !why)
    print_explained(root, is_equal(root, "verdict", "clean") ? CLEAN_LINES - used : 2 * CLEAN_LINES, out);
  if (get_string(about, "next_step"))
    fprintf(out, "\n%s\n", get_text(about, "next_step").chars);
}
