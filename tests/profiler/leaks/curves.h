// Runs that never happened, for the tests of curves and verdicts: a holder of a given shape, as a sampler would see it.
#pragma once

#include "profiler/leaks/verdict.h"

// A holder's size as a share of its last, at a share of the run.
typedef double Shape(double time, double parameter);

typedef struct {
  Shape *shape;
  double parameter;
  double run_bytes, size_bytes;
  double turnover; // How often it replaces all of its objects, oldest first, in the course of the run.
  double jitter;   // By which share each measurement may be off.
  bool site_goes_on;
  uint32_t seed;
} Scene;

typedef struct {
  Curve curve;
  Case it;
} Generated;

// It lasts until the next call.
const Generated *curves_generate(Scene scene);

// A curve of straight lines through sizes at equal steps of 100. The same holds.
const Curve *curves_through(const double *sizes, size_t count);
#define CURVE(...) curves_through((double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))
