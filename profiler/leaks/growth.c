// A holder is growing if there is a span, up to now, in every part of which its floor rose. The rest is for the ways in
// which checkpoints that lie far apart can feign that, or hide it.
#include "profiler/leaks/growth.h"

#include <math.h>

enum {
  PARTS = 4,
  LATE_SPANS = 3,
  STEADY_RISES = 6,
  DENSE_GAPS = 12,
};

static const double SPAN_STEP = 0.97, SHORTEST_SPAN_SHARE = 1.0 / 256;
static const double LEAST_PART = 0.3;       // Of an even share of the gain.
static const double LEAST_DRIFT = 1.0 / 24; // Of a swing.
// What a memo gains in the second half of its life over the first, if it is still less than two thirds full.
static const double LEAST_LATE_OVER_EARLY = 0.6;

double growth_renewed_since(const Case *it, double at) {
  return evidence_born_after(it->evidence, (uint64_t)at) - (curve_now(it->curve) - curve_size_at(it->curve, at));
}

static bool mostly_adds(const Case *it, double from, double gain) {
  return growth_renewed_since(it, from) <= gain / 2 + evidence_noise(it->evidence, gain);
}

static bool gains_in_every_part(const double parts[PARTS], double total) {
  for (int i = 0; i < PARTS; i++)
    if (parts[i] < LEAST_PART * total / PARTS)
      return false;
  return true;
}

// Any smooth curve is straight over a short stretch. So a span must be half of the holder's life, or be a life of its
// own: before it, the holder gained far more slowly.
static bool is_not_slowing(const Curve *curve, double from, const double parts[PARTS], double total) {
  double span = curve_end(curve) - from, life = curve_end(curve) - curve_first_gain_at(curve);
  if (curve_gain(curve, from - span / 2, from) <= total / 6)
    life = span;
  return span >= life / 2 &&
         parts[2] + parts[3] >= pow(LEAST_LATE_OVER_EARLY, fmin(1, span / life)) * (parts[0] + parts[1]);
}

// An item may spend a while elsewhere before it joins the holder, as a pool's chunk does until it is full.
static bool has_fallen_silent(const Case *it, double from, double total) {
  double span = curve_end(it->curve) - from, delay = span * fmin(it->on_the_way / total, 1.0 / PARTS);
  return curve_silence(it->curve, from) - delay > fmax(span / 10, 1.25 * curve_longest_pause(it->curve, from));
}

// A cache that has just reached its bound gains less than it did, and drops what it never did.
static bool has_begun_to_drop(const Case *it, double from, const double parts[PARTS], double total) {
  double last_from = curve_end(it->curve) - (curve_end(it->curve) - from) / PARTS;
  return parts[3] < 0.75 * (total - parts[3]) / 3 && !mostly_adds(it, last_from, parts[3]);
}

// It has gained since `at` as if it were to go on by `total` in each `span`, or by a fair part of that.
static bool goes_on_since(const Curve *curve, double at, double total, double span) {
  return curve_gain(curve, at, curve_end(curve)) > LEAST_PART * total * (curve_end(curve) - at) / span;
}

bool growth_may_have_ended(const Case *it, double from) {
  double end = curve_end(it->curve), at = it->evicting_at;
  return at != 0 && !goes_on_since(it->curve, at, curve_gain(it->curve, from, end), end - from);
}

// How much of what it had between two moments, at its largest, is surely gone.
static double dropped_of(const Case *it, double from, double to) {
  double newer = evidence_born_after(it->evidence, (uint64_t)to);
  return curve_peak(it->curve, from, to) - fmax(0, curve_now(it->curve) - newer + evidence_noise(it->evidence, newer));
}

// A checkpoint seldom catches the bottom of a deep swing, but the samples tell how much of its top is gone.
static double largest_swing(const Case *it, double from, double to) {
  double fall = curve_largest_fall(it->curve, from), top = curve_peak(it->curve, from, to);
  return fall > top / 4 ? fmax(fall, dropped_of(it, from, curve_time_of_size(it->curve, from, top))) : fall;
}

// The checkpoints may happen to catch a holder that swings ever higher on its way up. So unless the objects that it
// gained early in the span are there to see, its gain must be twice all that it has held before and dropped since, and
// have been measured several times; or else it has been larger at each of many checkpoints, and never smaller.
static bool outweighs_its_swings(const Case *it, double from, double total) {
  const Curve *curve = it->curve;
  double span = curve_end(curve) - from, lasting = evidence_born_between(it->evidence, from, from + span / 2);
  // What it dropped in start-up counts only if it came from the same line.
  double since = it->evicting_at == 0 ? fmin(from, it->startup_end_at) : curve_start(curve);
  double fall = largest_swing(it, since, from), rise = curve_now(curve) - curve_peak(curve, since, from + span / 2);
  bool only_rose = fall == 0 && curve_guesses(curve, from) >= STEADY_RISES;
  double dropped = dropped_of(it, 0, from); // If that is far more than the gain, new objects prove little.
  return total >= (dropped > 2 * total ? 4 : 2) * fall && rise >= total / 4 &&
         (lasting >= total / 4 || only_rose ||
          (curve_longest_guess(curve, from) <= span / 3 && rise >= 2 * fall && total >= 2 * dropped));
}

// Returns the whole gain since `from`.
static double gain_by_parts(const Curve *curve, double from, double parts[PARTS]) {
  double span = curve_end(curve) - from;
  for (int i = 0; i < PARTS; i++)
    parts[i] = curve_gain(curve, from + span * i / PARTS, from + span * (i + 1) / PARTS);
  return curve_gain(curve, from, curve_end(curve));
}

static bool keeps_gaining_since(const Case *it, double from) {
  const Curve *curve = it->curve;
  double span = curve_end(curve) - from, parts[PARTS], total = gain_by_parts(curve, from, parts);
  return total > it->bounds.leak / 8 && gains_in_every_part(parts, total) &&
         is_not_slowing(curve, from, parts, total) && outweighs_its_swings(it, from, total) &&
         curve_longest_guess(curve, from) <= span / 2 && !has_fallen_silent(it, from, total) &&
         !has_begun_to_drop(it, from, parts, total);
}

// A buffer grows in leaps, one or two each time its life doubles. The guessed line up to its first measurement looks
// like that too, so it must have been seen when it was smaller.
static bool keeps_doubling(const Case *it) {
  const Curve *curve = it->curve;
  double born = curve_first_gain_at(curve), life = curve_end(curve) - born;
  double before_at = born + 0.4 * life;
  double before = curve_floor_at(curve, before_at), long_before = curve_floor_at(curve, born + 0.16 * life);
  double first_seen = curve_floor_at(curve, curve_end_of_guess(curve, born));
  // If the last leap came after that moment, the guessed line there shows a part of it too early.
  bool leapt_later = evidence_born_after(it->evidence, (uint64_t)before_at) >= curve_now(curve) / 2;
  double leapt_from = leapt_later ? curve_floor_at(curve, curve_start_of_guess(curve, before_at)) : before;
  return it->is_one_buffer && long_before > 0 && before >= 1.7 * long_before &&
         curve_now(curve) >= 1.7 * fmax(leapt_from, first_seen);
}

double growth_since(const Case *it) {
  double run = curve_run(it->curve);
  for (int step = 0; pow(SPAN_STEP, step) >= SHORTEST_SPAN_SHARE; step++)
    if (keeps_gaining_since(it, curve_end(it->curve) - run * pow(SPAN_STEP, step)))
      return curve_end(it->curve) - run * pow(SPAN_STEP, step);
  return keeps_doubling(it) ? curve_first_gain_at(it->curve) : NAN;
}

// After start-up, and after it first filled.
static double swings_since(const Case *it) {
  double fall = curve_largest_fall(it->curve, curve_start(it->curve));
  return fmax(it->startup_end_at, curve_first_fall_at(it->curve, fall / 4));
}

static double halfway(const Case *it) { return (it->startup_end_at + curve_end(it->curve)) / 2; }

bool growth_leaves_a_residue(const Case *it) {
  const Curve *curve = it->curve;
  double start = it->startup_end_at, since = swings_since(it), from = since < halfway(it) ? since : start;
  double end = curve_end(curve), third = (end - from) / 3;
  double lasting = evidence_born_between(it->evidence, start, end - (end - start) / 3);
  return lasting > curve_now(curve) / 8 &&
         curve_mean(curve, end - third, end) - curve_mean(curve, from, from + third) > lasting / 4;
}

// At most 1 if it was measured often all through the run.
static double sparseness(const Case *it) {
  return curve_longest_gap(it->curve, it->startup_end_at) / (curve_run(it->curve) / DENSE_GAPS);
}

static bool rose_in_both_halves(double rise, double lately) {
  return fmin(lately, rise - lately) >= LEAST_PART * rise / 2;
}

// A checkpoint that misses a trough or an early peak feigns a rise. So it takes a rise of both, or a far larger one of
// either, and the more the farther apart the checkpoints are.
double growth_drift(const Case *it) {
  const Curve *curve = it->curve;
  double start = curve_start(curve), end = curve_end(curve), fall = curve_largest_fall(curve, start);
  double from = swings_since(it), third = (end - from) / 3;
  if (from > halfway(it) || fall <= curve_now(curve) / 16)
    return 0;
  double top = curve_peak(curve, end - third, end), peaks = top - curve_peak(curve, start, from + third);
  double troughs = curve_gain(curve, from, end - third), both = fmin(troughs, peaks);
  double peaks_lately = top - curve_peak(curve, start, end - third);
  double troughs_lately = curve_gain(curve, from + third, end - third);
  double missed = fmin(fmax(LEAST_DRIFT, curve_longest_gap(curve, from) / third / 2), 0.5) * fall;
  if (both > missed && fmax(troughs_lately, peaks_lately) >= LEAST_PART * both / 2)
    return (troughs + peaks) / 2;
  double later_fall = curve_largest_fall(curve, from + third); // One early burst may stand above all later peaks.
  if (fall > 2 * later_fall && sparseness(it) <= 1.5 && troughs > fmax(later_fall / 2, missed) &&
      rose_in_both_halves(troughs, troughs_lately))
    return troughs;
  return peaks > fall / 4 + missed && rose_in_both_halves(peaks, peaks_lately) ? peaks : 0;
}

// It still has about as much from each part of the run, leaving out the last third, whose swings may not be over.
static bool keeps_an_even_deposit(const Case *it, double drift) {
  double from = it->startup_end_at, part = (curve_end(it->curve) - from) * 2 / 3 / PARTS, parts[PARTS], total = 0;
  for (int i = 0; i < PARTS; i++)
    total += parts[i] = evidence_born_between(it->evidence, from + part * i, from + part * (i + 1));
  return total >= fmax(it->bounds.leak, drift / 3) && gains_in_every_part(parts, total) &&
         parts[2] + parts[3] >= LEAST_LATE_OVER_EARLY * (parts[0] + parts[1]);
}

bool growth_drift_is_sure(const Case *it, double drift) {
  const Curve *curve = it->curve;
  bool outgrows_its_swing = drift >= fmax(1, sparseness(it)) * curve_largest_fall(curve, curve_start(curve)) &&
                            curve_gain(curve, it->startup_end_at, halfway(it)) >= drift / 4;
  return sparseness(it) <= 2 && (outgrows_its_swing || keeps_an_even_deposit(it, drift));
}

bool growth_is_no_refilling(const Case *it) {
  const Curve *curve = it->curve;
  double from = curve_time_of_share(curve, swings_since(it), 0.01), span = curve_end(curve) - from;
  double parts[PARTS], total = gain_by_parts(curve, from, parts);
  return span >= curve_run(curve) / 3 && curve_longest_gap(curve, from) <= span / 3 && total >= it->bounds.doubt &&
         total >= 2 * curve_largest_fall(curve, from) && gains_in_every_part(parts, total) &&
         evidence_born_between(it->evidence, from, from + span / 2) < (parts[0] + parts[1]) / 2;
}

double growth_surely_begun_at(const Case *it, double since_at) {
  double at = curve_time_of_share(it->curve, since_at, 0.01);
  return it->is_one_buffer ? curve_end_of_guess(it->curve, at) : at;
}

bool growth_may_be_unseen(const Case *it) {
  const CurvePoint *first = it->curve->points, *guess = first + it->curve->count - 1;
  while (guess > first && !(guess->guessed && guess->at - guess[-1].at > it->least_span))
    guess--;
  if (guess == first || guess->at <= it->startup_end_at)
    return false;
  double from = fmax(guess[-1].at, it->startup_end_at), end = curve_end(it->curve);
  double gain = curve_gain(it->curve, from, end);
  double recent = evidence_born_after(it->evidence, (uint64_t)(end - it->least_span));
  double lasting = evidence_born_after(it->evidence, (uint64_t)from) - recent;
  return gain >= it->bounds.leak && lasting >= gain / 8 &&
         recent >= LEAST_PART * gain * it->least_span / (end - from) && mostly_adds(it, from, gain);
}

// Most of what it gained of late is objects from the last `span`, which came all through it and replaced none. It is
// not just on the way up of a swing.
static bool is_gaining_lately(const Case *it, double span) {
  double end = curve_end(it->curve), from = fmax(curve_start_of_guess(it->curve, end - span), it->startup_end_at);
  double gain = curve_gain(it->curve, from, end), parts[PARTS], total = 0;
  if (gain < it->bounds.leak || gain < 2 * curve_largest_fall(it->curve, it->startup_end_at))
    return false;
  for (int i = 0; i < PARTS; i++) {
    parts[i] = evidence_born_after(it->evidence, (uint64_t)(end - span * (i + 1) / PARTS)) - total;
    total += parts[i];
  }
  return total >= gain / 2 && gains_in_every_part(parts, total) && mostly_adds(it, from, gain) &&
         gain >= 2 * dropped_of(it, 0, from);
}

double growth_late_since(const Case *it) {
  double end = curve_end(it->curve), longest = fmin(end - it->startup_end_at, LATE_SPANS * it->least_span);
  for (int step = 0; longest * pow(SPAN_STEP, step) >= fmax(it->bounds.leak / 2, 1); step++)
    if (is_gaining_lately(it, longest * pow(SPAN_STEP, step)))
      return end - longest * pow(SPAN_STEP, step);
  return NAN;
}

bool growth_may_have_been_swept(const Case *it) {
  const Curve *curve = it->curve;
  double from = curve_first_gain_at(curve), end = curve_end(curve), at = it->evicting_at, part = (end - from) / PARTS;
  bool is_level = end - at >= curve_run(curve) / 16 && curve_largest_fall(curve, at) <= curve_now(curve) / 4 &&
                  !goes_on_since(curve, at, curve_peak(curve, from, end), curve_run(curve));
  bool has_every_age = at > from;
  for (int i = 0; i < PARTS; i++)
    has_every_age &=
        evidence_born_between(it->evidence, from + part * i, from + part * (i + 1)) >= it->bounds.doubt / PARTS;
  return has_every_age && !is_level;
}
