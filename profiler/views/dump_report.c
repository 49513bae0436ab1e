// Only one dump is in memory at a time. Each but the last leaves a checkpoint, and the last is searched as the end of a
// run is.
#include "profiler/views/leak_report.h"

#include "profiler/dumps/dump.h"

#include <err.h>
#include <unistd.h>

typedef struct {
  LeakReport *report;
  const LeakOptions *options;
  History history;
  Kinds kinds;
  const char *path_before;
  int64_t epoch_millis_before;
} Series;

static void note_failure(Series *series, const Dump *dump) {
  LeakReport *report = series->report;
  HeapRef name = kinds_follow(&series->kinds, dump->graph, dump->failing_thread, "name");
  report->out_of_memory = dump->failing_thread != 0;
  report->failing_thread = name ? dump->graph->string(dump->graph, name) : (Text){""};
  report->failing_stack = EVENTS_KEEP(&report->pool, StackTrace, dump->failing_stack);
}

// A file may hold a second dump, which only reading on shows. So the last one of each path is searched in case.
static bool add(Series *series, const Dump *dump, const char *path, bool may_be_last) {
  LeakReport *report = series->report;
  if (series->history.count == HISTORY_MAX) {
    warnx("at most %d dumps can be compared", HISTORY_MAX);
    return false;
  }
  if (series->path_before && series->path_before != path && dump->epoch_millis < series->epoch_millis_before) {
    warnx("%s is older than %s; name the earlier one first", text_safe(path).chars,
          text_safe(series->path_before).chars);
    return false;
  }
  series->path_before = path;
  series->epoch_millis_before = dump->epoch_millis;
  if (dump->missing)
    report->missing = text_format("%s: %s", text_safe(path).chars, dump->missing);
  kinds_forget(&series->kinds);
  report->basis = series->history.count > 0 ? BASIS_MOMENTS : BASIS_MOMENT;
  Inquiry inquiry = {dump->graph,
                     &series->kinds,
                     &series->history,
                     report->basis,
                     .now.at = series->history.count + 1,
                     .why = series->options->why,
                     .show_keys = series->options->show_keys};
  findings_free(&report->findings);
  if (may_be_last) {
    search_run(&inquiry, &report->findings);
    note_failure(series, dump);
  } else if (search_checkpoint(&inquiry).objects == 0) {
    report->findings.search.problem = dump->object_count > 0 ? SEARCH_NO_MEMORY : "it has no objects";
  }
  if (report->findings.search.problem)
    warnx("%s: cannot search it: %s", text_safe(path).chars, report->findings.search.problem);
  return !report->findings.search.problem;
}

bool leak_report_from_dumps(LeakReport *report, char *const *paths, const LeakOptions *options) {
  AUTO_FREE Series *series = memory_allocate(1, sizeof *series);
  series->report = report;
  series->options = options;
  report->from_dump = true;
  bool usable = true;
  for (; usable && *paths; paths++) {
    DumpFile *file = dump_open(*paths, isatty(STDERR_FILENO) ? stderr : NULL);
    for (const Dump *dump; usable && (dump = dump_next(file));)
      usable = add(series, dump, *paths, !paths[1]);
    if (usable && dump_refusal(file)) {
      warnx("%s: %s", text_safe(*paths).chars, dump_refusal(file));
      usable = false;
    }
    dump_close(file);
  }
  history_free(&series->history);
  kinds_free(&series->kinds);
  return usable;
}
