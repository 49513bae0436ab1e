// The holder is a queue of samples: it takes in what its shape and its turnover ask for, and drops its oldest.
#include "tests/profiler/leaks/curves.h"

#include <math.h>

enum { STEPS = 4096, MOST_SAMPLES = 1 << 16, USUAL_INTERVAL_BYTES = 12 << 10 };

static Generated generated;
static Sample samples[MOST_SAMPLES];
static const Sample *listed[MOST_SAMPLES];

const Generated *curves_generate(Scene scene) {
  static History history;
  static Activity activity;
  unsigned short random[3] = {scene.seed, 7, 11};
  double interval = fmax(USUAL_INTERVAL_BYTES, scene.size_bytes / 2048), sizes[HISTORY_MAX];
  double made = 0, before = 0, due = 1.0 / 64, made_by[MOST_SAMPLES], next_sample = 2 * interval * erand48(random);
  size_t count = 0, oldest = 0;
  history_free(&history);
  activity = (Activity){0};
  for (int step = 1; step <= STEPS; step++) {
    double time = (double)step / STEPS, size = scene.size_bytes * scene.shape(time, scene.parameter);
    Moment now = {(uint64_t)(time * scene.run_bytes), (int64_t)(time * 1e9)};
    made += fmax(0, size - before) + scene.turnover * size / STEPS;
    for (; next_sample < made && count < MOST_SAMPLES; count++) {
      samples[count] = (Sample){.size_bytes = 64, .weight_bytes = interval, .born = now, .activity = &activity};
      listed[count] = &samples[count];
      made_by[count] = next_sample;
      next_sample += interval * (0.5 + erand48(random));
      activity = (Activity){.bytes = made, .last_at = now.at};
    }
    while (oldest < count && made_by[oldest] < made - size)
      oldest++;
    before = size;
    if (time >= due || step == STEPS) { // As far apart as they get.
      sizes[history.count] = size * (1 + scene.jitter * (2 * erand48(random) - 1));
      history_add(&history, now);
      due = time * (1.2 + 0.05 * erand48(random));
    }
  }
  if (scene.site_goes_on)
    activity = (Activity){.bytes = scene.run_bytes, .last_at = scene.run_bytes};
  Evidence evidence = {listed + oldest, count - oldest, interval};
  curve_draw(&generated.curve, (Moment){0}, &history, sizes, evidence);
  generated.it = (Case){&generated.curve, evidence, verdict_bounds(HOLDER_HEAP, scene.size_bytes),
                        curve_startup_end(&generated.curve), .least_span = verdict_least_span(&generated.curve, false)};
  return &generated;
}

const Curve *curves_through(const double *sizes, size_t count) {
  Curve *curve = &generated.curve;
  for (curve->count = 0; curve->count < count; curve->count++)
    curve->points[curve->count] = (CurvePoint){.at = 100.0 * (double)curve->count, .size = sizes[curve->count]};
  curve_finish(curve);
  return curve;
}
