// A program is run with a recording that holds what the view needs; from there on it is treated like any file.
#include "vm/cli/show.h"

#include "profiler/text.h"
#include "profiler/views/view.h"
#include "vm/cli/child.h"
#include "vm/cli/mistakes.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Where the standard output is to hold only data, the program's goes to standard error.
static ChildEnd record(const ViewOptions *view, char *const *program) {
  Text filter = text_format("-XX:ExactTypeProfilesOf=%s", view->filter != NULL ? view->filter : "");
  char *options[] = {"-XX:+ExactTypeProfiles", view->filter != NULL ? filter.chars : NULL, NULL};
  bool only_data = view_is_standard_output(view->json_path) || view_is_standard_output(view->html_path);
  return child_run(&(Child){
      .options = view->kind == VIEW_LEAKS ? (char *[]){NULL} : options,
      .program = program,
      .recording_path = view->recording_path,
      .recording_settings = view->kind == VIEW_TYPES ? "" : ",settings=profile,path-to-gc-roots=true",
      .streams = only_data ? (int[]){STDIN_FILENO, STDERR_FILENO, STDERR_FILENO} : NULL,
  });
}

static int view_and_judge(const ViewOptions *view, bool recorded, const CommandLine *line) {
  bool fail_on_leak = line->values[OPTION_FAIL_ON_LEAK] != NULL;
  switch (recorded ? view_show(view) : VIEW_NEVER_STARTED) {
  case VIEW_SHOWN: return EXIT_SUCCESS;
  case VIEW_FOUND_LEAK: return fail_on_leak ? EXIT_FAILURE : EXIT_SUCCESS;
  case VIEW_CANNOT_TELL: return fail_on_leak || view->follows_program ? EXIT_TROUBLE : EXIT_SUCCESS;
  case VIEW_NEVER_STARTED: mistakes_explain_no_start(line); return EXIT_TROUBLE;
  default: return EXIT_TROUBLE;
  }
}

// A program's own failure decides the exit status before the view's result does.
static int show_program(ViewOptions *view, const CommandLine *line) {
  if (view->recording_path == NULL)
    view->recording_path = child_temporary_recording();
  view->follows_program = true;
  ChildEnd end = record(view, line->program);
  if (end.signal != 0)
    warnx("the program died (%s), so its recording lacks what is gathered at the end", strsignal(end.signal));
  int status = view_and_judge(view, end.recorded, line);
  return end.status != 0 ? end.status : status;
}

static int show(ViewKind kind, const CommandLine *line) {
  ViewOptions view = {
      .kind = kind,
      .recording_path = line->values[OPTION_RECORDING],
      .json_path = line->values[OPTION_JSON],
      .html_path = line->values[OPTION_HTML],
      .filter = line->values[OPTION_FILTER],
  };
  if (!command_is_recording(line->program[0]))
    return show_program(&view, line);
  if (line->program[1] != NULL)
    errx(EXIT_TROUBLE, "nothing may follow a recording's name; options go before it");
  if (view.recording_path != NULL)
    errx(EXIT_TROUBLE, "--recording goes with a program to run, not with a recording");
  view.recording_path = line->program[0];
  return view_and_judge(&view, true, line);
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
