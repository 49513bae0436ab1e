// Finds what holds the heap's memory, how much, and whether it is growing.
#pragma once

#include "profiler/leaks/findings.h"
#include "profiler/leaks/heap_search.h"
#include "profiler/leaks/sample.h"
#include "profiler/recorder.h"

typedef struct {
  const char *trigger;  // When the search was made, such as "at exit".
  RootNamer *name_root; // May be NULL, and so may the next.
  const RecordedThread *(*describe_thread)(GcRef thread, ThreadDescription *room); // Gives NULL for GC_NULL.

  // The class loaders that could be unloaded. Only `object` and `born.at` matter, on any clock that spans the set's.
  Samples loaders;
} LeakQuestion;

// Searches the heap, and adds the findings and a jdk.OldObjectSample for some of the samples to the recording, if one
// is running. Free the findings with `findings_free`; their sites last only until the world resumes.
//
// Without the sampler, it samples the heap as it is: sizes and chains are as good, but there are no sites or verdicts.
// The caller has stopped the world. If the search fails, `problem` says why. The heap is left as it was either way.
void leak_finder_search(const LeakQuestion *question, Findings *findings);
