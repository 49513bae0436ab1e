// Tells a holder that keeps adding up from one that is merely large, and says so when it cannot.
#pragma once

#include "profiler/leaks/curve.h"
#include "profiler/leaks/findings.h"

typedef struct {
  VerdictKind kind;
  const char *reason;  // A phrase that lasts.
  double gained;       // What the verdict is about: its gain while it grew, or since start-up.
  double since_at;     // When that began.
  bool minor;          // It is not steady, but what it gained is too little to count.
  bool may_be_growing; // It is undecided only because too little of its growth was seen.
} Verdict;

// The least gains that count, for a holder that keeps growing and for one that has stopped.
typedef struct {
  double leak, doubt;
} Bounds;

// In bytes for memory, where the heap has so many alive, and otherwise in things of the kind.
Bounds verdict_bounds(HolderKind kind, uint64_t live_bytes);

typedef struct {
  const Curve *curve;
  Evidence evidence;
  Bounds bounds;
  double startup_end_at;
  double least_span;  // Growth that has gone on for less may be the program's last piece of work.
  double on_the_way;  // What the line that fills it has made since, and something else still holds.
  double evicting_at; // The first checkpoint that knew that line's older objects to be dying, or 0.
  bool is_one_buffer; // It grows by being replaced.
  bool hides_drops;   // Its curve is drawn from survivors alone, so whatever is new in it looks like a gain.
  bool is_in_use;     // Since it last gained, its entries have been seen to work.
} Case;

Verdict verdict_reach(const Case *it);

// The span that `Case.least_span` usually is. What a frame holds may be work in progress, however much it is.
double verdict_least_span(const Curve *curve, bool on_stack);

// For sizes at a few moments of the user's choice, at least two.
Verdict verdict_compare(const double *sizes, size_t count, Bounds bounds);

static inline bool verdict_is_minor(Verdict verdict, Bounds bounds) {
  return verdict.kind != VERDICT_STEADY &&
         verdict.gained < (verdict.kind == VERDICT_GROWING || verdict.may_be_growing ? bounds.leak : bounds.doubt);
}

static inline bool verdict_counts(Verdict verdict) { return verdict.kind != VERDICT_STEADY && !verdict.minor; }
