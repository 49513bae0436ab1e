// Finds what holds the memory of the running program, how much, and whether it is growing.
#pragma once

#include "profiler/leaks/findings.h"
#include "profiler/recorder.h"

typedef struct {
  const char *trigger; // When the search was made, such as "at exit".
  const char *why;     // A class whose instances are to be explained, or NULL.
  bool show_keys;      // Put a few keys or elements of each pile into the findings, and so into the recording.
} LeakQuestion;

// Searches the heap, and adds the findings and a jdk.OldObjectSample for some of the samples to the recording, if one
// is running. Free the findings with `findings_free`; their sites last only until the world resumes.
//
// Without the sampler, sizes and chains are as good, but there are no sites or verdicts. The caller has stopped the
// world. If the search fails, `problem` says why. The heap is left as it was either way.
void leak_finder_search(const LeakQuestion *question, Findings *findings);

// For the sampler: only adds a checkpoint to its history. Returns how much is alive.
Surveyed leak_finder_checkpoint(void);
