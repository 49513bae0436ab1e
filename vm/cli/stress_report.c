// Each line of text is printed as soon as it is known, and its facts are kept for the JSON, which is written last.
#include "vm/cli/stress_report.h"

#include "profiler/views/json_fields.h"
#include "profiler/views/view.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

StressReport stress_report_start(const CommandLine *line, uint64_t first_seed) {
  return (StressReport){line, line->prints_data ? stderr : stdout, first_seed, .records = json_array(),
                        .bad_runs = json_array()};
}

#define TABLE_ROW "%-10s %5s  %-10s %6s %9s %8s %8s %9s  %-9s %s\n"

static const void *commonest(const Tally *tally) { return tally->count > 0 ? tally->rows[0]->key : NULL; }

static void add_row(StressReport *report, const Model *model, const char *kind, const Failures *failures) {
  if (failures->collections == 0)
    return;
  uint64_t seed = stress_report_seed(report);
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

// Prints the command, and adds it to `run`: as null, if it is not UTF-8.
static void report_replay(const StressReport *report, json_t *run, char *const *options) {
  AUTO_FREE char *command = NULL;
  FILE *out = memory_stream(&command, &(size_t){0});
  quote_word(out, program_invocation_name);
  quote_words(out, options);
  quote_words(out, report->line->program);
  fclose(out);
  fprintf(report->out, "  %s\n", command);
  json_t *string = json_string(command);
  put_new(run, "replay", string != NULL ? string : json_null());
}

void stress_report_bad_run(StressReport *report, const char *problem, char *const *options) {
  fprintf(report->out, "Seed %" PRIu64 " went wrong: %s. To replay it:\n", stress_report_seed(report), problem);
  json_t *run = append_object(report->bad_runs);
  put_number(run, "seed", stress_report_seed(report));
  put_string(run, "problem", problem);
  report_replay(report, run, options);
}

static Text describe_steps(json_t *shrunk, const char *key, const Selection *selection, const char *noun) {
  uint64_t count = selection->prefix + selection->later.count;
  put_known(shrunk, key, count, selection->prefix != SELECT_ALL);
  return selection->prefix == SELECT_ALL ? text_format("every %s", noun) : text_counted(count, noun);
}

void stress_report_shrunk(StressReport *report, const Shrinking *shrinking, bool is_fewest, const char *stack,
                          char *const *options) {
  json_t *shrunk =
      put_new(json_array_get(report->bad_runs, json_array_size(report->bad_runs) - 1), "shrunk", json_object());
  Text collections = describe_steps(shrunk, "collections", &shrinking->collections, "forced collection");
  Text failures = describe_steps(shrunk, "failures", &shrinking->failures, "injected failure");
  fprintf(report->out, "It still goes wrong with %s and %s%s:\n", collections.chars, failures.chars,
          is_fewest ? "" : ", and fewer may do");
  put_boolean(shrunk, "fewest", is_fewest);
  report_replay(report, shrunk, options);
  if (stack[0] != '\0')
    fputs("The first of them comes:\n", report->out);
  json_t *frames = put_new(shrunk, "stack", json_array());
  AUTO_FREE char *lines = memory_format("%s", stack);
  for (char *rest = lines, *frame; (frame = strtok_r(rest, "\t\n", &rest)) != NULL;) {
    fprintf(report->out, "    %s\n", text_safe(frame).chars);
    json_array_append_new(frames, json_string(text_safe(frame).chars));
  }
}

static const char BY_ITSELF[] = "varies by itself";

static void report_not_compared(FILE *out, json_t *varying, const char *aspect, const char *how) {
  fprintf(out, "The program's %s %s, so it was not compared.\n", aspect, how);
  json_array_append_new(varying, json_string(aspect));
}

static void report_coverage(FILE *out, const Judge *judge, json_t *varying, json_t *compared) {
  Coverage coverages[] = {[OUTPUT] = comparison_coverage(judge->comparisons[OUTPUT]),
                          [ERRORS] = comparison_coverage(judge->comparisons[ERRORS])};
  if (judge->status_varies)
    report_not_compared(out, varying, "exit status", BY_ITSELF);
  if (coverages[OUTPUT].order_varies || coverages[ERRORS].order_varies)
    report_not_compared(out, varying, "order of lines",
                        judge->has_varied ? BY_ITSELF : "changed, as its threads may cause");
  for (Problem stream = OUTPUT; stream <= ERRORS; stream++) {
    Coverage coverage = coverages[stream];
    const char *name = STREAM_NAMES[stream];
    json_t *row = append_object(compared);
    put_string(row, "stream", name);
    put_number(row, "bytes", coverage.size_bytes);
    put_number(row, "compared_bytes", coverage.compared_bytes);
    put_number(row, "varying_lines", coverage.varying_lines);
    put_boolean(row, "varies", coverage.varies);
    Text size = text_counted(coverage.size_bytes, "byte");
    if (coverage.varies) {
      fprintf(out, "The program's %s %s in %s. The rest was compared: %s of %s.\n", name,
              judge->has_varied ? BY_ITSELF : "had other times or thread numbers, as stress may cause,",
              text_counted(coverage.varying_lines, "line").chars, text_count(coverage.compared_bytes).chars,
              size.chars);
      json_array_append_new(varying, json_string(name));
    } else if (coverage.size_bytes > 0) {
      fprintf(out, "All of the program's %s was compared: %s.\n", name, size.chars);
    }
  }
}

bool stress_report_finish(StressReport *report, const Judge *judge) {
  size_t mismatches = json_array_size(report->bad_runs);
  fprintf(report->out, "\n%s, %s: promotion failed in %s and evacuation in %s.\n",
          text_counted(report->runs, "run").chars, text_counted(report->collections, "collection").chars,
          text_count(report->promotion_failures).chars, text_count(report->evacuation_failures).chars);
  json_t *varying = json_array(), *compared = json_array();
  if (judge->comparisons[OUTPUT] != NULL)
    report_coverage(report->out, judge, varying, compared);
  if (mismatches == 0)
    fprintf(report->out, "%s the heap was sound before and after every collection.\n",
            json_array_size(compared) > 0 ? "No mismatch, and" : "The output was not compared, but");
  else
    fprintf(report->out, "%zu of the runs went wrong.\n", mismatches);

  json_t *root = json_pack(
      "{sI sI sI sI sI sI so so so so}", "runs", (json_int_t)report->runs, "seed", (json_int_t)report->first_seed,
      "collections", (json_int_t)report->collections, "promotion_failures", (json_int_t)report->promotion_failures,
      "evacuation_failures", (json_int_t)report->evacuation_failures, "mismatches", (json_int_t)mismatches,
      "varies_by_itself", varying, "compared", compared, "bad_runs", report->bad_runs, "records", report->records);
  bool written = view_write_json(root, report->line->values[OPTION_JSON]);
  json_decref(root);
  return written;
}
