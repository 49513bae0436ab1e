// A program is run with a recording that holds what the view needs; from there on it is treated like any file.
#include "vm/cli/show.h"

#include "profiler/text.h"
#include "profiler/views/view.h"
#include "vm/cli/child.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

static bool names_recording(const char *word) {
  const char *extension = strrchr(word, '.');
  return word[0] != '-' && extension != NULL && strcmp(extension, ".jfr") == 0;
}

static ChildEnd record(const ViewOptions *view, char *const *program) {
  Text filter = text_format("-XX:ExactTypeProfilesOf=%s", view->filter != NULL ? view->filter : "");
  char *options[] = {"-XX:+ExactTypeProfiles", view->filter != NULL ? filter.chars : NULL, NULL};
  return child_run(&(Child){
      .options = view->kind == VIEW_LEAKS ? (char *[]){NULL} : options,
      .program = program,
      .recording_path = view->recording_path,
      .recording_settings = view->kind == VIEW_TYPES ? "" : ",settings=profile,path-to-gc-roots=true",
  });
}

// A program's own failure decides the exit status before the view's result does.
static int show(ViewKind kind, const CommandLine *line) {
  ViewOptions view = {
      .kind = kind,
      .recording_path = line->values[OPTION_RECORDING],
      .json_path = line->values[OPTION_JSON],
      .html_path = line->values[OPTION_HTML],
      .filter = line->values[OPTION_FILTER],
  };
  ChildEnd end = {.recorded = true};
  if (names_recording(line->program[0])) {
    if (line->program[1] != NULL)
      errx(EXIT_TROUBLE, "nothing may follow a recording's name; options go before it");
    if (view.recording_path != NULL)
      errx(EXIT_TROUBLE, "--recording goes with a program to run, not with a recording");
    view.recording_path = line->program[0];
  } else {
    if (view.recording_path == NULL)
      view.recording_path = child_temporary_recording();
    end = record(&view, line->program);
  }
  if (!end.recorded) {
    warnx("the program did not start, so there is nothing to show");
    return end.status != 0 ? end.status : EXIT_TROUBLE;
  }

  ViewResult result = view_show(&view);
  if (end.status != 0)
    return end.status;
  if (result == VIEW_FAILED)
    return EXIT_TROUBLE;
  return result == VIEW_FOUND_LEAK && line->values[OPTION_FAIL_ON_LEAK] != NULL ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int show_leaks(const CommandLine *line) { return show(VIEW_LEAKS, line); }
static int show_types(const CommandLine *line) { return show(VIEW_TYPES, line); }
static int show_report(const CommandLine *line) { return show(VIEW_REPORT, line); }

enum { OUTPUTS = 1 << OPTION_JSON | 1 << OPTION_HTML | 1 << OPTION_RECORDING };

const Command LEAKS_COMMAND = {
    .name = "leaks",
    .summary = "Name what leaks, the chain that holds it and its size",
    .operand = "PROGRAM|FILE.jfr",
    .description = "Names each holder that kept growing: its size, its chain from a root, and where the objects were\n"
                   "allocated. The report comes when the program exits, runs out of memory or gets Ctrl-C.",
    .example = "--html leaks.html -jar app.jar",
    .options = OUTPUTS | 1 << OPTION_FAIL_ON_LEAK,
    .run = show_leaks,
};

const Command TYPES_COMMAND = {
    .name = "types",
    .summary = "Count the classes that each call and cast sees",
    .operand = "PROGRAM|FILE.jfr",
    .description = "Counts, exactly, the receivers of every virtual call, cast, instanceof and array store, and lists\n"
                   "the sites of your own code, the busiest first.",
    .example = "--filter com.example -jar app.jar",
    .options = OUTPUTS | 1 << OPTION_FILTER,
    .run = show_types,
};

const Command REPORT_COMMAND = {
    .name = "report",
    .summary = "Sum up collections, failures, pins, unloading, leaks and types",
    .operand = "PROGRAM|FILE.jfr",
    .description = "Sums up a run, or a flight recording made by Tenure or HotSpot: collections and pauses, copy\n"
                   "failures, pins, class unloading, allocation sites, hot methods, leaks and type profiles.",
    .example = "--html report.html -jar app.jar",
    .options = OUTPUTS | 1 << OPTION_FAIL_ON_LEAK | 1 << OPTION_FILTER,
    .run = show_report,
};
