// Makes the runs of `tenure stress`, and says what is wrong with one.
#pragma once

#include "profiler/text.h"
#include "profiler/views/model.h"
#include "vm/cli/capture.h"
#include "vm/cli/command.h"
#include "vm/cli/comparison.h"
#include "vm/cli/jvms.h"

// The two streams have their file numbers.
typedef enum { SOUND, OUTPUT, ERRORS, EXIT_STATUS, DEATH, HANG } Problem;

typedef struct {
  Problem problem;
  Difference difference; // If that is a stream.
} Judgement;

extern const char *const STREAM_NAMES[STANDARD_STREAMS];

typedef struct {
  const CommandLine *line;
  uint64_t timeout_seconds;
  uint64_t duration_seconds; // If not 0 the program is a server: it has the command's streams, and no baseline.
  Capture undisturbed;
  Comparison *comparisons[STANDARD_STREAMS];
  bool status_varies;
  bool is_hasty;                 // A run gets only a small part of the timeout.
  bool controlled, has_varied;   // There have been runs to find what varies; and something did.
  bool interrupted;              // By Ctrl-C or the like.
  int fatal_report, first_stack; // Files that the VM of the last run may have written.
  Jvms jvms;                     // Of a command's last run.
} Judge;

typedef LIST_OF(Model *) Models;

// Runs the program with these options, which end with NULL. `progress` is shown on a terminal meanwhile.
Capture judge_run(Judge *judge, char *const *options, const char *progress);

// The last run's recordings, one for each JVM, or none if it died. Exits with a message if the program never started.
Models judge_load_recordings(const Judge *judge, const Capture *capture);
void judge_free_recordings(Models *models);

// Makes the undisturbed run, and returns its recordings. If it died of a mistake that the JNI checks can name,
// returns none, and no output will be compared. Otherwise exits with a message unless it ran to an end of its own.
Models judge_take_baseline(Judge *judge);

// By what is known so far to vary by itself.
Judgement judge_compare(Judge *judge, const Capture *capture);

// The same, after undisturbed runs have had the chance to differ likewise.
Judgement judge_fairly(Judge *judge, const Capture *capture);

// Prints the evidence, and returns the problem in words. No run has been made since, if the VM died.
Text judge_explain(const Judge *judge, const Capture *capture, Judgement judgement, FILE *out);

void judge_free(Judge *judge);
