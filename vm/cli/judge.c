// The VM verifies the heap around every collection, checks JNI calls, and dies if it finds a fault. So a run is judged
// from outside: by how it ended and what it printed.
//
// A difference may be the program's own doing. Before one is blamed on the collector, the program runs undisturbed
// until that shows nothing new, and whatever differs among those runs is not compared again.
#include "vm/cli/judge.h"

#include "vm/cli/mistakes.h"

#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_CONTROL_RUNS = 5, MOST_CONTROL_RUNS = 20, EVIDENCE_LINES = 20, HASTE = 20 };

const char *const STREAM_NAMES[STANDARD_STREAMS] = {[OUTPUT] = "standard output", [ERRORS] = "standard error"};

static void show_progress(const char *text) {
  if (isatty(STDERR_FILENO))
    fprintf(stderr, "\r\033[K%s", text);
}

static void offer_file(Words *options, const char *option, int *file) {
  if (*file != 0)
    close(*file);
  *file = capture_new_file();
  words_add(options, "-XX:%s=/proc/%d/fd/%d", option, getpid(), *file);
}

Capture judge_run(Judge *judge, char *const *options, const char *progress) {
  Words all = {0};
  offer_file(&all, "ErrorFile", &judge->fatal_report);
  offer_file(&all, "StressStackFile", &judge->first_stack);
  words_add_all(&all, options);
  Child child = {judge->line, all.items, .recording_settings = "", .duration_seconds = judge->duration_seconds,
                 .timeout_seconds = judge->is_hasty ? judge->timeout_seconds / HASTE + 1 : judge->timeout_seconds};
  Capture capture = {.streams = {-1, -1, -1}};
  show_progress(progress);
  if (judge->duration_seconds != 0)
    capture.end = child_run(&child);
  else
    capture = capture_run(child);
  if (judge->line->is_command) {
    jvms_free(&judge->jvms);
    judge->jvms = jvms_collect(child_temporary_folder(),
                               capture.end.lasted && !capture.end.timed_out ? judge->timeout_seconds : 0);
    capture.end.timed_out |= capture.end.lasted && judge->jvms.running.count > 0;
    if (capture.end.timed_out)
      jvms_signal(child_temporary_folder(), SIGKILL, 0);
  }
  show_progress("");
  words_free(&all);
  judge->interrupted |= capture.end.interrupted;
  return capture;
}

// The first line of the last run's report, without its heading. Empty if there is none.
static Text fatal_reason(const Judge *judge) {
  Text start = {""};
  if (pread(judge->fatal_report, start.chars, sizeof start.chars - 1, 0) > 0)
    start.chars[strcspn(start.chars, "\n")] = '\0';
  const char *colon = strstr(start.chars, ": ");
  return text_safe(colon ? colon + 2 : "");
}

// Any seed fixes identity hashes and the order of Set.of, to the values that the disturbed runs will have.
static Capture run_undisturbed(Judge *judge, const char *progress) {
  return judge_run(judge, (char *[]){"-XX:StressSeed=1", NULL}, progress);
}

static bool died_as_asked(const ChildEnd *end) {
  return (end->lasted || end->interrupted) &&
         (end->signal == SIGTERM || end->signal == SIGINT || end->signal == SIGHUP);
}

Models judge_load_recordings(const Judge *judge, const Capture *capture) {
  Models models = {0};
  bool is_first = judge->comparisons[OUTPUT] == NULL, is_command = judge->line->is_command;
  bool only_script_died = is_command && judge->duration_seconds != 0 && died_as_asked(&capture->end);
  if (capture->end.timed_out || (capture->end.signal != 0 && !only_script_died))
    return models;
  if (is_first && is_command && !jvms_are_complete(&judge->jvms))
    exit(EXIT_TROUBLE);
  char *own[] = {(char *)capture->end.recording, NULL};
  for (char **path = is_command ? judge->jvms.recordings.items : own; *path != NULL; path++) {
    Model *model = model_load(*path);
    if (model != NULL && !model->never_started)
      LIST_ADD(&models, model);
    else
      model_free(model);
  }
  if (!is_first || models.count > 0)
    return models;
  for (Problem stream = ERRORS; stream >= OUTPUT && judge->duration_seconds == 0; stream--)
    capture_print(capture->streams[stream], 1, EVIDENCE_LINES, "", stderr);
  mistakes_explain_no_start(judge->line);
  exit(EXIT_TROUBLE);
}

static bool checks_name_a_mistake(Judge *judge) {
  Capture checked = judge_run(
      judge, (char *[]){"-XX:StressSeed=1", "-XX:+CheckJNICalls", "-XX:+FatalJNIWarnings", NULL}, "Checking JNI calls");
  capture_close(&checked);
  return strstr(fatal_reason(judge).chars, "JNI mistake") != NULL;
}

void judge_free_recordings(Models *models) {
  for (uint32_t i = 0; i < models->count; i++)
    model_free(models->items[i]);
  free(models->items);
}

Models judge_take_baseline(Judge *judge) {
  time_t start = time(NULL);
  const Capture *first = &judge->undisturbed;
  judge->undisturbed = run_undisturbed(judge, "Waiting for the undisturbed run to end");
  if (judge->timeout_seconds == 0)
    judge->timeout_seconds = 60 + 100 * (time(NULL) - start);
  if (judge->interrupted || first->end.timed_out)
    errx(EXIT_TROUBLE, "the undisturbed run did not end; a program that does not end by itself needs --duration");
  Models models = judge_load_recordings(judge, first);
  if (models.count == 0 && checks_name_a_mistake(judge))
    return models;
  if (models.count == 0) {
    capture_print(first->streams[ERRORS], 1, EVIDENCE_LINES, "", stderr);
    errx(EXIT_TROUBLE, "the program dies (%s) even when undisturbed", strsignal(first->end.signal));
  }
  for (Problem stream = OUTPUT; stream <= ERRORS; stream++)
    judge->comparisons[stream] =
        comparison_new(first->streams[stream], models.count > 1 || models.items[0]->program_started_threads);
  return models;
}

Judgement judge_compare(Judge *judge, const Capture *capture) {
  const ChildEnd *end = &capture->end;
  bool was_asked_to_end = end->lasted || end->interrupted;
  if (end->timed_out)
    return (Judgement){.problem = HANG};
  if ((end->signal != 0 && !died_as_asked(end)) || lseek(judge->fatal_report, 0, SEEK_END) > 0)
    return (Judgement){.problem = DEATH};
  if (end->status != judge->undisturbed.end.status && !judge->status_varies && !was_asked_to_end)
    return (Judgement){.problem = EXIT_STATUS};
  for (Problem stream = OUTPUT; stream <= ERRORS && judge->comparisons[stream] != NULL; stream++) {
    Difference difference = comparison_check(judge->comparisons[stream], capture->streams[stream]);
    if (difference.found)
      return (Judgement){stream, difference};
  }
  return (Judgement){.problem = SOUND};
}

static void find_what_varies(Judge *judge) {
  int quiet_from[STANDARD_STREAMS] = {0}, enough = QUIET_CONTROL_RUNS, runs = 0;
  for (; runs < enough && runs < MOST_CONTROL_RUNS && !judge->interrupted; runs++) {
    Capture control = run_undisturbed(judge, "Checking whether the program varies by itself");
    for (Problem stream = OUTPUT; stream <= ERRORS && !judge->interrupted; stream++) {
      if (comparison_learn(judge->comparisons[stream], control.streams[stream])) {
        quiet_from[stream] = runs + 1;
        enough = runs + 1 + QUIET_CONTROL_RUNS;
        judge->has_varied = true;
      }
    }
    judge->status_varies |= !judge->interrupted && control.end.status != judge->undisturbed.end.status;
    capture_close(&control);
  }
  for (Problem stream = OUTPUT; stream <= ERRORS && !judge->interrupted; stream++)
    if (runs - quiet_from[stream] < QUIET_CONTROL_RUNS)
      comparison_relax(judge->comparisons[stream]);
  judge->controlled = true;
}

// A clock's slower hands move only now and then, so a program that has varied gets another chance each time.
Judgement judge_fairly(Judge *judge, const Capture *capture) {
  Judgement judgement = judge_compare(judge, capture);
  bool may_be_its_own = judgement.problem == OUTPUT || judgement.problem == ERRORS || judgement.problem == EXIT_STATUS;
  if (!may_be_its_own || judge->comparisons[OUTPUT] == NULL || (judge->controlled && !judge->has_varied))
    return judgement;
  find_what_varies(judge);
  return judge_compare(judge, capture);
}

static Text explain_death(const Judge *judge, const Capture *capture, FILE *out) {
  Text reason = fatal_reason(judge);
  bool has_report = reason.chars[0] != '\0';
  if (judge->duration_seconds == 0)
    capture_print(has_report ? judge->fatal_report : capture->streams[ERRORS], 1, EVIDENCE_LINES, "  ", out);
  return text_format("the VM died (%s)", has_report ? reason.chars : strsignal(capture->end.signal));
}

Text judge_explain(const Judge *judge, const Capture *capture, Judgement judgement, FILE *out) {
  switch (judgement.problem) {
  case HANG:
    return text_format("no end after %" PRIu64 " s%s", judge->timeout_seconds,
                       capture->end.lasted ? " of SIGTERM" : "");
  case DEATH: return explain_death(judge, capture, out);
  case EXIT_STATUS:
    if (judge->duration_seconds == 0)
      capture_print(capture->streams[ERRORS], 1, EVIDENCE_LINES, "  ", out);
    return text_format("exit status %d, not %d", capture->end.status, judge->undisturbed.end.status);
  default: break;
  }
  uint64_t expected = judgement.difference.expected_line, actual = judgement.difference.actual_line;
  capture_print(judge->undisturbed.streams[judgement.problem], expected, expected != 0, "  undisturbed: ", out);
  capture_print(capture->streams[judgement.problem], actual, actual != 0, "  this run:    ", out);
  return text_format("%s differs at line %" PRIu64, STREAM_NAMES[judgement.problem], actual != 0 ? actual : expected);
}

void judge_free(Judge *judge) {
  for (Problem stream = OUTPUT; stream <= ERRORS && judge->comparisons[stream] != NULL; stream++)
    comparison_free(judge->comparisons[stream]);
  jvms_free(&judge->jvms);
}
