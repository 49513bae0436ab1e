// What `tenure stress` says: a table that grows as the runs end, the totals, and the same as JSON.
#pragma once

#include "profiler/views/model.h"
#include "vm/cli/comparison.h"
#include "vm/cli/shrink.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
  FILE *out;             // For the text.
  const char *json_path; // NULL for none.
  uint64_t first_seed, runs;
  uint64_t collections, promotion_failures, evacuation_failures;
  json_t *records, *bad_runs, *varying, *compared;
} StressReport;

StressReport stress_report_start(const char *json_path, uint64_t first_seed);

// Adds the collections and failures in the recording of the current run, whose seed is `first_seed + runs`.
void stress_report_failures(StressReport *report, const Model *model);

// Tells that the current run went wrong, and how to replay it. The two lists of words are NULL-terminated.
void stress_report_bad_run(StressReport *report, const char *problem, char *const *options, char *const *program);

// Tells what that run was shrunk to. `stack` has a line for each frame at the first step, and may be empty.
void stress_report_shrunk(StressReport *report, const Shrinking *shrinking, bool is_fewest, const char *stack,
                          char *const *options, char *const *program);

// Notes that the program's `aspect`, such as "exit status", was not compared.
void stress_report_varying(StressReport *report, const char *aspect);

// Notes how much of a stream, such as "standard output", was.
void stress_report_coverage(StressReport *report, const char *stream, Coverage coverage);

// Prints the totals, writes the JSON and frees the report. Returns whether all could be written.
bool stress_report_finish(StressReport *report);
