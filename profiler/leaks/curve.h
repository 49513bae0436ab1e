// How large a holder was at each moment of a run, and the quantities that its verdict is made of. Sizes are bytes, or
// for descriptors, threads and classes their number. Moments are on the clock of the run.
#pragma once

#include "profiler/leaks/history.h"

enum { CURVE_MAX_POINTS = 1024 };

typedef struct {
  double at, nanos;
  double size;
  double floor; // The least that it has been from here on: what it had then and has not given back.
  bool guessed; // It gained on the way here, and nothing tells when.
} CurvePoint;

// Straight lines between at least two points, from the start of the run to now.
typedef struct {
  CurvePoint points[CURVE_MAX_POINTS];
  size_t count;
} Curve;

// The curve through `sizes`, one for each checkpoint, of which the last is now. The births of the samples tell how it
// went between them.
void curve_draw(Curve *curve, Moment start, const History *history, const double *sizes, Evidence evidence);

// Sets the floors of a curve whose other members are set.
void curve_finish(Curve *curve);

static inline double curve_start(const Curve *curve) { return curve->points[0].at; }
static inline double curve_end(const Curve *curve) { return curve->points[curve->count - 1].at; }
static inline double curve_run(const Curve *curve) { return curve_end(curve) - curve_start(curve); }
static inline double curve_now(const Curve *curve) { return curve->points[curve->count - 1].size; }

double curve_size_at(const Curve *curve, double at);
double curve_size_at_nanos(const Curve *curve, double nanos);
double curve_floor_at(const Curve *curve, double at);

// By how much the floor rose.
static inline double curve_gain(const Curve *curve, double from, double to) {
  return curve_floor_at(curve, to) - curve_floor_at(curve, from);
}

// When the floor had made this share of its gain since `from`.
double curve_time_of_share(const Curve *curve, double from, double share);

// When it began to gain, start-up included.
static inline double curve_first_gain_at(const Curve *curve) {
  return curve_time_of_share(curve, curve_start(curve), 0.01);
}

// The most that it shrank since `from`, from a peak to a later trough.
double curve_largest_fall(const Curve *curve, double from);

// The time of the first peak after which it shrank by more than so much, or else of its highest.
double curve_first_fall_at(const Curve *curve, double by);

// The first time since `from` that it was so large, or else the end.
double curve_time_of_size(const Curve *curve, double from, double size);

double curve_peak(const Curve *curve, double from, double to);
double curve_mean(const Curve *curve, double from, double to);

// The longest time between two gains since `from`, and the time since the last.
double curve_longest_pause(const Curve *curve, double from);
double curve_silence(const Curve *curve, double from);

// How many stretches since `from` are guessed, each of which ends in a measured gain; and the longest.
size_t curve_guesses(const Curve *curve, double from);
double curve_longest_guess(const Curve *curve, double from);

// The longest time between two points since `from`.
double curve_longest_gap(const Curve *curve, double from);

// When start-up ended, by the curve of the whole heap: that is its first twelfth, and for longer while the heap is
// being filled without a break, the longer the more of what is allocated stays.
double curve_startup_end(const Curve *curve);

// The start and the end of the guessed stretch that `at` lies in, or else `at`.
double curve_start_of_guess(const Curve *curve, double at);
double curve_end_of_guess(const Curve *curve, double at);
