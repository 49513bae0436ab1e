// A holder is growing if there is a span, up to now, in every part of which it gained. Otherwise what it gained after
// start-up needs an explanation, and each of those below is something that was measured. Without one it is undecided.
#include "profiler/leaks/verdict.h"

#include "profiler/leaks/java_names.h"

#include <math.h>

enum {
  SMALLEST_LEAK_BYTES = 256 << 10, // In a small heap,
  SURE_LEAK_BYTES = 1000 * 1000,   // and in any.
  SURE_DOUBT_BYTES = 16 << 20,
  SURE_SPAN_BYTES = 24 << 20, // Of allocation, after a start-up of any length.
  PARTS = 4,
  LATE_SPANS = 3,
  STEADY_RISES = 6,
};

static const double SPAN_STEP = 0.97, SHORTEST_SPAN_SHARE = 1.0 / 256;
static const double LEAST_PART = 0.3; // Of an even share of the gain.
// What a memo gains in the second half of its life over the first, if it is still less than two thirds full.
static const double LEAST_LATE_OVER_EARLY = 0.6;

static const char TOO_LATE[] = "began to grow too late in the run to tell";

Bounds verdict_bounds(HolderKind kind, uint64_t live_bytes) {
  // A program may well come to have a few more of these as it goes.
  static const Bounds counts[] = {[HOLDER_DESCRIPTORS] = {32, 64},
                                  [HOLDER_CLASSES] = {200, 1000},
                                  [HOLDER_THREADS] = {16, 32},
                                  [HOLDER_LOADERS] = {7, 32},
                                  [HOLDER_INSTANCES] = {0, 0}};
  if (kind > HOLDER_NATIVE)
    return counts[kind];
  double tenth = (double)live_bytes / 10;
  return (Bounds){fmin(fmax((double)live_bytes / 4, SMALLEST_LEAK_BYTES), SURE_LEAK_BYTES),
                  fmin(fmax(tenth, SURE_LEAK_BYTES), SURE_DOUBT_BYTES)};
}

static double run_of(const Curve *curve) { return curve_end(curve) - curve_start(curve); }

double verdict_least_span(const Curve *curve, bool on_stack) {
  return fmin(run_of(curve) / 12, on_stack ? INFINITY : SURE_SPAN_BYTES);
}

static Verdict verdict(const Case *it, VerdictKind kind, double since_at, const char *reason) {
  Verdict result = {kind, reason, curve_gain(it->curve, since_at, curve_end(it->curve)), since_at, false, false};
  result.minor = verdict_is_minor(result, it->bounds);
  return result;
}

// Too little was seen to tell whether it grows. Its gain counts from `from`.
static Verdict suspicion(const Case *it, double from, double since_at, const char *reason) {
  Verdict result = {VERDICT_UNDECIDED, reason, curve_gain(it->curve, from, curve_end(it->curve)), since_at,
                    .may_be_growing = true};
  result.minor = verdict_is_minor(result, it->bounds);
  return result;
}

// Growth.

// When it began to gain, start-up included.
static double first_gain_at(const Curve *curve) { return curve_time_of_share(curve, curve_start(curve), 0.01); }

static double born_between(const Case *it, double from, double to) {
  return evidence_born_after(it->evidence, (uint64_t)from) - evidence_born_after(it->evidence, (uint64_t)to);
}

// How much was born after a moment beyond what it gained: the objects that took the place of others.
static double renewed_since(const Case *it, double at) {
  return evidence_born_after(it->evidence, (uint64_t)at) - (curve_now(it->curve) - curve_size_at(it->curve, at));
}

static bool mostly_adds(const Case *it, double from, double gain) {
  return renewed_since(it, from) <= gain / 2 + evidence_noise(it->evidence, gain);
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
  double span = curve_end(curve) - from, life = curve_end(curve) - first_gain_at(curve);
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

// No checkpoint has shown it to gain in spite of its evictions.
static bool has_begun_to_evict(const Case *it, double from) {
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
  double span = curve_end(curve) - from, lasting = born_between(it, from, from + span / 2);
  // What it dropped in start-up counts only if it came from the same line.
  double since = it->evicting_at == 0 ? fmin(from, it->startup_end_at) : curve_start(curve);
  double fall = largest_swing(it, since, from), rise = curve_now(curve) - curve_peak(curve, since, from + span / 2);
  bool only_rose = fall == 0 && curve_guesses(curve, from) >= STEADY_RISES;
  return total >= 2 * fall && rise >= total / 4 &&
         (lasting >= total / 4 || only_rose ||
          (curve_longest_guess(curve, from) <= span / 3 && rise >= 2 * fall && total >= 2 * dropped_of(it, 0, from)));
}

static bool keeps_gaining_since(const Case *it, double from) {
  const Curve *curve = it->curve;
  double span = curve_end(curve) - from, parts[PARTS], total = curve_gain(curve, from, curve_end(curve));
  for (int i = 0; i < PARTS; i++)
    parts[i] = curve_gain(curve, from + span * i / PARTS, from + span * (i + 1) / PARTS);
  return total > it->bounds.leak / 8 && gains_in_every_part(parts, total) &&
         is_not_slowing(curve, from, parts, total) && outweighs_its_swings(it, from, total) &&
         curve_longest_guess(curve, from) <= span / 2 && !has_fallen_silent(it, from, total) &&
         !has_begun_to_drop(it, from, parts, total);
}

// A buffer grows in leaps, one or two each time its life doubles. The guessed line up to its first measurement looks
// like that too, so it must have been seen when it was smaller.
static bool keeps_doubling(const Case *it) {
  const Curve *curve = it->curve;
  double born = first_gain_at(curve), life = curve_end(curve) - born;
  double before_at = born + 0.4 * life;
  double before = curve_floor_at(curve, before_at), long_before = curve_floor_at(curve, born + 0.16 * life);
  double first_seen = curve_floor_at(curve, curve_end_of_guess(curve, born));
  // If the last leap came after that moment, the guessed line there shows a part of it too early.
  bool leapt_later = evidence_born_after(it->evidence, (uint64_t)before_at) >= curve_now(curve) / 2;
  double leapt_from = leapt_later ? curve_floor_at(curve, curve_start_of_guess(curve, before_at)) : before;
  return it->is_one_buffer && long_before > 0 && before >= 1.7 * long_before &&
         curve_now(curve) >= 1.7 * fmax(leapt_from, first_seen);
}

// The start of the longest span in which it kept gaining, or NAN.
static double growing_since(const Case *it) {
  double run = run_of(it->curve);
  for (int step = 0; pow(SPAN_STEP, step) >= SHORTEST_SPAN_SHARE; step++)
    if (keeps_gaining_since(it, curve_end(it->curve) - run * pow(SPAN_STEP, step)))
      return curve_end(it->curve) - run * pow(SPAN_STEP, step);
  return keeps_doubling(it) ? first_gain_at(it->curve) : NAN;
}

// A buffer's earlier selves are gone, so only a checkpoint shows that it had begun.
static double surely_begun_at(const Case *it, double since_at) {
  double at = curve_time_of_share(it->curve, since_at, 0.01);
  return it->is_one_buffer ? curve_end_of_guess(it->curve, at) : at;
}

// Since a long stretch that is only guessed, it has gained as much as a leak must, in objects that have lasted, and it
// gains still. They came from a line that also makes garbage, so nothing tells whether it dropped others.
static bool may_grow_unseen(const Case *it) {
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

// When it began to gain as much as a leak must, if that was too late for a longer span to show it. Otherwise NAN.
static double late_growth_since(const Case *it) {
  double end = curve_end(it->curve), longest = fmin(end - it->startup_end_at, LATE_SPANS * it->least_span);
  for (int step = 0; longest * pow(SPAN_STEP, step) >= fmax(it->bounds.leak / 2, 1); step++)
    if (is_gaining_lately(it, longest * pow(SPAN_STEP, step)))
      return end - longest * pow(SPAN_STEP, step);
  return NAN;
}

// Explanations.

// Whatever else comes and goes, much that it got after start-up has stayed, and it is larger by that.
static bool keeps_a_residue(const Case *it) {
  const Curve *curve = it->curve;
  double from = it->startup_end_at, end = curve_end(curve), third = (end - from) / 3;
  double lasting = born_between(it, from, from + 2 * third);
  return lasting > curve_now(curve) / 8 &&
         curve_mean(curve, end - third, end) - curve_mean(curve, from, from + third) > lasting / 4;
}

// It has lost many objects but keeps some of every age, as a leak does that sweeps leave behind. So does a cache that
// evicts at random, but that is then measured to stay level.
static bool may_have_been_swept(const Case *it) {
  const Curve *curve = it->curve;
  double from = first_gain_at(curve), end = curve_end(curve), at = it->evicting_at, part = (end - from) / PARTS;
  bool is_level = end - at >= run_of(curve) / 16 && curve_largest_fall(curve, at) <= curve_now(curve) / 4 &&
                  !goes_on_since(curve, at, curve_peak(curve, from, end), run_of(curve));
  bool has_every_age = at != 0;
  for (int i = 0; i < PARTS; i++)
    has_every_age &= born_between(it, from + part * i, from + part * (i + 1)) >= it->bounds.doubt / PARTS;
  return has_every_age && !is_level;
}

// It is emptied now and then, and has been about as large before.
static bool comes_and_goes(const Case *it) {
  return curve_largest_fall(it->curve, curve_start(it->curve)) >= curve_now(it->curve) / 2 && !keeps_a_residue(it);
}

static bool replaces_without_growing(const Case *it, double full_at, double least_share) {
  return curve_end(it->curve) - full_at >= run_of(it->curve) / 16 &&
         renewed_since(it, full_at) >=
             fmax(least_share * curve_now(it->curve), 2 * (double)it->evidence.interval_bytes);
}

// Like a memo over a fixed set of keys, it gained more and more slowly, and next to nothing of late.
static bool levels_off(const Curve *curve) {
  static const double shares[] = {0.01, 0.5, 0.8, 0.95};
  double start = curve_start(curve), end = curve_end(curve), rate = INFINITY;
  for (size_t i = 1; i < sizeof shares / sizeof *shares; i++) {
    double time = curve_time_of_share(curve, start, shares[i]) - curve_time_of_share(curve, start, shares[i - 1]);
    if (time <= 0 || (shares[i] - shares[i - 1]) / time > 0.75 * rate)
      return false;
    rate = (shares[i] - shares[i - 1]) / time;
  }
  return curve_gain(curve, end - (end - first_gain_at(curve)) / 4, end) <= 0.06 * curve_gain(curve, start, end);
}

// The line that filled it goes on making as much again, so it is not one that belongs to start-up, or to a pool.
static bool site_goes_on(const Case *it, double full_at) {
  const Sample *typical = evidence_typical(it->evidence, 0);
  const Activity *site = typical ? typical->activity : NULL;
  return site && (double)site->last_at > (full_at + curve_end(it->curve)) / 2 &&
         (double)site->bytes >= 2 * evidence_weight(it->evidence);
}

static bool is_from_initializer(const Case *it) {
  double weight = 0;
  for (size_t i = 0; i < it->evidence.count; i++)
    weight += java_is_in_initializer(it->evidence.items[i]->stack) ? (double)it->evidence.items[i]->weight_bytes : 0;
  return weight > 0.9 * evidence_weight(it->evidence);
}

// Nearly all of it is one array or buffer, and the line that made that has made no other.
static bool was_made_once(const Case *it) {
  const Sample *one = it->is_one_buffer ? evidence_typical(it->evidence, 0) : NULL;
  return one && one->stack && (double)one->size_bytes >= 0.9 * curve_now(it->curve) &&
         (!one->activity || one->activity->bytes <= one->size_bytes);
}

// A suite has no start-up of its own: its first test is one like any other. That test also sets up the libraries that
// it is the first to use, so what they allocate must be a larger share of the heap to raise a doubt.
static bool was_left_by_a_test(const Case *it) {
  const Sample *typical = evidence_typical(it->evidence, 0);
  if (!typical || !typical->activity || !typical->activity->in_test || levels_off(it->curve) || was_made_once(it))
    return false;
  return !java_is_made_by_dependency(typical->stack) ||
         curve_now(it->curve) >= fmin(4 * it->bounds.doubt, SURE_DOUBT_BYTES);
}

static Verdict judge_early(const Case *it) {
  const Curve *curve = it->curve;
  double start = curve_start(curve), full_at = curve_time_of_share(curve, start, 0.9);
  // One that swings may come to its present size only at the very end.
  if (replaces_without_growing(it, full_at, 1.0 / 32) || replaces_without_growing(it, it->startup_end_at, 2.0 / 3))
    return verdict(it, VERDICT_STEADY, it->startup_end_at, "replaces its objects without growing");
  if (full_at - start > run_of(curve) / 40 && site_goes_on(it, full_at) && !levels_off(curve))
    return verdict(it, VERDICT_UNDECIDED, start, "was filled early, by code that went on running");
  if (was_left_by_a_test(it))
    return verdict(it, VERDICT_UNDECIDED, start, "was filled by a test, and has outlived it");
  return verdict(it, VERDICT_STEADY, it->startup_end_at, "built early in the run");
}

// It was about as large long ago, and has replaced much since. Even growth would have made its last tenth in an eighth
// of the time that it took for the rest.
static bool has_reached_a_bound(const Case *it, double begun_at) {
  const Curve *curve = it->curve;
  double from = it->startup_end_at, now = curve_now(curve), gain = curve_gain(curve, from, curve_end(curve));
  double end = curve_end(curve), fall = curve_largest_fall(curve, from);
  double full_at = curve_time_of_size(curve, from, now - fmax(gain / 10, now / 20));
  bool is_bounded = end - full_at >= (full_at - begun_at) / 3 && replaces_without_growing(it, full_at, 1.0 / 3);
  for (int part = 2; part <= 3; part++) { // The checkpoints miss the peaks of a swing, by up to this part of them.
    double near_at = curve_time_of_size(curve, from, now - fmin(2 * fall, now / part));
    is_bounded |= end - near_at >= near_at - begun_at && replaces_without_growing(it, near_at, 2.0 / 3);
  }
  return is_bounded && !(fall > now / 4 && keeps_a_residue(it));
}

static Verdict judge_later(const Case *it) {
  const Curve *curve = it->curve;
  double from = it->startup_end_at, end = curve_end(curve);
  double begun_at = curve_time_of_share(curve, from, 0.1), full_at = curve_time_of_share(curve, from, 0.9);
  if (has_reached_a_bound(it, begun_at))
    return verdict(it, VERDICT_STEADY, from, "replaces its objects without growing");
  if (was_made_once(it))
    return verdict(it, VERDICT_STEADY, from, "is one block that was made once");
  if (levels_off(curve))
    return verdict(it, VERDICT_STEADY, from, "gains ever more rarely");
  if (is_from_initializer(it))
    return verdict(it, VERDICT_STEADY, from, "built by a class initializer");
  if (it->is_in_use && end - full_at >= full_at - begun_at && !site_goes_on(it, full_at))
    return verdict(it, VERDICT_STEADY, from, "has stopped growing and is in use, as a pool is");
  bool stopped = curve_silence(curve, from) > (end - begun_at) / 10;
  return verdict(it, VERDICT_UNDECIDED, from,
                 stopped ? "grew after start-up, and then stopped for no reason that shows"
                         : "is still gaining, but not steadily");
}

static Verdict judge(const Case *it) {
  const Curve *curve = it->curve;
  double end = curve_end(curve), since_at = growing_since(it);
  if (!isnan(since_at) && end - surely_begun_at(it, since_at) >= it->least_span) {
    if (has_begun_to_evict(it, since_at))
      return suspicion(it, since_at, since_at, "has only just begun to drop its oldest objects");
    bool all_along = since_at <= curve_start(curve) + run_of(curve) / 4;
    return verdict(it, VERDICT_GROWING, since_at,
                   all_along ? "kept gaining all through the run" : "has kept gaining since it began to");
  }
  if (comes_and_goes(it))
    return verdict(it, VERDICT_STEADY, it->startup_end_at, "fills and empties");
  if (!isnan(since_at) && !is_from_initializer(it))
    return verdict(it, VERDICT_UNDECIDED, since_at, TOO_LATE);
  double gained = curve_gain(curve, it->startup_end_at, end);
  bool is_early = gained < fmin(it->bounds.doubt, curve_now(curve) / 4) && !may_grow_unseen(it);
  return is_early ? judge_early(it) : judge_later(it);
}

Verdict verdict_reach(const Case *it) {
  Verdict found = judge(it);
  if (found.minor && may_grow_unseen(it))
    return suspicion(it, it->startup_end_at, it->startup_end_at,
                     "is still gaining, and was measured too rarely to tell how");
  if (!verdict_counts(found) && may_have_been_swept(it))
    return (Verdict){VERDICT_UNDECIDED, "keeps some objects of every age, and was not seen to stay level",
                     evidence_born_after(it->evidence, (uint64_t)it->startup_end_at), it->startup_end_at,
                     .minor = false};
  double since_at = verdict_counts(found) || it->hides_drops || comes_and_goes(it) ? NAN : late_growth_since(it);
  if (isnan(since_at) || is_from_initializer(it))
    return found;
  return suspicion(it, fmax(curve_start_of_guess(it->curve, since_at), it->startup_end_at), since_at, TOO_LATE);
}

Verdict verdict_compare(const double *sizes, size_t count, Bounds bounds) {
  double gained = sizes[count - 1] - sizes[0], least_step = INFINITY, last_step = sizes[count - 1] - sizes[count - 2];
  for (size_t i = 1; i < count; i++)
    least_step = fmin(least_step, sizes[i] - sizes[i - 1]);
  if (gained < bounds.leak / 8)
    return (Verdict){.kind = VERDICT_STEADY, .reason = "did not grow", .gained = fmax(0, gained)};
  // A large cache swings by a few parts in a hundred, which two moments cannot tell from growth.
  bool is_sure = count > 2 ? least_step > 0 && last_step >= gained / (double)count / 10 : gained >= sizes[0] / 20;
  if (is_sure)
    return (Verdict){VERDICT_GROWING, count > 2 ? "grew each time" : "grew", gained, 0, gained < bounds.leak, false};
  return (Verdict){VERDICT_UNDECIDED,
                   count > 2 ? "grew, but not each time" : "grew by a small part of its size",
                   gained,
                   0,
                   gained < bounds.doubt,
                   false};
}
