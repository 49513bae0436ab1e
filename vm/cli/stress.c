// The program runs once undisturbed, and then under one schedule after another. Each run's failure records come from
// its recording. A schedule that goes wrong is run again with ever fewer of its steps.
#include "vm/cli/stress.h"

#include "vm/cli/judge.h"
#include "vm/cli/schedule.h"
#include "vm/cli/stress_report.h"

#include <err.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
  TYPICAL_OBJECT_BYTES = 48,
  FEWEST_ALLOCATIONS = 2048, // Starting the class library takes more than this.
  ENOUGH_COLLECTIONS = 200,
  MOST_TRIALS = 200,       // To shrink one schedule.
  SHRINKING_TIMEOUTS = 3,  // All the shrinking together may take so many times as long as one run may.
  SERVER_END_SECONDS = 60, // From SIGTERM.
};

typedef struct {
  Judge judge;
  StressReport report;
  uint64_t allocations; // A guess at how many the program makes.
  uint64_t shrinking_seconds;
} Stress;

static Words draw_schedule(const Stress *stress, uint64_t allocations) {
  uint64_t seed = stress_report_seed(&stress->report);
  Words schedule =
      stress->judge.duration_seconds != 0 ? schedule_draw_for_server(seed) : schedule_draw(seed, allocations);
  words_add(&schedule, "-XX:+CheckJNICalls");
  words_add(&schedule, "-XX:+FatalJNIWarnings");
  return schedule;
}

static void take_baseline(Stress *stress) {
  Models models = judge_take_baseline(&stress->judge);
  // A power of two, so that a little noise in the figure does not change the schedules.
  stress->allocations = FEWEST_ALLOCATIONS;
  for (uint32_t i = 0; i < models.count; i++)
    while (stress->allocations < models.items[i]->allocation_sites.total / TYPICAL_OBJECT_BYTES)
      stress->allocations *= 2;
  for (uint32_t i = 0; i < models.count; i++) { // The VM's warning is in every run's output, which nobody sees.
    size_t count;
    const PinImbalanceEvent *const *pins = MODEL_EVENTS(models.items[i], PinImbalance, &count);
    for (size_t j = 0; j < count; j++)
      fprintf(stress->report.out, "Undisturbed, the program has %s %s, in %s.\n",
              text_counted(pins[j]->count, "pin").chars, text_safe(pins[j]->problem).chars,
              text_safe(pins[j]->site).chars);
  }
  judge_free_recordings(&models);
  const Capture *first = &stress->judge.undisturbed;
  if (first->end.status != 0) {
    fprintf(stress->report.out, "Undisturbed, the program exits with status %d.\n", first->end.status);
    capture_print(first->streams[ERRORS], 1, 5, "  ", stress->report.out);
  }
}

// Shrinking.

typedef struct {
  Shrinking shrinking;
  Stress *stress;
  uint64_t allocations;
  Problem problem;
  uint32_t trials;
  char stack[8192]; // At the first step of the last trial that went wrong.
} Search;

static Words selected_schedule(const Search *search) {
  Words schedule = draw_schedule(search->stress, search->allocations);
  schedule_select(&schedule, &search->shrinking.collections, &search->shrinking.failures);
  return schedule;
}

static Trial make_trial(Search *search) {
  Stress *stress = search->stress;
  Judge *judge = &stress->judge;
  time_t start = time(NULL);
  Words schedule = selected_schedule(search);
  Text progress =
      text_format("Shrinking seed %" PRIu64 ": trial %u", stress_report_seed(&stress->report), ++search->trials);
  Capture capture = judge_run(judge, schedule.items, progress.chars);
  bool wrong = !judge->interrupted && judge_compare(judge, &capture).problem == search->problem;
  if (wrong) {
    ssize_t length = pread(judge->first_stack, search->stack, sizeof search->stack - 1, 0);
    const char *last_newline = length > 0 ? memrchr(search->stack, '\n', length) : NULL;
    search->stack[last_newline ? last_newline - search->stack : 0] = '\0';
  }
  capture_close(&capture);
  words_free(&schedule);
  stress->shrinking_seconds += time(NULL) - start;
  return judge->interrupted ? TRIAL_NOT_MADE : wrong ? TRIAL_WRONG : TRIAL_SOUND;
}

static Trial try_selection(Shrinking *shrinking) {
  Search *search = (Search *)shrinking;
  const Stress *stress = search->stress;
  bool is_spent =
      search->trials == MOST_TRIALS || stress->shrinking_seconds >= SHRINKING_TIMEOUTS * stress->judge.timeout_seconds;
  return stress->judge.interrupted || is_spent ? TRIAL_NOT_MADE : make_trial(search);
}

static void shrink_schedule(Stress *stress, uint64_t allocations, Problem problem) {
  Search search = {.shrinking.try = try_selection, .stress = stress, .allocations = allocations, .problem = problem};
  const Selection *collections = &search.shrinking.collections, *failures = &search.shrinking.failures;
  stress->judge.is_hasty = problem == HANG; // Or a few trials would take all the time.
  bool is_fewest = shrink(&search.shrinking);
  stress->judge.is_hasty = false;
  bool is_shrunk = (collections->prefix != SELECT_ALL || failures->prefix != SELECT_ALL) &&
                   !stress->judge.interrupted && make_trial(&search) == TRIAL_WRONG; // Or it went wrong by chance.
  Words schedule = selected_schedule(&search);
  if (search.trials == 0)
    fputs("It was not shrunk: the time for that is used up.\n", stress->report.out);
  else if (!is_shrunk)
    fputs("It could not be shrunk: it did not go wrong again in the time that there was.\n", stress->report.out);
  else
    stress_report_shrunk(&stress->report, &search.shrinking, is_fewest, search.stack, schedule.items);
  words_free(&schedule);
  free(collections->later.items);
  free(failures->later.items);
}

// The disturbed runs.

// Returns false, having reported nothing, if the run was sound but too quiet to meet both kinds of failure. That is
// the case when the program's objects are larger, and so fewer, than was guessed.
static bool try_schedule(Stress *stress, uint64_t allocations, const char *progress) {
  Judge *judge = &stress->judge;
  StressReport *report = &stress->report;
  bool is_server = judge->duration_seconds != 0;
  Words schedule = draw_schedule(stress, allocations);
  Capture capture = judge_run(judge, schedule.items, is_server ? "" : progress);
  Models models = judge_load_recordings(judge, &capture);
  Judgement judgement = judge->interrupted && !is_server ? (Judgement){0} : judge_fairly(judge, &capture);
  bool bad = judgement.problem != SOUND;
  bool quiet = !bad && allocations > 1 && models.count > 0;
  for (uint32_t i = 0; i < models.count; i++) {
    const Model *model = models.items[i];
    quiet &= model->collection_count < ENOUGH_COLLECTIONS &&
             (model->promotion.collections == 0 || model->evacuation.collections == 0);
  }
  Text seed = text_format("%" PRIu64, stress_report_seed(report));
  char *const *replay =
      judge->line->is_command ? (char *[]){"stress", "--runs", "1", "--seed", seed.chars, "--", NULL} : schedule.items;
  bool counts = !quiet && (is_server || !judge->interrupted); // Ctrl-C is as good an end for a server as any.
  if (counts && is_server && !bad && !capture.end.lasted && !judge->interrupted)
    fputs("The program ended by itself, before the time was up.\n", report->out);
  if (counts && bad)
    stress_report_bad_run(report, judge_explain(judge, &capture, judgement, report->out).chars, replay);
  if (counts && bad && !is_server && !judge->line->is_command)
    shrink_schedule(stress, allocations, judgement.problem);
  if (counts && models.count == 0)
    fputs("The run did not end normally, so its collections are not counted.\n", report->out);
  for (uint32_t i = 0; counts && i < models.count; i++)
    stress_report_failures(report, models.items[i]);
  report->runs += counts;
  judge_free_recordings(&models);
  capture_close(&capture);
  words_free(&schedule);
  return !quiet;
}

static uint64_t parse_duration(const char *text) {
  if (text == NULL)
    return 0;
  char *unit;
  long long count = strtoll(text, &unit, 10);
  if (count < 1 || count > INT32_MAX || strlen(unit) > 1 || strchr("smh", *unit) == NULL)
    errx(EXIT_TROUBLE, "--duration needs a time such as 30, 30s, 5m or 1h, not %s", text_safe(text).chars);
  return count * (*unit == 'h' ? 3600 : *unit == 'm' ? 60 : 1);
}

static int run_stress(const CommandLine *line) {
  if (command_is_recording(line->program[0]))
    errx(EXIT_TROUBLE, "stress needs a program to run; `tenure report` shows the failures in a recording");
  uint64_t duration_seconds = parse_duration(line->values[OPTION_DURATION]);
  bool is_server = duration_seconds != 0;
  uint64_t runs = command_number(line, OPTION_RUNS, is_server ? 1 : 10);
  uint64_t first_seed = command_number(line, OPTION_SEED, 1 + arc4random_uniform(999999));
  Stress stress = {
      .judge = {.line = line,
                .duration_seconds = duration_seconds,
                .timeout_seconds = command_number(line, OPTION_TIMEOUT, is_server ? SERVER_END_SECONDS : 0)},
      .report = stress_report_start(line, first_seed),
  };
  const bool *interrupted = &stress.judge.interrupted;
  if (!is_server)
    take_baseline(&stress);
  while (stress.report.runs < runs && !*interrupted) {
    Text progress = text_format("Run %" PRIu64 " of %" PRIu64, stress.report.runs + 1, runs);
    for (uint64_t allocations = stress.allocations;
         !try_schedule(&stress, allocations, progress.chars) && !*interrupted;)
      allocations /= 4;
  }

  if (*interrupted)
    warnx("interrupted after %s", text_counted(stress.report.runs, "run").chars);
  if (stress.report.runs == 0)
    exit(EXIT_TROUBLE);
  bool sound = json_array_size(stress.report.bad_runs) == 0;
  bool written = stress_report_finish(&stress.report, &stress.judge);
  judge_free(&stress.judge);
  if (!written)
    return EXIT_TROUBLE;
  return !sound ? EXIT_FAILURE : *interrupted ? EXIT_TROUBLE : EXIT_SUCCESS;
}

const Command STRESS_COMMAND = {
    .name = "stress",
    .summary = "Run under injected promotion and evacuation failures",
    .operand = "PROGRAM",
    .description =
        "Runs the program once undisturbed, then under a different schedule of collections and copy failures\n"
        "each time. Verifies the heap, checks JNI calls, and compares the output and the exit status. If a run\n"
        "goes wrong, shrinks its schedule, prints the command that replays it and exits with status 1.",
    .example = "--runs 50 -jar app.jar",
    .options = 1 << OPTION_RUNS | 1 << OPTION_SEED | 1 << OPTION_TIMEOUT | 1 << OPTION_DURATION | 1 << OPTION_JSON,
    .run = run_stress,
};
