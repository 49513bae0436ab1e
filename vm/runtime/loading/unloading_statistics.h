// What class unloading did in one collection, and in the whole run.
#pragma once

#include "profiler/events.h"

typedef RecordedUnloaded UnloadedCounts; // Hidden classes count among `classes` too. Array classes count nowhere.
typedef RecordedPhase UnloadingSpan;     // On the clock of `gc_now_nanos`.

typedef struct {
  // Of the latest full collection.
  uint64_t candidate_loaders; // All but the built-in ones.
  UnloadedCounts unloaded;
  UnloadingSpan whole;
  UnloadingSpan setup; // Taking the lock and marking the dead classes.
  UnloadingSpan scan;  // Taking dead classes and loaders off the lists.
  UnloadingSpan post;  // Making the rest of the VM forget them, and freeing them.
  uint64_t lock_wait_nanos;

  UnloadedCounts totals;
} UnloadingStatistics;

// Clears all but the totals.
void unloading_statistics_clear(UnloadingStatistics *statistics);

// Adds the collection's counts to the totals.
void unloading_statistics_accumulate(UnloadingStatistics *statistics);

// Hands them to the recording and to -Xlog:class+unload, if there are any.
void unloading_statistics_report(const UnloadingStatistics *statistics, uint64_t collection_id);
