// What is known of the sampled objects that are still alive.
#pragma once

#include "gc/gc.h"
#include "profiler/events.h"

enum { SAMPLE_CHECKPOINTS = 6 };

// Moments named `_at` are on the clock of the run: bytes allocated since sampling began. Unlike the time of day, it
// stands still while a program is idle and runs the same on any machine.
typedef struct {
  GcRef object;
  uint32_t enlargements; // How often its site had made a much larger object than ever before, this one included.
  uint64_t size_bytes;
  uint64_t weight_bytes; // How many allocated bytes it stands for.
  uint64_t born_at;
  uint64_t site_born_at;     // When its site was first sampled.
  uint64_t site_smaller_at;  // When the enlargement before the latest happened.
  uint64_t *site_live_bytes; // What its site had alive at each checkpoint. NULL if there are none.
  int64_t born_nanos;
  uint64_t heap_used_bytes; // After the last collection before its birth.
  const RecordedStackTrace *stack;
  const RecordedThread *thread;
} Sample;

typedef struct {
  Sample *items;
  size_t count;
  uint64_t start_at, end_at; // The run: from the first allocation in the user's code until now.
  int64_t start_nanos, end_nanos;
  uint64_t interval_bytes;                    // The usual weight of a sample.
  uint64_t checkpoint_at[SAMPLE_CHECKPOINTS]; // Some full collections, well apart, latest first. 0 if unused.
} Samples;

// Which of `parts` equal parts of [start_at, end_at] a moment lies in. Earlier moments count as the first.
static inline uint32_t sample_part(uint64_t at, uint64_t start_at, uint64_t end_at, uint32_t parts) {
  if (at <= start_at)
    return 0;
  return at >= end_at ? parts - 1 : (uint32_t)((double)(at - start_at) / ((double)(end_at - start_at) + 1) * parts);
}
