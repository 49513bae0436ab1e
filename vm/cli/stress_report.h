// What `tenure stress` says: a table that grows as the runs end, the totals, and the same as JSON.
#pragma once

#include "vm/cli/judge.h"
#include "vm/cli/shrink.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
  const CommandLine *line;
  FILE *out; // For the text.
  uint64_t first_seed, runs;
  uint64_t collections, promotion_failures, evacuation_failures;
  json_t *records, *bad_runs;
} StressReport;

StressReport stress_report_start(const CommandLine *line, uint64_t first_seed);

// The seed of the current run.
static inline uint64_t stress_report_seed(const StressReport *report) { return report->first_seed + report->runs; }

// Adds the collections and failures in the recording of the current run.
void stress_report_failures(StressReport *report, const Model *model);

// Tells that the current run went wrong, and how to replay it. `options` is NULL-terminated.
void stress_report_bad_run(StressReport *report, const char *problem, char *const *options);

// Tells what that run was shrunk to. `stack` has a line for each frame at the first step, and may be empty.
void stress_report_shrunk(StressReport *report, const Shrinking *shrinking, bool is_fewest, const char *stack,
                          char *const *options);

// Prints the totals and what the judge has compared, writes the JSON and frees the report. Returns whether all could be
// written.
bool stress_report_finish(StressReport *report, const Judge *judge);
