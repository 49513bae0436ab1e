// Each line of the first run is paired with one of the other run: in order, or, where threads may have reordered them,
// with its equal or else the most alike. A pair is compared word by word, and a word that an undisturbed run changed
// is a wildcard from then on. So is a duration: one that is always "0 ms" when undisturbed is not under stress.
//
// If undisturbed runs print more or fewer lines, those of the *shapes* whose number changed are left out of the
// pairing, but for the last of each. A line's shape is its words without the numbers.
#include "vm/cli/comparison.h"

#include "gc/base/list.h"
#include "gc/base/table.h"
#include "vm/cli/command.h"

#include <ctype.h>
#include <err.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>

// The search for the most alike tries about so many pairs in all, and at least so many for each line.
enum { MOST_TRIES = 20000000, FEWEST_CANDIDATES = 16 };

static const uint64_t EMPTY_HASH = UINT64_MAX; // From 0, leading zeros would leave no trace.

typedef struct {
  uint64_t hash;
  uint32_t size_bytes;
  bool has_digit, is_mark;
  bool is_timing; // A duration, or the number of a pool's thread.
  bool varies;
} Word;

typedef struct Line {
  const char *start, *end;
  LIST_OF(Word) words; // Split when first needed.
  struct Line *partner, *next_equal;
  bool has_threads; // The program that printed it.
  bool left_out;
  bool is_last_of_shape; // It has been compared as that, though its like come and go.
  bool varies;           // In its words, or only in its spacing.
  bool elastic;          // Even in how many words it has,
  uint32_t elastic_from; // from this one on.
} Line;

typedef struct {
  const char *bytes;
  size_t size_bytes;
  LIST_OF(Line) lines; // Likewise.
  bool has_threads;
} Output;

static Line *end_of(const Output *output) {
  return output->lines.items ? output->lines.items + output->lines.count : NULL;
}

#define FOR_EACH_LINE(line, output) for (Line * (line) = (output)->lines.items; (line) != end_of(output); (line)++)

struct Comparison {
  Output expected;
  Table passing_shapes; // Of the lines that come and go.
  bool order_varies, relaxed;
};

// Lines and words.

static Output output_open(int file, bool has_threads) {
  struct stat status;
  const char *bytes = "";
  if (fstat(file, &status) != 0 ||
      (status.st_size > 0 && (bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0)) == MAP_FAILED))
    err(EXIT_TROUBLE, "cannot read the program's output");
  return (Output){.bytes = bytes, .size_bytes = status.st_size, .has_threads = has_threads};
}

static void output_close(Output *output) {
  FOR_EACH_LINE(line, output) { free(line->words.items); }
  free(output->lines.items);
  if (output->size_bytes > 0)
    munmap((char *)output->bytes, output->size_bytes);
}

static void split_into_lines(Output *output) {
  const char *end = output->bytes + output->size_bytes;
  for (const char *at = output->lines.count == 0 ? output->bytes : end, *next; at < end; at = next) {
    const char *newline = memchr(at, '\n', end - at);
    next = newline ? newline + 1 : end;
    LIST_ADD(&output->lines, (Line){.start = at, .end = next, .has_threads = output->has_threads});
  }
}

static uint64_t hash_of(const char *start, const char *end) {
  uint64_t hash = EMPTY_HASH;
  while (start < end)
    hash = hash_mix(hash, (uint8_t)*start++);
  return hash;
}

// These two take any place from the line's start on.
static bool is_digit(const Line *line, const char *at) { return at < line->end && isdigit((uint8_t)*at); }
static bool is_in_word(const Line *line, const char *at) {
  return at < line->end && (isalnum((uint8_t)*at) || (uint8_t)*at >= 0x80);
}

// How many digits lie right before (`step` is -1) or after (1) this mark.
static int digits_beside(const Line *line, const char *at, int step) {
  int count = 0;
  while ((step > 0 || at > line->start) && is_digit(line, at += step))
    count++;
  return count;
}

// Whether this is the punctuation of a number, as in -1,234.5 or 12:30, and not what parts two, as in 81234,100.
static bool is_in_number(const Line *line, const char *at) {
  if (!is_digit(line, at + 1))
    return false;
  if (*at == '-')
    return at == line->start || !is_in_word(line, at - 1);
  int before = digits_beside(line, at, -1), after = digits_beside(line, at, 1);
  int group = *at == ',' ? 3 : *at == ':' ? 2 : 0;
  return before > 0 && (*at == '.' || (before <= group && after == group));
}

// The end of the duration that starts here, such as 5 ms, 1m 3s or PT0.5S; or NULL.
static const char *duration_end(const Line *line, const char *start, bool may_have_minutes) {
  static const char *const units[] = {"ns",         "us",          "µs",          "μs",     "ms",    "s",
                                      "msec",       "sec",         "min",         "nano",   "micro", "milli",
                                      "nanosecond", "microsecond", "millisecond", "second", "minute"};
  bool is_iso = is_digit(line, start + 2) && memcmp(start, "PT", 2) == 0;
  const char *at = start + (is_iso ? 2 : 0);
  while (is_digit(line, at) || is_in_number(line, at) || (is_iso && is_in_word(line, at) && strchr("HMS", *at)))
    at++;
  if (at == start || is_iso)
    return is_iso && at[-1] == 'S' ? at : NULL;
  const char *unit = at + (at < line->end && *at == ' '), *end = unit;
  while (is_in_word(line, end) && !is_digit(line, end))
    end++;
  size_t length = end - unit;
  if (length == 1 && *unit == 'm' && may_have_minutes)
    return duration_end(line, end + (end < line->end && *end == ' '), false);
  length -= length > 3 && end[-1] == 's'; // A plural.
  for (size_t i = 0; i < sizeof units / sizeof *units; i++)
    if (strlen(units[i]) == length && memcmp(units[i], unit, length) == 0)
      return end;
  return NULL;
}

// The end of the terminal's code for a colour that starts here, or NULL. Its letter is no part of the next word.
static const char *colour_end(const Line *line, const char *start) {
  const char *at = start + 1;
  while (*start == '\033' && at < line->end && (*at == '[' || *at == ';' || is_digit(line, at)))
    at++;
  return *start == '\033' && at < line->end && *at == 'm' ? at + 1 : NULL;
}

// Whether a number after this word and a mark is a duration, as in time="0.0" or elapsedMs: 0.
static bool names_a_duration(const char *word) {
  static const char *const names[] = {"time", "elapsed", "duration", "took"};
  static const char *const units[] = {"", "ms", "millis", "nanos"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    for (size_t j = 0; j < sizeof units / sizeof *units; j++)
      if (strncasecmp(word, names[i], strlen(names[i])) == 0 && strcasecmp(word + strlen(names[i]), units[j]) == 0)
        return true;
  return false;
}

// `name` is the last word before the number that starts `at`, and only marks lie between.
static bool is_named_as_timing(const Line *line, const char *name, const char *name_end, const char *at) {
  char word[32];
  snprintf(word, sizeof word, "%.*s", (int)MIN(name_end - name, (ptrdiff_t)sizeof word), name);
  if (*name_end == '-') // Which of a pool's threads takes a job goes by how long the others took.
    return line->has_threads && at == name_end + 1 &&
           (!strcmp(word, "thread") || !strcmp(word, "worker") || !strcmp(word, "exec"));
  return names_a_duration(word);
}

// Any other mark than a space is a word by itself, or with its repeats, as the dots of progress are.
static void split_into_words(Line *line) {
  const char *name = NULL, *name_end = NULL;
  for (const char *at = line->words.count == 0 ? line->start : line->end, *end; at < line->end; at = end) {
    const char *duration = duration_end(line, at, true), *colour = colour_end(line, at);
    bool has_digit = false;
    for (end = at; is_in_word(line, end) || is_in_number(line, end); end++)
      has_digit |= is_digit(line, end);
    bool is_mark = end == at;
    while (is_mark && end < line->end && *end == *at && !is_in_number(line, end))
      end++;
    end = duration ? duration : colour ? colour : end;
    bool is_timing = duration || (name && is_digit(line, at) && is_named_as_timing(line, name, name_end, at));
    if (!isspace((uint8_t)*at))
      LIST_ADD(&line->words, (Word){hash_of(at, end), end - at, has_digit, is_mark, is_timing, .varies = false});
    if (!is_mark || !strchr(" =:\"'-", *at))
      name = at, name_end = end;
  }
}

static uint64_t shape_of(Line *line) {
  split_into_words(line);
  uint64_t shape = EMPTY_HASH;
  for (uint32_t i = 0; i < line->words.count; i++)
    shape = hash_mix(shape, line->words.items[i].has_digit ? 0 : line->words.items[i].hash);
  return shape;
}

// A pair of lines.

static bool is_same_text(const Line *a, const Line *b) {
  return a->end - a->start == b->end - b->start && memcmp(a->start, b->start, a->end - a->start) == 0;
}

static bool agrees(const Word *expected, const Word *actual) {
  return expected->varies || expected->hash == actual->hash || (expected->is_timing && actual->is_timing);
}

// With `excuse`, a number that has changed varies by itself, and does not take the words beyond it along.
static bool lines_up(Word *expected, const Word *actual, bool excuse) {
  expected->varies |= excuse && expected->has_digit && actual->has_digit && expected->hash != actual->hash;
  return agrees(expected, actual);
}

// These words are a timing, with nothing else but marks.
static bool are_a_timing(const Word *words, uint32_t first, uint32_t end) {
  bool has_timing = false;
  for (uint32_t i = first; i < end; i++) {
    if (!words[i].is_timing && !words[i].is_mark)
      return false;
    has_timing |= words[i].is_timing;
  }
  return has_timing;
}

// How far the two are from agreeing, mostly in words. With `excuse`, all that they differ in varies from now on.
static uint32_t distance(Line *expected, Line *actual, bool excuse) {
  if (is_same_text(expected, actual))
    return 0;
  split_into_words(expected);
  split_into_words(actual);
  Word *words = expected->words.items;
  const Word *others = actual->words.items;
  uint32_t first = 0, end = expected->words.count, others_end = actual->words.count;
  bool aligned = end == others_end && !expected->elastic, times_differ = false;
  if (!aligned) { // What lies between their common start and their common end differs.
    while (MIN(end, others_end) > 0 && words[end - 1].hash == others[others_end - 1].hash)
      end--, others_end--; // First, or wildcards at the start could use these words up.
    uint32_t limit = MIN(MIN(end, others_end), expected->elastic ? expected->elastic_from : end);
    while (first < limit && lines_up(&words[first], &others[first], excuse))
      first++;
    while (first < MIN(end, others_end) && lines_up(&words[end - 1], &others[others_end - 1], excuse))
      end--, others_end--;
  }
  if (!aligned && first == end && are_a_timing(others, first, others_end)) { // Only slow tests get one printed.
    expected->varies |= excuse;
    return 0;
  }
  uint32_t count = !aligned && !expected->elastic;
  for (uint32_t i = first; i < end; i++) {
    bool differs = !aligned || words[i].hash != others[i].hash;
    count += aligned ? !agrees(&words[i], &others[i]) : !words[i].varies;
    times_differ |= differs && words[i].is_timing;
    words[i].varies |= differs && excuse;
  }
  bool only_spacing = count == 0 && !times_differ && !expected->varies;
  expected->varies |= excuse;
  if (excuse && !aligned)
    expected->elastic = true, expected->elastic_from = first;
  return count + only_spacing;
}

// Pairing.

static bool is_single(const Line *line) { return !line->left_out && line->partner == NULL; }

static Line *next_single(const Output *output, Line *from) {
  while (from != end_of(output) && !is_single(from))
    from++;
  return from != end_of(output) ? from : NULL;
}

static void pair(Line *expected, Line *actual) { expected->partner = actual, actual->partner = expected; }

// Returns how many lines there are to pair.
static size_t unpair(const Comparison *comparison, Output *output) {
  split_into_lines(output);
  size_t count = 0;
  FOR_EACH_LINE(line, output) {
    line->partner = NULL;
    line->left_out = (comparison->relaxed && line->varies) ||
                     (comparison->passing_shapes.count > 0 && table_get(&comparison->passing_shapes, shape_of(line)));
    count += !line->left_out;
  }
  return count;
}

// However many lines tell of progress, the last may have the result.
static void pair_last_of_shapes(Output *expected, Output *actual) {
  Table last_by_shape = {0};
  FOR_EACH_LINE(line, actual) {
    if (line->left_out)
      table_put(&last_by_shape, shape_of(line), line);
  }
  for (uint32_t i = expected->lines.count; i-- > 0;) {
    Line *line = &expected->lines.items[i], *last = line->left_out ? table_get(&last_by_shape, shape_of(line)) : NULL;
    if (last && !last->partner) {
      pair(line, last);
      line->is_last_of_shape = true;
    }
  }
  table_clear(&last_by_shape);
}

static void pair_equals(Output *expected, Output *actual) {
  Table first_by_text = {0};
  for (uint32_t i = actual->lines.count; i-- > 0;) {
    Line *line = &actual->lines.items[i];
    line->next_equal = table_get(&first_by_text, hash_of(line->start, line->end));
    table_put(&first_by_text, hash_of(line->start, line->end), line);
  }
  FOR_EACH_LINE(line, expected) {
    Line *equal = table_get(&first_by_text, hash_of(line->start, line->end));
    if (equal && is_single(equal) && is_single(line)) {
      pair(line, equal);
      table_put(&first_by_text, hash_of(line->start, line->end), equal->next_equal ? equal->next_equal : equal);
    }
  }
  table_clear(&first_by_text);
}

// An earlier line with more wildcards may have taken the one partner that suits this line, and be content with another.
static void trade_partners(const Output *expected, Line *line, size_t candidates) {
  for (Line *other = line; other != expected->lines.items && candidates-- > 0;) {
    Line *mine = line->partner, *theirs = (--other)->partner;
    if (theirs && !other->left_out && distance(line, theirs, false) == 0 && distance(other, mine, false) == 0) {
      pair(line, theirs);
      pair(other, mine);
      return;
    }
  }
}

static void pair_lines(Comparison *comparison, Output *actual, bool in_any_order) {
  size_t count = unpair(comparison, &comparison->expected) + unpair(comparison, actual);
  if (comparison->passing_shapes.count > 0 && !comparison->relaxed)
    pair_last_of_shapes(&comparison->expected, actual);
  if (in_any_order)
    pair_equals(&comparison->expected, actual);
  size_t candidates = in_any_order ? MAX(FEWEST_CANDIDATES, MOST_TRIES / (count + 1)) : 1;
  Line *first = actual->lines.items;
  FOR_EACH_LINE(line, &comparison->expected) {
    if (!is_single(line))
      continue;
    Line *best = first = next_single(actual, first), *other = best;
    if (!best)
      return;
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; other && i < candidates && least > 0; i++, other = next_single(actual, other + 1)) {
      uint32_t far = distance(line, other, false);
      best = far < least ? other : best;
      least = MIN(far, least);
    }
    pair(line, best);
    if (in_any_order && least > 0)
      trade_partners(&comparison->expected, line, candidates);
  }
}

// Whole outputs.

static uint64_t number_of(const Output *output, const Line *line) { return line ? line - output->lines.items + 1 : 0; }

static Difference first_difference(Comparison *comparison, Output *actual, bool in_any_order) {
  Output *expected = &comparison->expected;
  pair_lines(comparison, actual, in_any_order);
  FOR_EACH_LINE(line, expected) {
    if (line->partner ? distance(line, line->partner, false) > 0 : !line->left_out)
      return (Difference){true, number_of(expected, line), number_of(actual, line->partner)};
  }
  const Line *extra = comparison->relaxed ? NULL : next_single(actual, actual->lines.items);
  return (Difference){extra != NULL, 0, number_of(actual, extra)};
}

static void excuse_pairs(Comparison *comparison) {
  FOR_EACH_LINE(line, &comparison->expected) {
    if (line->partner)
      distance(line, line->partner, true);
  }
}

static Difference check(Comparison *comparison, Output *actual, bool may_be_reordered) {
  const Output *expected = &comparison->expected;
  if (actual->size_bytes == expected->size_bytes && memcmp(actual->bytes, expected->bytes, actual->size_bytes) == 0)
    return (Difference){0};
  Difference difference = first_difference(comparison, actual, false);
  if (difference.found && (may_be_reordered || comparison->order_varies)) {
    difference = first_difference(comparison, actual, true);
    comparison->order_varies |= !difference.found;
  }
  if (!difference.found)
    excuse_pairs(comparison); // So that the durations that differ count as not compared.
  return difference;
}

Difference comparison_check(Comparison *comparison, int file) {
  Output actual = output_open(file, comparison->expected.has_threads);
  Difference difference = check(comparison, &actual, comparison->expected.has_threads);
  output_close(&actual);
  return difference;
}

static void find_passing_shapes(Comparison *comparison, Output *actual) {
  Output *outputs[] = {&comparison->expected, actual};
  Table counts[2] = {0};
  for (size_t i = 0; i < 2; i++)
    FOR_EACH_LINE(line, outputs[i]) { table_add(&counts[i], shape_of(line), 1); }
  for (size_t i = 0; i < 2; i++) {
    FOR_EACH_LINE(line, outputs[i]) {
      if (table_sum(&counts[0], shape_of(line)) != table_sum(&counts[1], shape_of(line)))
        table_add(&comparison->passing_shapes, shape_of(line), 1);
    }
  }
  table_clear(&counts[0]);
  table_clear(&counts[1]);
}

static bool has_shapes_in_another_order(Output *expected, Output *actual) {
  uint64_t balance = 0;
  bool moved = false;
  for (uint32_t i = 0; i < expected->lines.count && expected->lines.count == actual->lines.count; i++) {
    uint64_t change = shape_of(&expected->lines.items[i]) - shape_of(&actual->lines.items[i]);
    balance += change;
    moved |= change != 0;
  }
  return moved && balance == 0;
}

bool comparison_learn(Comparison *comparison, int file) {
  Output actual = output_open(file, comparison->expected.has_threads);
  bool is_news = check(comparison, &actual, true).found;
  if (is_news) {
    if (unpair(comparison, &comparison->expected) != unpair(comparison, &actual) && !comparison->relaxed)
      find_passing_shapes(comparison, &actual);
    comparison->order_varies |= has_shapes_in_another_order(&comparison->expected, &actual);
    pair_lines(comparison, &actual, comparison->expected.has_threads || comparison->order_varies);
    excuse_pairs(comparison);
  }
  output_close(&actual);
  return is_news;
}

void comparison_relax(Comparison *comparison) { comparison->relaxed = comparison->order_varies = true; }

Coverage comparison_coverage(Comparison *comparison) {
  Output *expected = &comparison->expected;
  Coverage coverage = {expected->size_bytes, expected->size_bytes, .order_varies = comparison->order_varies};
  if (expected->lines.count > 0)
    unpair(comparison, expected);
  FOR_EACH_LINE(line, expected) {
    line->left_out &= !line->is_last_of_shape || comparison->relaxed;
    coverage.varying_lines += line->left_out || line->varies;
    coverage.compared_bytes -= line->left_out ? line->end - line->start : 0;
    for (uint32_t i = 0; i < line->words.count && !line->left_out; i++)
      coverage.compared_bytes -= line->words.items[i].varies ? line->words.items[i].size_bytes : 0;
  }
  coverage.varies = coverage.varying_lines > 0 || comparison->passing_shapes.count > 0;
  return coverage;
}

Comparison *comparison_new(int file, bool has_threads) {
  Comparison *comparison = memory_allocate(1, sizeof *comparison);
  *comparison = (Comparison){.expected = output_open(file, has_threads)};
  return comparison;
}

void comparison_free(Comparison *comparison) {
  output_close(&comparison->expected);
  table_clear(&comparison->passing_shapes);
  free(comparison);
}
