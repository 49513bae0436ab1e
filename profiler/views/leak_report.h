// The findings that a leak report shows, and what it needs to know of where they come from.
#pragma once

#include "profiler/leaks/search.h"
#include "profiler/views/leak_gate.h"
#include "profiler/views/model.h"

// What the user has asked of it.
typedef struct {
  LeakGate gate;
  const char *why; // A class, or NULL.
  bool show_keys;
} LeakOptions;

// A zeroed one has nothing to tell.
typedef struct {
  Findings findings;
  Basis basis;
  bool from_dump;
  bool out_of_memory;                      // The program, or one of its threads, died of that.
  Text note;                               // Advice, or empty.
  Text missing;                            // Empty, or why the findings may lack something.
  Text failing_thread;                     // The name of the one that ran out of memory in a dump, or empty.
  const RecordedStackTrace *failing_stack; // May be NULL.
  JfrPool pool;                            // Has that.
} LeakReport;

// From a recording's last search, or else from HotSpot's samples in it. The report points into the model.
void leak_report_from_recording(LeakReport *report, const Model *model);

// From the last of several recordings of one process, judged by what grew since the first. If they will not do, it says
// why on standard error and returns false.
__attribute__((warn_unused_result)) bool leak_report_from_recordings(LeakReport *report, Model *const *models,
                                                                     size_t count);

// The same for heap dumps, of which one will do.
__attribute__((warn_unused_result)) bool leak_report_from_dumps(LeakReport *report, char *const *paths,
                                                                const LeakOptions *options);

void leak_report_free(LeakReport *report);
