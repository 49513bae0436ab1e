// The steps inside a collection say how it is built and nothing of why it is held, so they become one line that says
// which part of it is meant: each element, each key or each value.
#include "profiler/leaks/chain_text.h"

#include "profiler/leaks/chain_tree.h"

#include <string.h>

enum { MAX_COLUMN = 56 };

static const char *or_empty(const char *text) { return text ? text : ""; }
static bool starts_with(const char *text, const char *prefix) { return strstr(or_empty(text), prefix) == text && text; }

static bool is_kind(const ChainStep *step, StepKind kind) {
  return strcmp(or_empty(step->kind), step_kind_name(kind)) == 0;
}

static bool is_users_field(const ChainStep *step) {
  return (is_kind(step, STEP_STATIC) || is_kind(step, STEP_FIELD)) && !chain_name_is_library(or_empty(step->name));
}

static bool is_collections(const char *name) {
  return starts_with(name, "java.util.") || starts_with(name, "java.lang.ThreadLocal$");
}

// A step from a collection or its insides that is, or may lead on to, one of many.
static bool is_inner_step(const ChainStep *step) {
  return is_kind(step, STEP_ELEMENT) || (is_kind(step, STEP_FIELD) && is_collections(step->name));
}

static bool leads_inside(const ChainStep *step) {
  const char *type = or_empty(step->type);
  bool wrapped = is_kind(step, STEP_FIELD) && is_collections(type) &&
                 (strstr(or_empty(step->name), "Set.") || starts_with(step->name, "java.util.Collections$"));
  return chain_name_is_array(type) || (is_collections(type) && strchr(type, '$')) || wrapped;
}

// How many steps from `first` on are a collection's insides, or 0.
static size_t inner_length(const Chain *chain, size_t first) {
  const ChainStep *steps = chain->steps.items;
  size_t end = first;
  bool many = false;
  while (end < chain->steps.count && is_inner_step(&steps[end])) {
    many |= is_kind(&steps[end], STEP_ELEMENT) || steps[end].repeats > 0;
    if (!leads_inside(&steps[end++]))
      break;
  }
  return many ? end - first : 0;
}

static const char *inner_label(const ChainStep *steps, size_t length) {
  bool set = false;
  for (size_t i = 0; i < length; i++) {
    const char *field = or_empty(strrchr(or_empty(steps[i].name), '.'));
    set |= strstr(or_empty(steps[i].name), "Set.") != NULL;
    if (strcmp(field, ".key") == 0 && !set)
      return "each key";
    if (strcmp(field, ".value") == 0 || strcmp(field, ".val") == 0)
      return "each value";
  }
  return "each element";
}

// Drops the package from one of the JDK's names: `java.util.Map$Entry` or `java.lang.Thread.target`.
static const char *short_name(const char *name) {
  name = or_empty(name);
  if (!chain_name_is_library(name))
    return name;
  for (const char *dot; *name >= 'a' && *name <= 'z' && (dot = strchr(name, '.'));)
    name = dot + 1;
  return name;
}

static Text step_label(const ChainStep *step) {
  if (is_kind(step, STEP_CLASS))
    return text_format("its class");
  if (is_kind(step, STEP_ROOT))
    return text_format("%s", or_empty(step->name));
  return text_format("%s%s", is_kind(step, STEP_STATIC) ? "static " : "", short_name(step->name));
}

// The user's fields are suspects as far as the last place where there are many of something, since the fields beyond
// only say what is in each. But past an object's class, all is the class loader's rightful property.
static size_t suspects_end(const Chain *chain) {
  size_t end = 0;
  bool piled = false;
  for (size_t i = 0; i < chain->steps.count; i++) {
    const ChainStep *step = &chain->steps.items[i];
    if (piled && chain_name_is_mirror(or_empty(step->type)))
      break;
    piled |= step->piles_up;
    if (!piled || step->piles_up || step->repeats > 0 || is_kind(step, STEP_ELEMENT))
      end = i + 1;
  }
  return end;
}

// Makes room by dropping the earliest line that says little, and counts the drops in a line of their own.
static void drop_line(ChainLines *folded, size_t *dropped) {
  ChainLine *lines = folded->lines;
  size_t gap = CHAIN_MAX_LINES / 3;
  *dropped += *dropped == 0 ? 2 : 1;
  lines[gap] = (ChainLine){.label = text_format("... %zu more steps", *dropped),
                           .piles_up = lines[gap].piles_up || lines[gap + 1].piles_up};
  memmove(&lines[gap + 1], &lines[gap + 2], (--folded->count - gap - 1) * sizeof *lines);
}

void chain_text_fold(const Chain *chain, ChainLines *folded) {
  const ChainStep *steps = chain->steps.items;
  size_t end = suspects_end(chain), dropped = 0;
  folded->count = 0;
  for (size_t i = 0; i < chain->steps.count;) {
    size_t inner = inner_length(chain, i), length = inner ? inner : 1;
    if (folded->count == CHAIN_MAX_LINES)
      drop_line(folded, &dropped);
    ChainLine *line = &folded->lines[folded->count++];
    *line = (ChainLine){.label = inner ? text_format("%s", inner_label(&steps[i], inner)) : step_label(&steps[i]),
                        .type = text_format("%s", short_name(steps[i + length - 1].type)),
                        .repeats = inner ? 0 : steps[i].repeats,
                        .suspect = i < end && is_users_field(&steps[i])};
    // A pile inside a collection belongs to the line that leads to the collection.
    for (size_t last = i + length - 1; i <= last; i++)
      (i < last && line > folded->lines ? line - 1 : line)->piles_up |= steps[i].piles_up;
  }
}

static int widen(int width, const char *text) {
  size_t length = strlen(text);
  return length <= MAX_COLUMN && (int)length > width ? (int)length : width;
}

void chain_text_print(const Chain *chain, FILE *out) {
  ChainLines folded;
  chain_text_fold(chain, &folded);
  int label_width = 0, type_width = 0;
  for (ChainLine *line = folded.lines; line < folded.lines + folded.count; line++) {
    line->label = text_safe(line->label.chars);
    line->type = text_safe(line->type.chars);
    label_width = widen(label_width, line->label.chars);
    type_width = widen(type_width, line->type.chars);
  }
  for (const ChainLine *line = folded.lines; line < folded.lines + folded.count; line++) {
    Text repeats = text_format(", %s times over", text_count(line->repeats).chars);
    Text notes = text_format("%s%s%s", line->suspect ? ", suspect" : "", line->piles_up ? ", piles up here" : "",
                             line->repeats > 1 ? repeats.chars : "");
    if (notes.chars[0])
      fprintf(out, "    %-*s  %-*s  <- %s\n", label_width, line->label.chars, type_width, line->type.chars,
              notes.chars + 2);
    else if (line->type.chars[0])
      fprintf(out, "    %-*s  %s\n", label_width, line->label.chars, line->type.chars);
    else
      fprintf(out, "    %s\n", line->label.chars);
  }
}

Text chain_text_name(const Chain *chain) {
  if (chain->steps.count == 0)
    return text_format("an unknown holder");
  const ChainStep *best = chain->steps.items;
  for (size_t i = 0; i < chain->steps.count; i++) {
    const ChainStep *step = &chain->steps.items[i];
    best = is_users_field(step) ? step : best;
    if (step->piles_up)
      break;
  }
  return step_label(best);
}
