// A holder that keeps all it is given was, at any moment, as large as those of its samples that had been born by then.
// So where the births between two checkpoints add up to the gain that was measured, they are its shape. Where there are
// many more it also dropped objects, and a straight line is all that can be drawn.
#include "profiler/leaks/curve.h"

#include <math.h>

enum {
  POINTS_FOR_BIRTHS = CURVE_MAX_POINTS - 2 * HISTORY_MAX,
  LEAST_BIRTHS = 8,
  STARTUP_STEPS = 96,
  PAUSE_STEPS = 50,
  MEAN_STEPS = 32
};

static const double FIRST_SHARE = 1.0 / 12, LONGEST_STARTUP_SHARE = 2.0 / 3;
static const double BREAK_SHARE = 1.0 / 16; // A break in start-up is so long,
static const double BREAK_KEEPS = 1.0 / 50; // and keeps less than this of what is allocated.
static const double STRAY_SHARE = 1.0 / 8;  // So few of a holder's samples prove nothing.

static void add_point(Curve *curve, Moment moment, double size, bool guessed) {
  curve->points[curve->count++] = (CurvePoint){(double)moment.at, (double)moment.nanos, size, size, guessed};
}

// They go back about as far as their site does.
static bool begin_with_site(Evidence births, const Activity *site) {
  uint64_t early_at = births.items[births.count / 8]->born.at, late_at = births.items[births.count * 2 / 3]->born.at;
  return early_at < site->first_at + (late_at - early_at) / 2;
}

// Survivors alone cannot tell a holder that began late from one that drops its older objects. So over a long stretch
// they count only if it has nearly all that their site made, or older ones from there, or else the site's first ones
// and nearly all that a collection has found alive.
static bool may_have_dropped(Evidence births, Evidence all) {
  const Sample *typical = births.items ? evidence_typical(births, 0) : NULL;
  if (!typical || !typical->activity)
    return false;
  const Activity *site = typical->activity;
  double weight = 0, older = 0, lost = (double)site->survived_bytes;
  for (size_t i = 0; i < all.count; i++) {
    double own = all.items[i]->activity == site ? (double)all.items[i]->weight_bytes : 0;
    weight += own;
    older += all.items[i]->born.at < births.items[0]->born.at ? own : 0;
    lost -= all.items[i]->has_survived ? own : 0;
  }
  double strays = STRAY_SHARE * weight;
  return (double)site->bytes > weight + strays + evidence_noise(all, weight) && older <= strays &&
         (lost > strays || !begin_with_site(births, site));
}

// What drops its older objects for newer ones has young ones to the last.
static bool ends_early(Evidence births, double from, double end) {
  return births.count > 0 && (double)births.items[births.count - 1]->born.at < end - (end - from) / 4;
}

// Goes from the last point to `end`. `births` are those of `all` on the way.
static void draw_stretch(Curve *curve, Moment end, double size, Evidence births, Evidence all, size_t most_points) {
  CurvePoint from = curve->points[curve->count - 1];
  double gain = size - from.size, weight = evidence_weight(births), so_far = 0, drawn = 0;
  bool is_long = (double)end.at - from.at > ((double)end.at - curve_start(curve)) / 3;
  bool is_ambiguous = is_long && !ends_early(births, from.at, (double)end.at) && may_have_dropped(births, all);
  bool shaped = gain > 0 && weight > LEAST_BIRTHS * (double)births.interval_bytes &&
                weight >= gain / 2 - evidence_noise(births, gain) &&
                weight <= 1.5 * gain + evidence_noise(births, gain) && !is_ambiguous;
  for (size_t i = 0; shaped && i < births.count; i++) {
    double own = (double)births.items[i]->weight_bytes / weight;
    bool is_step = own * (double)most_points >= 2 && births.items[i]->weight_bytes > births.interval_bytes;
    if (is_step || i == 0)
      add_point(curve, births.items[i]->born, from.size + gain * so_far, false);
    so_far += own;
    if (is_step || i + 1 == births.count || (so_far - drawn) * (double)most_points >= 2)
      add_point(curve, births.items[i]->born, from.size + gain * (drawn = so_far), false);
  }
  add_point(curve, end, size, gain > 0 && !shaped);
}

void curve_draw(Curve *curve, Moment start, const History *history, const double *sizes, Evidence evidence) {
  size_t first = 0, next = 0, now = history->count - 1;
  while (first < now && history->items[first].moment.at <= start.at)
    first++;
  double survivors = 0, weight = evidence_weight(evidence), scale = weight > sizes[now] ? sizes[now] / weight : 1;
  for (; next < evidence.count && evidence.items[next]->born.at <= start.at; next++)
    survivors += scale * (double)evidence.items[next]->weight_bytes;
  curve->count = 0;
  add_point(curve, start, fmax(survivors, first > 0 ? sizes[first - 1] : 0), false);
  for (size_t i = first; i <= now; i++) {
    Evidence births = {next < evidence.count ? &evidence.items[next] : NULL, 0, evidence.interval_bytes};
    for (; next < evidence.count && (i == now || evidence.items[next]->born.at <= history->items[i].moment.at); next++)
      births.count++;
    survivors += scale * evidence_weight(births);
    // What it holds now and existed then was its own then too, even if a shorter path led there by way of another.
    bool was_elsewhere = i < now && survivors > (1 + STRAY_SHARE) * sizes[i] + evidence_noise(evidence, survivors);
    draw_stretch(curve, history->items[i].moment, was_elsewhere ? survivors : sizes[i], births, evidence,
                 POINTS_FOR_BIRTHS / (now + 1 - first) - 3);
  }
  curve_finish(curve);
}

void curve_finish(Curve *curve) {
  double least = INFINITY;
  for (size_t i = curve->count; i-- > 0;)
    curve->points[i].floor = least = fmin(least, curve->points[i].size);
}

typedef enum { AT, NANOS, SIZE, FLOOR } Axis;

static double coordinate(const CurvePoint *point, Axis axis) {
  return axis == AT ? point->at : axis == NANOS ? point->nanos : axis == SIZE ? point->size : point->floor;
}

// The `wanted` coordinate where the `known` one, which never falls, first reaches `value`.
static double look_up(const Curve *curve, Axis known, double value, Axis wanted) {
  size_t low = 0, high = curve->count - 1;
  if (value <= coordinate(curve->points, known))
    return coordinate(curve->points, wanted);
  if (value > coordinate(&curve->points[high], known) ||
      (known <= NANOS && value == coordinate(&curve->points[high], known)))
    return coordinate(&curve->points[high], wanted);
  while (high - low > 1)
    *(coordinate(&curve->points[(low + high) / 2], known) < value ? &low : &high) = (low + high) / 2;
  const CurvePoint *a = &curve->points[low], *b = &curve->points[high];
  double share = (value - coordinate(a, known)) / (coordinate(b, known) - coordinate(a, known));
  return coordinate(a, wanted) + share * (coordinate(b, wanted) - coordinate(a, wanted));
}

double curve_size_at(const Curve *curve, double at) { return look_up(curve, AT, at, SIZE); }
double curve_size_at_nanos(const Curve *curve, double nanos) { return look_up(curve, NANOS, nanos, SIZE); }
double curve_floor_at(const Curve *curve, double at) { return look_up(curve, AT, at, FLOOR); }

double curve_time_of_share(const Curve *curve, double from, double share) {
  double base = curve_floor_at(curve, from);
  return fmax(from, look_up(curve, FLOOR, base + share * (curve_now(curve) - base), AT));
}

double curve_largest_fall(const Curve *curve, double from) {
  double fall = 0;
  for (const CurvePoint *point = curve->points; point < curve->points + curve->count; point++)
    fall = point->at >= from ? fmax(fall, point->size - point->floor) : fall;
  return fall;
}

double curve_first_fall_at(const Curve *curve, double by) {
  const CurvePoint *top = curve->points;
  for (const CurvePoint *point = top; point < curve->points + curve->count && point->size >= top->size - by; point++)
    top = point->size >= top->size ? point : top;
  return top->at;
}

double curve_time_of_size(const Curve *curve, double from, double size) {
  for (const CurvePoint *point = curve->points + 1; point < curve->points + curve->count; point++) {
    if (point->at < from || point->size < size)
      continue;
    double share = point[-1].size < size ? (size - point[-1].size) / (point->size - point[-1].size) : 0;
    return fmax(from, point[-1].at + share * (point->at - point[-1].at));
  }
  return curve_end(curve);
}

double curve_peak(const Curve *curve, double from, double to) {
  double peak = 0;
  for (const CurvePoint *point = curve->points; point < curve->points + curve->count && point->at <= to; point++)
    peak = point->at >= from ? fmax(peak, point->size) : peak;
  return peak;
}

double curve_mean(const Curve *curve, double from, double to) {
  double sum = 0;
  for (int i = 0; i < MEAN_STEPS; i++)
    sum += curve_size_at(curve, from + (to - from) * (i + 0.5) / MEAN_STEPS);
  return sum / MEAN_STEPS;
}

double curve_longest_pause(const Curve *curve, double from) {
  double longest = 0, before = curve_time_of_share(curve, from, 0.5 / PAUSE_STEPS);
  for (int i = 1; i < PAUSE_STEPS; i++) {
    double at = curve_time_of_share(curve, from, (i + 0.5) / PAUSE_STEPS);
    longest = fmax(longest, at - before);
    before = at;
  }
  return longest;
}

double curve_silence(const Curve *curve, double from) {
  return curve_end(curve) - curve_time_of_share(curve, from, 1 - 0.5 / PAUSE_STEPS);
}

// The point that ends the guessed stretch that `at` lies in, or NULL.
static const CurvePoint *guess_around(const Curve *curve, double at) {
  for (size_t i = 1; i < curve->count; i++)
    if (curve->points[i].at > at)
      return curve->points[i].guessed ? &curve->points[i] : NULL;
  return NULL;
}

double curve_end_of_guess(const Curve *curve, double at) {
  const CurvePoint *end = guess_around(curve, at);
  return end ? end->at : at;
}

double curve_start_of_guess(const Curve *curve, double at) {
  const CurvePoint *end = guess_around(curve, at);
  return end ? end[-1].at : at;
}

static double longest_stretch(const Curve *curve, double from, bool only_guessed) {
  double longest = 0;
  for (const CurvePoint *point = curve->points + 1; point < curve->points + curve->count; point++)
    if (point->guessed || !only_guessed)
      longest = fmax(longest, point->at - fmax(from, point[-1].at));
  return longest;
}

double curve_longest_guess(const Curve *curve, double from) { return longest_stretch(curve, from, true); }
double curve_longest_gap(const Curve *curve, double from) { return longest_stretch(curve, from, false); }

size_t curve_guesses(const Curve *curve, double from) {
  size_t count = 0;
  for (const CurvePoint *point = curve->points; point < curve->points + curve->count; point++)
    count += point->guessed && point->at > from;
  return count;
}

double curve_startup_end(const Curve *curve) {
  double start = curve_start(curve), run = curve_end(curve) - start, share = 0;
  for (int step = 0; step <= STARTUP_STEPS; step++) {
    share = LONGEST_STARTUP_SHARE * step / STARTUP_STEPS;
    double at = start + share * run, kept = curve_gain(curve, start, at);
    bool is_break = curve_gain(curve, at, at + BREAK_SHARE * run) < BREAK_KEEPS * BREAK_SHARE * run;
    if (is_break || (share > FIRST_SHARE && share * share * run > 2 * kept))
      break;
  }
  return start + fmax(FIRST_SHARE, share) * run;
}
