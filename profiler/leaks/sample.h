// What is known of the sampled objects that are still alive, and of how many were alive earlier.
#pragma once

#include "gc/gc.h"
#include "profiler/events.h"

// The clock of the run is the bytes allocated since sampling began. Unlike the time of day, it stands still while a
// program is idle and runs the same on any machine. Moments named `_at` are on it.
typedef struct {
  uint64_t at;
  int64_t nanos;
} Moment;

typedef struct {
  GcRef object;
  uint64_t size_bytes;
  uint64_t weight_bytes; // How many allocated bytes it stands for.
  Moment born;
  uint64_t site_born_at;    // When its site was first sampled.
  uint64_t heap_used_bytes; // After the last collection before its birth.
  uint64_t custody;         // Of its chain in the last survey: see Shape. 0 if it had none.
  const RecordedStackTrace *stack;
  const RecordedThread *thread; // NULL if it comes from a census.
} Sample;

// What a survey in the course of the run found alive.
typedef struct {
  Moment moment;
  Table bytes_by_custody;
} Checkpoint;

enum { SAMPLE_CHECKPOINTS = 12 };

typedef struct {
  Sample *items;
  size_t count;
  Moment start, end;                          // The run: from the first allocation in the user's code until now.
  uint64_t interval_bytes;                    // The usual weight of a sample.
  Checkpoint checkpoints[SAMPLE_CHECKPOINTS]; // The latest ones, oldest first.
  size_t checkpoint_count;
} Samples;

// Some of a run's samples: those with `chosen[i]` set.
typedef struct {
  const Samples *samples;
  const bool *chosen;
} Evidence;

// Runs the statement after it with `sample` set to each of the chosen.
#define FOR_EACH_SAMPLE(evidence) \
  for (const Sample *all_ = (evidence).samples->items, *sample = all_; sample < all_ + (evidence).samples->count; \
       sample++) \
    if ((evidence).chosen[sample - all_])

// Which of `parts` equal parts of [start_at, end_at] a moment lies in. Earlier moments count as the first.
static inline uint32_t sample_part(uint64_t at, uint64_t start_at, uint64_t end_at, uint32_t parts) {
  if (at <= start_at)
    return 0;
  return at >= end_at ? parts - 1 : (uint32_t)((double)(at - start_at) / ((double)(end_at - start_at) + 1) * parts);
}
