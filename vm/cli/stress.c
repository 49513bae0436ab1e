// The program runs once undisturbed, and then under one schedule after another. The VM verifies the heap around every
// collection and dies if it is damaged, so a run is judged from outside: by how it ended and what it printed. Each
// run's failure records come from its recording.
//
// A difference may be the program's own doing. Before the first is blamed on the collector, the program runs
// undisturbed a few more times, and whatever differs among those runs is not compared again. The order of the lines
// is a matter of its own: a collection changes when threads run, so it counts only for a program that starts none.
#include "vm/cli/stress.h"

#include "profiler/text.h"
#include "vm/cli/capture.h"
#include "vm/cli/mistakes.h"
#include "vm/cli/schedule.h"
#include "vm/cli/stress_report.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// What is compared between runs. The two streams have their file numbers.
typedef enum { EXIT_STATUS, OUTPUT = STDOUT_FILENO, ERRORS = STDERR_FILENO, ORDER, ASPECT_COUNT } Aspect;
static const char *const ASPECT_NAMES[] = {"exit status", "standard output", "standard error", "order of lines"};

enum {
  CONTROL_RUNS = 5,
  TYPICAL_OBJECT_BYTES = 48,
  FEWEST_ALLOCATIONS = 2048, // Starting the class library takes more than this.
  ENOUGH_COLLECTIONS = 200,
};

typedef struct {
  const CommandLine *line;
  uint64_t timeout_seconds;
  uint64_t allocations; // A guess at how many the program makes.
  Capture undisturbed;
  bool has_threads;
  bool controlled;  // The runs that find what varies have been made.
  bool interrupted; // By Ctrl-C or the like. The run that met it does not count.
  bool varies[ASPECT_COUNT];
  StressReport report;
} Stress;

static void show_progress(const char *text) {
  if (isatty(STDERR_FILENO))
    fprintf(stderr, "\r\033[K%s", text);
}

static Capture run(Stress *stress, char *const *options, const char *progress) {
  show_progress(progress);
  Capture capture = capture_run((Child){
      .options = options,
      .program = stress->line->program,
      .recording_path = child_temporary_recording(),
      .recording_settings = "",
      .timeout_seconds = stress->timeout_seconds,
  });
  show_progress("");
  stress->interrupted |= capture.end.interrupted;
  return capture;
}

// Any seed fixes identity hashes and the order of Set.of, to the values that the disturbed runs will have.
static Capture run_undisturbed(Stress *stress, const char *progress) {
  return run(stress, (char *[]){"-XX:StressSeed=1", NULL}, progress);
}

static Model *load_recording(const Capture *capture) {
  return capture->end.recorded && capture->end.signal == 0 ? model_load(child_temporary_recording()) : NULL;
}

// Exits with a message unless the program ran to an end of its own.
static Model *load_baseline(const Stress *stress) {
  const Capture *first = &stress->undisturbed;
  if (stress->interrupted || first->end.timed_out)
    errx(EXIT_TROUBLE, "the undisturbed run did not end; stress needs a program that ends by itself");
  Model *model = load_recording(first);
  if (model != NULL && !model->never_started)
    return model;
  model_free(model);
  capture_print(first, ERRORS, 1, 20, "", stderr);
  if (first->end.signal != 0)
    errx(EXIT_TROUBLE, "the program dies (%s) even when undisturbed", strsignal(first->end.signal));
  capture_print(first, OUTPUT, 1, 20, "", stderr); // Where the VM says why it could not be created.
  mistakes_explain_no_start(stress->line);
  exit(EXIT_TROUBLE);
}

static void take_baseline(Stress *stress) {
  time_t start = time(NULL);
  const Capture *first = &stress->undisturbed;
  stress->undisturbed = run_undisturbed(stress, "Waiting for the undisturbed run to end");
  if (stress->timeout_seconds == 0)
    stress->timeout_seconds = 60 + 100 * (time(NULL) - start);

  Model *model = load_baseline(stress);
  // A power of two, so that a little noise in the figure does not change the schedules.
  stress->allocations = FEWEST_ALLOCATIONS;
  while (stress->allocations < model->allocation_sites.total / TYPICAL_OBJECT_BYTES)
    stress->allocations *= 2;
  stress->has_threads = model->program_started_threads;
  model_free(model);
  if (first->end.status != 0) {
    fprintf(stress->report.out, "Undisturbed, the program exits with status %d.\n", first->end.status);
    capture_print(first, ERRORS, 1, 5, "  ", stress->report.out);
  }
}

// Judging a run.

// Where a run first departs from the undisturbed one.
typedef struct {
  int stream;
  uint64_t line; // 0 if it does not, and 1 for another exit status.
} Difference;

static Difference difference(const Stress *stress, const Capture *capture, Aspect aspect) {
  if (aspect == EXIT_STATUS)
    return (Difference){ERRORS, capture->end.status != stress->undisturbed.end.status};
  for (int stream = OUTPUT; stream <= ERRORS; stream++) {
    uint64_t line = capture_first_difference(&stress->undisturbed, capture, stream);
    if (line != 0 && aspect == (capture_same_lines(&stress->undisturbed, capture, stream) ? ORDER : (Aspect)stream))
      return (Difference){stream, line};
  }
  return (Difference){0};
}

static void find_what_varies(Stress *stress) {
  stress->controlled = true;
  for (int i = 0; i < CONTROL_RUNS && !stress->interrupted; i++) {
    Capture control = run_undisturbed(stress, "Checking whether the program varies by itself");
    for (Aspect aspect = 0; aspect < ASPECT_COUNT && !stress->interrupted; aspect++)
      stress->varies[aspect] |= difference(stress, &control, aspect).line != 0;
    capture_close(&control);
  }
}

// Says what is wrong with the run, or nothing, and prints the evidence.
static Text judge(Stress *stress, const Capture *capture) {
  if (capture->end.timed_out)
    return text_format("no end after %" PRIu64 " s", stress->timeout_seconds);
  if (capture->end.signal != 0) {
    capture_print(capture, ERRORS, 1, 20, "  ", stress->report.out);
    return text_format("the VM died (%s)", strsignal(capture->end.signal));
  }
  for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
    Difference first = stress->varies[aspect] ? (Difference){0} : difference(stress, capture, aspect);
    if (first.line == 0)
      continue;
    if (aspect == ORDER && stress->has_threads)
      stress->varies[ORDER] = true;
    else if (!stress->controlled)
      find_what_varies(stress);
    if (stress->varies[aspect] || stress->interrupted)
      continue;
    if (aspect == EXIT_STATUS) {
      capture_print(capture, ERRORS, 1, 20, "  ", stress->report.out);
      return text_format("exit status %d, not %d", capture->end.status, stress->undisturbed.end.status);
    }
    capture_print(&stress->undisturbed, first.stream, first.line, 1, "  undisturbed: ", stress->report.out);
    capture_print(capture, first.stream, first.line, 1, "  this run:    ", stress->report.out);
    return text_format("%s differs at line %" PRIu64, ASPECT_NAMES[first.stream], first.line);
  }
  return (Text){""};
}

// The disturbed runs.

// Returns false, having reported nothing, if the run was sound but too quiet to meet both kinds of failure. That is
// the case when the program's objects are larger, and so fewer, than was guessed.
static bool try_schedule(Stress *stress, const Schedule *schedule, bool last_try, const char *progress) {
  Capture capture = run(stress, schedule->options, progress);
  Model *model = load_recording(&capture);
  Text problem = stress->interrupted ? (Text){""} : judge(stress, &capture);
  capture_close(&capture);
  bool bad = problem.chars[0] != '\0';
  bool quiet = !bad && !last_try && model != NULL && model->collection_count < ENOUGH_COLLECTIONS &&
               (model->promotion.collections == 0 || model->evacuation.collections == 0);
  if (bad)
    stress_report_bad_run(&stress->report, problem.chars, schedule->options, stress->line->program);
  if (model != NULL && !quiet && !stress->interrupted)
    stress_report_failures(&stress->report, model);
  model_free(model);
  return !quiet;
}

static void run_next_seed(Stress *stress, uint64_t runs) {
  StressReport *report = &stress->report;
  Text progress = text_format("Run %" PRIu64 " of %" PRIu64, report->runs + 1, runs);
  for (uint64_t allocations = stress->allocations; !stress->interrupted; allocations /= 4) {
    Schedule schedule;
    schedule_draw(&schedule, report->first_seed + report->runs, allocations);
    if (try_schedule(stress, &schedule, allocations <= 1, progress.chars))
      break;
  }
  report->runs += !stress->interrupted;
}

static int run_stress(const CommandLine *line) {
  if (command_is_recording(line->program[0]))
    errx(EXIT_TROUBLE, "stress needs a program to run; `tenure report` shows the failures in a recording");
  uint64_t runs = command_number(line, OPTION_RUNS, 10);
  uint64_t first_seed = command_number(line, OPTION_SEED, 1 + arc4random_uniform(999999));
  Stress stress = {
      .line = line,
      .timeout_seconds = command_number(line, OPTION_TIMEOUT, 0),
      .report = stress_report_start(line->values[OPTION_JSON], first_seed),
  };
  take_baseline(&stress);
  while (stress.report.runs < runs && !stress.interrupted)
    run_next_seed(&stress, runs);

  if (stress.interrupted)
    warnx("interrupted after %s", text_counted(stress.report.runs, "run").chars);
  if (stress.report.runs == 0)
    exit(EXIT_TROUBLE);
  for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
    if (stress.varies[aspect])
      stress_report_varying(&stress.report, ASPECT_NAMES[aspect]);
  }
  bool sound = json_array_size(stress.report.bad_runs) == 0;
  if (!stress_report_finish(&stress.report))
    return EXIT_TROUBLE;
  return !sound ? EXIT_FAILURE : stress.interrupted ? EXIT_TROUBLE : EXIT_SUCCESS;
}

const Command STRESS_COMMAND = {
    .name = "stress",
    .summary = "Run under injected promotion and evacuation failures",
    .operand = "PROGRAM",
    .description =
        "Runs the program once undisturbed, then under a different schedule of collections and copy failures\n"
        "each time. Verifies the heap and compares the output and the exit status. If a run goes wrong,\n"
        "prints the command that replays it and exits with status 1.",
    .example = "--runs 50 -jar app.jar",
    .options = 1 << OPTION_RUNS | 1 << OPTION_SEED | 1 << OPTION_TIMEOUT | 1 << OPTION_JSON,
    .run = run_stress,
};
