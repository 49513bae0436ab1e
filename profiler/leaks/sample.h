// What is known of the sampled objects that are still alive.
#pragma once

#include "gc/gc.h"
#include "profiler/events.h"

// The clock of the run is the bytes allocated since sampling began. Unlike the time of day, it stands still while a
// program is idle and runs the same on any machine. Moments named `_at` are on it.
typedef struct {
  uint64_t at;
  int64_t nanos;
} Moment;

// All that one line has allocated of one type for one caller, dead or alive.
typedef struct {
  uint64_t key, bytes, first_at, last_at;
  uint64_t survived_bytes; // The part that a collection found alive.
  uint64_t evictions;      // Its samples that died after a checkpoint had found them in the older half of its life,
  uint64_t evicting_at;    // and the first checkpoint that knew of one, or 0.
  bool in_test;            // It has been reached from a test method, and not by way of an initializer.
} Activity;

typedef struct {
  GcRef object;
  uint64_t size_bytes;
  uint64_t weight_bytes; // How many allocated bytes it stands for. A descriptor, a thread or a class weighs 1.
  Moment born;
  uint64_t heap_used_bytes; // After the last collection before its birth.
  const RecordedStackTrace *stack;
  const RecordedThread *thread;
  Activity *activity;  // May be NULL.
  struct Place *place; // Where the present search found it. NULL if it is dead, or about to be.
  bool has_survived;   // The first collection after its birth found it alive.
  bool is_elder;       // The last checkpoint found it alive, and born in the first half of its activity's life.
} Sample;

typedef struct {
  Sample *items;
  size_t count;
  Moment start, end;       // The run: from the first allocation in the user's code until now.
  uint64_t interval_bytes; // The usual weight of a sample.
} Samples;

// The samples of one holder, oldest first.
typedef struct {
  const Sample **items;
  size_t count;
  uint64_t interval_bytes; // 0 if they are all that it holds, and so have no error.
} Evidence;

void evidence_sort(Evidence evidence);

// What those born after a moment weigh. Samples that are as old as the run count for 0.
double evidence_born_after(Evidence evidence, uint64_t at);
double evidence_weight(Evidence evidence);

static inline double evidence_born_between(Evidence evidence, double from, double to) {
  return evidence_born_after(evidence, (uint64_t)from) - evidence_born_after(evidence, (uint64_t)to);
}

// Three standard errors of a weight that is estimated from them.
double evidence_noise(Evidence evidence, double weight);

// A sample from the line that made most of those born at or after a moment, or of all if there are none. May be NULL.
const Sample *evidence_typical(Evidence evidence, uint64_t since_at);
