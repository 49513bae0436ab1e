// A program is run with a recording that holds what the view needs; from there on it is treated like any file.
#include "vm/cli/show.h"

#include "profiler/dumps/dump.h"
#include "profiler/text.h"
#include "profiler/views/recording_file.h"
#include "profiler/views/sections.h"
#include "profiler/views/view.h"
#include "vm/cli/backup.h"
#include "vm/cli/child.h"
#include "vm/cli/jvms.h"
#include "vm/cli/mistakes.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

static ChildEnd record(const ViewOptions *view, const CommandLine *line) {
  Words options = {0};
  words_add(&options, "-XX:+HaltOnSecondSignal");
  if (view->kind != VIEW_LEAKS)
    words_add(&options, "-XX:+ExactTypeProfiles");
  if (view->filter != NULL)
    words_add(&options, "-XX:ExactTypeProfilesOf=%s", view->filter);
  if (view->leaks->why != NULL)
    words_add(&options, "-XX:LeakChainsOf=%s", view->leaks->why);
  if (view->leaks->show_keys)
    words_add(&options, "-XX:+RecordLeakKeys");
  // Only the text of `leaks` has no use for a profile.
  bool is_brief = view->kind == VIEW_LEAKS && view->json_path == NULL && view->html_path == NULL &&
                  line->values[OPTION_RECORDING] == NULL;
  const char *settings = is_brief ? ",path-to-gc-roots=true" : ",settings=profile,path-to-gc-roots=true";
  ChildEnd end =
      child_run(&(Child){line, options.items, .recording_settings = view->kind == VIEW_TYPES ? "" : settings});
  words_free(&options);
  return end;
}

static int judge(const ViewOptions *view, ViewResult result, const CommandLine *line) {
  bool fail_on_leak = line->values[OPTION_FAIL_ON_LEAK] != NULL;
  switch (result) {
  case VIEW_SHOWN: return EXIT_SUCCESS;
  case VIEW_FOUND_LEAK: return fail_on_leak ? EXIT_FAILURE : EXIT_SUCCESS;
  case VIEW_UNDECIDED: return fail_on_leak ? EXIT_TROUBLE : EXIT_SUCCESS;
  case VIEW_CANNOT_TELL: return fail_on_leak || view->follows_program ? EXIT_TROUBLE : EXIT_SUCCESS;
  case VIEW_NEVER_STARTED: mistakes_explain_no_start(line); return EXIT_TROUBLE;
  default: return EXIT_TROUBLE;
  }
}

// A program's own failure decides the exit status before the view's result does.
static int show_program(ViewOptions view, const CommandLine *line) {
  const char *kept = line->values[OPTION_RECORDING];
  int earlier = kept != NULL ? backup_take(kept) : BACKUP_NO_FILE;
  ChildEnd end = record(&view, line);
  if (end.signal != 0)
    warnx("the program died (%s), so its recording lacks what is gathered at the end", strsignal(end.signal));
  view.paths = (char *[]){(char *)end.recording, NULL};
  ViewResult result = end.recording != NULL ? view_show(&view) : VIEW_NEVER_STARTED;
  if (kept != NULL && result == VIEW_NEVER_STARTED)
    backup_restore(earlier, kept);
  int status = judge(&view, result, line);
  return end.status != 0 ? end.status : status;
}

static int show_command(ViewOptions view, const CommandLine *line) {
  const char *kept = line->values[OPTION_RECORDING];
  if (view.folded_path != NULL)
    errx(EXIT_TROUBLE, "--folded is for one JVM; keep a command's with --recording, and give it one of those");
  ChildEnd end = record(&view, line);
  Jvms jvms = jvms_collect(child_temporary_folder(), 0);
  bool is_whole = jvms_are_complete(&jvms), is_kept = kept == NULL || jvms_keep_recordings(&jvms, kept);
  view.paths = jvms.recordings.items;
  int status = judge(&view, sections_show(&view, is_whole), line);
  jvms_free(&jvms);
  return !is_whole || !is_kept ? EXIT_TROUBLE : end.status != 0 ? end.status : status;
}

static bool is_dump(const char *word) { return !command_is_recording(word) && dump_probe(word) != DUMP_NONE; }

static bool is_pipe(const char *word) { return dump_probe(word) == DUMP_PIPE; }

// Only the first of several pipes is looked into, since their writer may fill them one by one.
static int show_files(ViewOptions view, const CommandLine *line) {
  view.paths = line->program;
  view.are_dumps =
      is_pipe(view.paths[0]) ? view.kind == VIEW_LEAKS && !recording_file_probe(view.paths[0]) : is_dump(view.paths[0]);
  const char *noun = view.are_dumps ? "heap dump" : "recording";
  if (view.are_dumps && view.kind != VIEW_LEAKS)
    errx(EXIT_TROUBLE, "%s is a heap dump, which only `tenure leaks` reads", text_safe(view.paths[0]).chars);
  for (char *const *word = view.paths + 1; *word != NULL; word++) {
    if (view.kind != VIEW_LEAKS || ((*word)[0] == '-' && (*word)[1] != '\0'))
      errx(EXIT_TROUBLE, "nothing may follow a %s's name; options go before it", noun);
    if (!is_pipe(*word) && view.are_dumps == command_is_recording(*word))
      errx(EXIT_TROUBLE, "%s is not a %s, so it cannot be compared with one", text_safe(*word).chars, noun);
  }
  if (line->values[OPTION_RECORDING] != NULL)
    errx(EXIT_TROUBLE, "--recording goes with a program to run, not with a %s", noun);
  return judge(&view, view_show(&view), line);
}

static LeakOptions leak_options(const CommandLine *line) {
  LeakOptions leaks = {.gate.min_bytes = command_size(line, OPTION_MIN_SIZE),
                       .why = line->values[OPTION_WHY],
                       .show_keys = line->values[OPTION_SHOW_KEYS] != NULL};
  for (uint32_t i = 0; i < line->given.count; i++) {
    const GivenOption *given = &line->given.items[i];
    const char *problem = given->option == OPTION_IGNORE_FILE ? leak_gate_add_file(&leaks.gate, given->value) : NULL;
    if (problem != NULL)
      errx(EXIT_TROUBLE, "cannot read %s: %s", text_safe(given->value).chars, problem);
    if (given->option == OPTION_IGNORE)
      leak_gate_add(&leaks.gate, given->value);
  }
  return leaks;
}

static int show(ViewKind kind, const CommandLine *line) {
  LeakOptions leaks = leak_options(line);
  bool is_file = !line->is_command && (command_is_recording(line->program[0]) || is_dump(line->program[0]));
  ViewOptions view = {
      .kind = kind,
      .json_path = line->values[OPTION_JSON],
      .html_path = line->values[OPTION_HTML],
      .folded_path = line->values[OPTION_FOLDED],
      .filter = line->values[OPTION_FILTER],
      .leaks = &leaks,
      .follows_program = !is_file,
  };
  int status = is_file            ? show_files(view, line)
               : line->is_command ? show_command(view, line)
                                  : show_program(view, line);
  leak_gate_free(&leaks.gate);
  return status;
}

static int show_leaks(const CommandLine *line) { return show(VIEW_LEAKS, line); }
static int show_types(const CommandLine *line) { return show(VIEW_TYPES, line); }
static int show_report(const CommandLine *line) { return show(VIEW_REPORT, line); }

enum {
  OUTPUTS = 1 << OPTION_JSON | 1 << OPTION_HTML | 1 << OPTION_RECORDING,
  GATE = 1 << OPTION_FAIL_ON_LEAK | 1 << OPTION_IGNORE | 1 << OPTION_IGNORE_FILE | 1 << OPTION_MIN_SIZE,
};

const Command LEAKS_COMMAND = {
    .name = "leaks",
    .summary = "Name what leaks, the chain that holds it and its size",
    .operand = "PROGRAM|FILE.jfr...|DUMP...",
    .description = "Names each holder that kept growing: its size, its chain from a root, and where the objects were\n"
                   "allocated. The report comes when the program exits, runs out of memory or gets Ctrl-C.\n"
                   "Given a heap dump from any JVM, it names the largest holders. Given several dumps or recordings\n"
                   "of one process, the earliest first, it names what grew between them.",
    .example = "--html leaks.html -jar app.jar",
    .options = OUTPUTS | GATE | 1 << OPTION_WHY | 1 << OPTION_SHOW_KEYS,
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
    .options = OUTPUTS | GATE | 1 << OPTION_FILTER | 1 << OPTION_FOLDED,
    .run = show_report,
};
