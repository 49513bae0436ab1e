// How large a holder was at each moment of the run.
#pragma once

#include "profiler/leaks/sample.h"

typedef struct {
  Evidence evidence;
  double bytes[SAMPLE_CHECKPOINTS + 1]; // At each checkpoint, and then now.
  double lost_bytes;                    // The most that it held at a checkpoint and does not hold now.
  uint64_t empty_until_at;              // Every checkpoint up to then found it as good as empty. May be 0.
  double doubtful_bytes; // The most that may be charged to the wrong one of the holders that share a custody.
  bool turns_over;       // That is enough that the ages of its survivors do not tell its size.
} GrowthCurve;

GrowthCurve growth_curve(Evidence evidence);

double growth_bytes_at(const GrowthCurve *curve, uint64_t at);

// Where the clock of the run stood at a time of day.
uint64_t growth_clock_at(const Samples *run, int64_t nanos);
