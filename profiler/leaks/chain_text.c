// The steps inside a collection say how it is built and nothing of why it is held, so they become one line that says
// which part of it is meant: each element, each key or each value.
#include "profiler/leaks/chain_text.h"

#include "profiler/leaks/java_names.h"

#include <string.h>

enum { MAX_COLUMN = 56, MAX_SEGMENTS = 1024, MAX_TAIL_LINES = 5 };

static bool is_users_field(const ChainStep *step) {
  return (step->kind == STEP_STATIC || step->kind == STEP_FIELD) && !java_is_library(step->name);
}

// A step from a collection or its insides that is, or may lead on to, one of many.
static bool is_inner_step(const ChainStep *step) {
  return step->kind == STEP_ELEMENT || (step->kind == STEP_FIELD && java_is_in_collection(step->name));
}

static bool leads_inside(const ChainStep *step) {
  const char *type = step->type;
  bool wrapped = step->kind == STEP_FIELD && java_is_in_collection(type) && java_field(step->name) == JAVA_WRAPPED;
  return java_is_array(type) || (java_is_in_collection(type) && strchr(type, '$')) || wrapped;
}

// How many steps from `first` on are a collection's insides, or 0.
static size_t inner_length(const Chain *chain, size_t first) {
  const ChainStep *steps = chain->steps.items;
  size_t end = first;
  bool many = false;
  while (end < chain->steps.count && is_inner_step(&steps[end])) {
    many |= steps[end].kind == STEP_ELEMENT || steps[end].repeats > 0 || java_field(steps[end].name) == JAVA_KEY;
    if (!leads_inside(&steps[end++]))
      break;
  }
  bool is_lone_field = end == first + 1 && steps[first].kind == STEP_FIELD; // Its name says more than "each".
  return many && !is_lone_field ? end - first : 0;
}

static const char *inner_label(const ChainStep *steps, size_t length) {
  bool set = false;
  for (size_t i = 0; i < length; i++) {
    JavaField field = java_field(steps[i].name);
    set |= strstr(steps[i].name, "Set.") != NULL;
    if (field == JAVA_KEY && !set && strstr(steps[i].name, ".key"))
      return "each key";
    if (field == JAVA_VALUE)
      return "each value";
  }
  return "each element";
}

static const char *short_name(const char *name) { return java_is_library(name) ? java_simple_name(name) : name; }

static bool same_project(const char *field, const char *other) {
  return text_is_same_project(field, java_simple_name(field) - field, other, java_simple_name(other) - other);
}

Text chain_text_label(const ChainStep *step) {
  if (step->kind == STEP_CLASS)
    return text_format("its class");
  if (step->kind == STEP_ROOT)
    return text_format("%s", step->name);
  if (step->kind == STEP_STATIC)
    return text_format("static %s", short_name(step->name));
  return text_format("%s", java_simple_name(step->name)); // The line above tells the package.
}

// The steps that make one line.
typedef struct {
  const ChainStep *first, *last;
  uint32_t left_out; // If it is not 0, the line stands for so many others.
  bool inner, suspect, piles_up;
} Segment;

static size_t split(const Chain *chain, Segment *segments) {
  size_t count = 0;
  for (size_t i = 0; i < chain->steps.count && count < MAX_SEGMENTS; count++) {
    size_t inner = inner_length(chain, i), last = inner ? i + inner - 1 : i;
    segments[count] = (Segment){.first = &chain->steps.items[i], .last = &chain->steps.items[last], .inner = inner > 0};
    // A pile inside a collection belongs to the line that leads to the collection.
    for (; i <= last; i++)
      segments[i < last && count > 0 ? count - 1 : count].piles_up |= chain->steps.items[i].piles_up;
  }
  return count;
}

// The fields outside the JDK are suspects as far as the pile. Beyond it they only say what is in each item, unless the
// same code has another collection or a loop there. Returns how many lines it takes to show the pile and the suspects.
static size_t mark_suspects(Segment *segments, size_t count) {
  const char *suspect = NULL;
  size_t end = 0;
  for (bool piled = false; end < count && !piled; end++) {
    for (size_t i = 0; segments[end].first->kind == STEP_ROOT && i < end; i++) // They only lead to a parked thread.
      segments[i].suspect = false;
    segments[end].suspect = is_users_field(segments[end].first);
    suspect = segments[end].suspect ? segments[end].first->name : suspect;
    piled = segments[end].piles_up;
  }
  for (size_t i = end; i < count && !java_is_class(segments[i - 1].last->type); i++) {
    const ChainStep *step = segments[i].first;
    if (is_users_field(step) && suspect && !same_project(step->name, suspect))
      break;
    segments[i].suspect = is_users_field(step) && (step->repeats > 0 || (i + 1 < count && segments[i + 1].inner));
    end = segments[i].suspect ? i + 1 : end;
  }
  return end;
}

// Puts one line in place of those in [first, end), and returns the new count.
static size_t leave_out(Segment *segments, size_t count, size_t first, size_t end) {
  Segment gap = {.last = segments[end - 1].last};
  for (size_t i = first; i < end; i++) {
    gap.left_out += segments[i].left_out ? segments[i].left_out : 1;
    gap.piles_up |= segments[i].piles_up;
  }
  segments[first] = gap;
  memmove(&segments[first + 1], &segments[end], (count - end) * sizeof *segments);
  return count - (end - first - 1);
}

static ChainLine line_of(const Segment *segment) {
  ChainLine line = {.type = text_format("%s", short_name(segment->last->type)),
                    .suspect = segment->suspect,
                    .piles_up = segment->piles_up};
  if (segment->left_out > 0) {
    line.label = text_format("... %u more steps", segment->left_out);
  } else if (segment->inner) {
    line.label = text_format("%s", inner_label(segment->first, segment->last - segment->first + 1));
  } else {
    line.label = chain_text_label(segment->first);
    line.repeats = segment->first->repeats;
    line.thread = segment->first->thread;
  }
  return line;
}

// The root, the lines just above the pile and the end say the most.
void chain_text_fold(const Chain *chain, ChainLines *folded) {
  Segment segments[MAX_SEGMENTS];
  size_t count = split(chain, segments), end = mark_suspects(segments, count);
  if (count - end > MAX_TAIL_LINES)
    count = leave_out(segments, count, end + 1, count - 2);
  if (count > CHAIN_MAX_LINES)
    count = leave_out(segments, count, 2, count - CHAIN_MAX_LINES + 3);
  for (folded->count = 0; folded->count < count; folded->count++)
    folded->lines[folded->count] = line_of(&segments[folded->count]);
}

uint64_t chain_text_hash(const Chain *chain, bool to_pile) {
  ChainLines folded;
  chain_text_fold(chain, &folded);
  uint64_t hash = 1;
  for (const ChainLine *line = folded.lines; line < folded.lines + folded.count; line++) {
    hash = text_hash(text_hash(hash, line->label.chars) + 1, line->type.chars) + 1;
    if (to_pile && line->piles_up)
      break;
  }
  return hash;
}

// Counts characters rather than bytes, and two for each of the East Asian ones, which are twice as wide.
static int width_of(const char *text) {
  int width = 0;
  for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++)
    width += ((*byte & 0xc0) != 0x80) + (*byte >= 0xe3 && *byte <= 0xed);
  return width;
}

static int widen(int width, const char *text) { return width_of(text) > width ? width_of(text) : width; }

// A long name loses the middle of its packages, so that the columns stay narrow and the class can still be read.
static Text fit(const char *untrusted) {
  Text text = text_safe(untrusted);
  const char *name = strrchr(text.chars, ' ') ? strrchr(text.chars, ' ') + 1 : text.chars;
  const char *simple = java_simple_name(name), *second = name + strcspn(name, ".");
  if (width_of(text.chars) <= MAX_COLUMN || strchr(text.chars, '"') || simple - second <= (ptrdiff_t)strlen("..."))
    return text;
  return text_format("%.*s...%s", (int)(second - text.chars), text.chars, simple);
}

// The field width that makes printf pad the text to a column.
static int padded(int width, const char *text) {
  return width > width_of(text) ? width - width_of(text) + (int)strlen(text) : 0;
}

void chain_text_print(const Chain *chain, bool accused, FILE *out) {
  ChainLines folded;
  chain_text_fold(chain, &folded);
  int label_width = 0, type_width = 0;
  for (ChainLine *line = folded.lines; line < folded.lines + folded.count; line++) {
    line->label = fit(line->label.chars);
    line->type = fit(line->type.chars);
    label_width = widen(label_width, line->label.chars);
    type_width = widen(type_width, line->type.chars);
  }
  for (const ChainLine *line = folded.lines; line < folded.lines + folded.count; line++) {
    Text repeats = text_format(", %s times over", text_count(line->repeats).chars);
    Text notes = text_format("%s%s%s%s%s", accused && line->suspect ? ", suspect" : "",
                             accused && line->piles_up ? ", piles up here" : "", line->repeats > 1 ? repeats.chars : "",
                             line->thread ? ", in " : "", line->thread ? text_safe(line->thread).chars : "");
    fprintf(out, "    %-*s  ", padded(label_width, line->label.chars), line->label.chars);
    if (notes.chars[0])
      fprintf(out, "%-*s  <- %s\n", padded(type_width, line->type.chars), line->type.chars, notes.chars + 2);
    else
      fprintf(out, "%s\n", line->type.chars);
  }
}

Text chain_text_name(const Chain *chain) {
  if (chain->steps.count == 0)
    return text_format("an unknown holder");
  const ChainStep *best = chain->steps.items;
  for (size_t i = 0; i < chain->steps.count; i++) {
    const ChainStep *step = &chain->steps.items[i];
    bool only_the_jdk = !is_users_field(best) && (best->kind != STEP_ROOT || java_is_class(best->type));
    if (is_users_field(step) || step->kind == STEP_ROOT ||
        (only_the_jdk && step->kind == STEP_FIELD && !is_inner_step(step)))
      best = step;
    if (step->piles_up)
      break;
  }
  // Where only the JDK's list holds virtual threads, their frame says more.
  for (const ChainStep *step = best + 1; step < chain->steps.items + chain->steps.count; step++)
    if (step->kind == STEP_ROOT && best->kind != STEP_ROOT && !is_users_field(best))
      return chain_text_label(step);
  return chain_text_label(best);
}
