// Each line of text is printed as soon as it is known, and its facts are kept for the JSON, which is written last.
#include "vm/cli/stress_report.h"

#include "profiler/views/json_fields.h"
#include "profiler/views/view.h"
#include "vm/cli/command.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

StressReport stress_report_start(const char *json_path, uint64_t first_seed) {
  return (StressReport){
      .out = view_is_standard_output(json_path) ? stderr : stdout,
      .json_path = json_path,
      .first_seed = first_seed,
      .records = json_array(),
      .bad_runs = json_array(),
      .varying = json_array(),
      .compared = json_array(),
  };
}

static uint64_t current_seed(const StressReport *report) { return report->first_seed + report->runs; }

#define TABLE_ROW "%-10s %5s  %-10s %6s %9s %8s %8s %9s  %-9s %s\n"

static const void *commonest(const Tally *tally) { return tally->count > 0 ? tally->rows[0]->key : NULL; }

static void add_row(StressReport *report, const Model *model, const char *kind, const Failures *failures) {
  if (failures->collections == 0)
    return;
  uint64_t seed = current_seed(report);
  const RecordedCopyFailed *record = &failures->merged;
  Text cause = text_safe(commonest(&failures->causes)),
       class = text_safe(text_class_name(commonest(&failures->classes)).chars);
  if (json_array_size(report->records) == 0)
    fprintf(report->out, TABLE_ROW, "Seed", "GCs", "Failure", "In GCs", "Objects", "First", "Smallest", "Total",
            "Cause", "Most bytes");
  fprintf(report->out, TABLE_ROW, text_format("%" PRIu64, seed).chars, text_count(model->collection_count).chars, kind,
          text_count(failures->collections).chars, text_count(record->object_count).chars,
          text_bytes(record->first_bytes).chars, text_bytes(record->smallest_bytes).chars,
          text_bytes(record->total_bytes).chars, cause.chars, class.chars);
  json_array_append_new(report->records,
                        json_pack("{sI ss sI sI sI sI sI ss ss}", "seed", (json_int_t)seed, "kind", kind, "collections",
                                  (json_int_t)failures->collections, "objects", (json_int_t)record->object_count,
                                  "first_bytes", (json_int_t)record->first_bytes, "smallest_bytes",
                                  (json_int_t)record->smallest_bytes, "total_bytes", (json_int_t)record->total_bytes,
                                  "cause", cause.chars, "class", class.chars));
}

void stress_report_failures(StressReport *report, const Model *model) {
  report->collections += model->collection_count;
  report->promotion_failures += model->promotion.collections;
  report->evacuation_failures += model->evacuation.collections;
  add_row(report, model, "promotion", &model->promotion);
  add_row(report, model, "evacuation", &model->evacuation);
}

// Writes `word` so that a shell reads it as that one word.
static void quote_word(FILE *out, const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (word[0] != '\0' && word[strspn(word, plain)] == '\0') {
    fputs(word, out);
    return;
  }
  fputc('\'', out);
  for (; *word != '\0'; word++) {
    if (*word == '\'')
      fputs("'\\''", out);
    else if ((unsigned char)*word < ' ' || *word == '\x7f') // Kept off the terminal.
      fprintf(out, "'$'\\x%02x''", *word);
    else
      fputc(*word, out);
  }
  fputc('\'', out);
}

static void quote_words(FILE *out, char *const *words) {
  for (; *words != NULL; words++) {
    fputc(' ', out);
    quote_word(out, *words);
  }
}

// The caller frees it.
static char *replay_command(char *const *options, char *const *program) {
  char *line = NULL;
  size_t length;
  FILE *out = memory_stream(&line, &length);
  quote_word(out, program_invocation_name);
  quote_words(out, options);
  quote_words(out, program);
  fclose(out);
  return line;
}

void stress_report_bad_run(StressReport *report, const char *problem, char *const *options, char *const *program) {
  char *replay = replay_command(options, program);
  fprintf(report->out, "Seed %" PRIu64 " went wrong: %s. To replay it:\n  %s\n", current_seed(report), problem, replay);
  json_array_append_new(report->bad_runs, json_pack("{sI ss so?}", "seed", (json_int_t)current_seed(report), "problem",
                                                    problem, "replay", json_string(replay)));
  free(replay);
}

static Text describe_steps(json_t *shrunk, const char *key, const Selection *selection, const char *noun) {
  uint64_t count = selection->prefix + selection->later.count;
  put_known(shrunk, key, count, selection->prefix != SELECT_ALL);
  return selection->prefix == SELECT_ALL ? text_format("every %s", noun) : text_counted(count, noun);
}

void stress_report_shrunk(StressReport *report, const Shrinking *shrinking, bool is_fewest, const char *stack,
                          char *const *options, char *const *program) {
  json_t *shrunk =
      put_new(json_array_get(report->bad_runs, json_array_size(report->bad_runs) - 1), "shrunk", json_object());
  AUTO_FREE char *replay = replay_command(options, program);
  Text collections = describe_steps(shrunk, "collections", &shrinking->collections, "forced collection");
  Text failures = describe_steps(shrunk, "failures", &shrinking->failures, "injected failure");
  fprintf(report->out, "It still goes wrong with %s and %s%s:\n  %s\n%s", collections.chars, failures.chars,
          is_fewest ? "" : ", and fewer may do", replay, stack[0] != '\0' ? "The first of them comes:\n" : "");
  put_boolean(shrunk, "fewest", is_fewest);
  put_string(shrunk, "replay", replay);
  json_t *frames = put_new(shrunk, "stack", json_array());
  AUTO_FREE char *lines = memory_format("%s", stack);
  for (char *rest = lines, *frame; (frame = strtok_r(rest, "\t\n", &rest)) != NULL;) {
    fprintf(report->out, "    %s\n", text_safe(frame).chars);
    json_array_append_new(frames, json_string(text_safe(frame).chars));
  }
}

void stress_report_varying(StressReport *report, const char *aspect) {
  json_array_append_new(report->varying, json_string(aspect));
}

void stress_report_coverage(StressReport *report, const char *stream, Coverage coverage) {
  json_t *row = append_object(report->compared);
  put_string(row, "stream", stream);
  put_number(row, "bytes", coverage.size_bytes);
  put_number(row, "compared_bytes", coverage.compared_bytes);
  put_number(row, "varying_lines", coverage.varying_lines);
  put_boolean(row, "varies", coverage.varies);
}

static void print_coverage(const StressReport *report) {
  for (size_t i = 0; i < json_array_size(report->varying); i++)
    fprintf(report->out, "The program's %s varies by itself, so it was not compared.\n",
            json_string_value(json_array_get(report->varying, i)));
  for (size_t i = 0; i < json_array_size(report->compared); i++) {
    const json_t *row = json_array_get(report->compared, i);
    const char *stream = get_string(row, "stream");
    Text size = text_counted(get_number(row, "bytes"), "byte");
    if (json_is_true(json_object_get(row, "varies"))) {
      fprintf(report->out, "The program's %s varies by itself in %s. The rest was compared: %s of %s.\n", stream,
              text_counted(get_number(row, "varying_lines"), "line").chars, get_count(row, "compared_bytes").chars,
              size.chars);
      json_array_append_new(report->varying, json_string(stream));
    } else if (get_number(row, "bytes") > 0) {
      fprintf(report->out, "All of the program's %s was compared: %s.\n", stream, size.chars);
    }
  }
}

bool stress_report_finish(StressReport *report) {
  size_t mismatches = json_array_size(report->bad_runs);
  fprintf(report->out, "\n%s, %s: promotion failed in %s and evacuation in %s.\n",
          text_counted(report->runs, "run").chars, text_counted(report->collections, "collection").chars,
          text_count(report->promotion_failures).chars, text_count(report->evacuation_failures).chars);
  print_coverage(report);
  if (mismatches == 0)
    fprintf(report->out, "%s the heap was sound before and after every collection.\n",
            json_array_size(report->compared) > 0 ? "No mismatch, and" : "The output was not compared, but");
  else
    fprintf(report->out, "%zu of the runs went wrong.\n", mismatches);

  json_t *root =
      json_pack("{sI sI sI sI sI sI so so so so}", "runs", (json_int_t)report->runs, "seed",
                (json_int_t)report->first_seed, "collections", (json_int_t)report->collections, "promotion_failures",
                (json_int_t)report->promotion_failures, "evacuation_failures", (json_int_t)report->evacuation_failures,
                "mismatches", (json_int_t)mismatches, "varies_by_itself", report->varying, "compared", report->compared,
                "bad_runs", report->bad_runs, "records", report->records);
  bool written = view_write_json(root, report->json_path);
  json_decref(root);
  return written;
}
