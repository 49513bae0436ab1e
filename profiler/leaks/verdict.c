// What a holder that is not growing gained after start-up needs an explanation, and each of those below is something
// that was measured. Without one it is undecided.
#include "profiler/leaks/verdict.h"

#include "profiler/leaks/growth.h"
#include "profiler/leaks/java_names.h"

#include <math.h>

enum {
  SMALLEST_LEAK_BYTES = 256 << 10, // In a small heap,
  SURE_LEAK_BYTES = 1000 * 1000,   // and in any.
  SURE_DOUBT_BYTES = 16 << 20,
  SURE_SPAN_BYTES = 24 << 20, // Of allocation, after a start-up of any length.
};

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

double verdict_least_span(const Curve *curve, bool on_stack) {
  return fmin(curve_run(curve) / 12, on_stack ? INFINITY : SURE_SPAN_BYTES);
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

// It is emptied now and then, and has been about as large before.
static bool comes_and_goes(const Case *it) {
  return curve_largest_fall(it->curve, curve_start(it->curve)) >= curve_now(it->curve) / 2 &&
         !growth_leaves_a_residue(it);
}

static bool replaces_without_growing(const Case *it, double full_at, double least_share) {
  return curve_end(it->curve) - full_at >= curve_run(it->curve) / 16 &&
         growth_renewed_since(it, full_at) >=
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
  return curve_gain(curve, end - (end - curve_first_gain_at(curve)) / 4, end) <= 0.06 * curve_gain(curve, start, end);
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
  if (full_at - start > curve_run(curve) / 40 && site_goes_on(it, full_at) && !levels_off(curve))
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
  // Replacing is no sign of a bound in one that did so all the while it grew.
  bool grew_while_evicting = it->evicting_at != 0 && it->evicting_at <= begun_at;
  bool is_bounded = end - full_at >= (full_at - begun_at) / (grew_while_evicting ? 1 : 3) &&
                    replaces_without_growing(it, full_at, 1.0 / 3);
  for (int part = 2; part <= 3; part++) { // The checkpoints miss the peaks of a swing, by up to this part of them.
    double near_at = curve_time_of_size(curve, from, now - fmin(2 * fall, now / part));
    is_bounded |= end - near_at >= near_at - begun_at && replaces_without_growing(it, near_at, 2.0 / 3);
  }
  return is_bounded && !(fall > now / 4 && growth_leaves_a_residue(it));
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
  double end = curve_end(curve), since_at = growth_since(it);
  if (!isnan(since_at) && end - growth_surely_begun_at(it, since_at) >= it->least_span) {
    if (growth_may_have_ended(it, since_at))
      return suspicion(it, since_at, since_at, "has only just begun to drop its oldest objects");
    bool all_along = since_at <= curve_start(curve) + curve_run(curve) / 4;
    return verdict(it, VERDICT_GROWING, since_at,
                   all_along ? "kept gaining all through the run" : "has kept gaining since it began to");
  }
  double drift = growth_drift(it);
  if (drift >= it->bounds.doubt)
    return (Verdict){growth_drift_is_sure(it, drift) ? VERDICT_GROWING : VERDICT_UNDECIDED, "swings, and ever higher",
                     drift, it->startup_end_at, .minor = false};
  if (comes_and_goes(it))
    return growth_is_no_refilling(it)
               ? verdict(it, VERDICT_UNDECIDED, it->startup_end_at, "was emptied, and has climbed ever since")
               : verdict(it, VERDICT_STEADY, it->startup_end_at, "fills and empties");
  if (!isnan(since_at) && !is_from_initializer(it))
    return verdict(it, VERDICT_UNDECIDED, since_at, TOO_LATE);
  double gained = curve_gain(curve, it->startup_end_at, end);
  bool is_early = gained < fmin(it->bounds.doubt, curve_now(curve) / 4) && !growth_may_be_unseen(it);
  return is_early ? judge_early(it) : judge_later(it);
}

Verdict verdict_reach(const Case *it) {
  Verdict found = judge(it);
  if (found.minor && growth_may_be_unseen(it))
    return suspicion(it, it->startup_end_at, it->startup_end_at,
                     "is still gaining, and was measured too rarely to tell how");
  if (!verdict_counts(found) && growth_may_have_been_swept(it))
    return (Verdict){VERDICT_UNDECIDED, "keeps some objects of every age, and was not seen to stay level",
                     evidence_born_after(it->evidence, (uint64_t)it->startup_end_at), it->startup_end_at,
                     .minor = false};
  double since_at = verdict_counts(found) || it->hides_drops || comes_and_goes(it) ? NAN : growth_late_since(it);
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
