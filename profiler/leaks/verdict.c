// A leak gains about as much in each part of the run. A table built at start-up gains nothing later, and a memo that
// fills up gains less and less. So the run is cut in quarters, and the second is compared with the last; the first says
// little, because start-up falls in it. The run that counts for a holder begins when it and its allocation site came
// into use.
//
// Most holders drop little, and then the births of their surviving samples are their gains. One that turns its objects
// over is judged by its sizes at the checkpoints instead: the best thousand results are of all ages and yet no leak,
// and a queue that falls behind has only new items and is one.
#include "profiler/leaks/verdict.h"

#include "profiler/leaks/growth.h"
#include "profiler/text.h"

#include <math.h>

enum {
  LEAST_SAMPLES = 8,
  SURE_SAMPLES = 16, // If a quarter of the run has so many, an eighth without any is no accident.
  HISTORY_POINTS = 24,
};

static const Verdict TOO_FEW = {VERDICT_UNDECIDED, "too few samples to tell"};
static const Verdict IN_PART = {VERDICT_UNDECIDED, "grew during only part of the run"};

const char *verdict_name(VerdictKind kind) {
  static const char *const names[] = {"growing", "undecided", "steady"};
  return names[kind];
}

// A sample from the site that made the most bytes after `since_at`, or NULL. Those of a census come second to any site.
static const Sample *commonest_since(Evidence evidence, uint64_t since_at) {
  Table bytes_by_site = {0};
  const Sample *best = NULL;
  uint64_t most_bytes = 0;
  FOR_EACH_SAMPLE(evidence) {
    if (sample->born.at < since_at)
      continue;
    uint64_t bytes = sample->stack ? table_add(&bytes_by_site, text_site_hash(sample->stack), sample->weight_bytes) : 0;
    if (!best || bytes > most_bytes)
      best = sample, most_bytes = bytes;
  }
  table_clear(&bytes_by_site);
  return best;
}

// What a growing holder gained lately says more than what it started with.
static const Sample *commonest(Evidence evidence, bool lately) {
  const Samples *run = evidence.samples;
  const Sample *sample = lately ? commonest_since(evidence, run->start.at + (run->end.at - run->start.at) / 4) : NULL;
  return sample ? sample : commonest_since(evidence, 0);
}

// Whether the last quarter's gain is like the second's, give or take `noise`.
static bool is_in_step(double early, double late, double noise) {
  return late + noise >= 0.4 * early && early + noise >= 0.33 * late;
}

// Whether the time since the last birth is an eighth of the run or more, and longer than its habit of pausing explains.
static bool has_fallen_silent(Evidence evidence, uint64_t start_at) {
  uint64_t periods = 0;
  FOR_EACH_SAMPLE(evidence) {
    periods |= (uint64_t)1 << sample_part(sample->born.at, start_at, evidence.samples->end.at, 64);
  }
  int pause = 0, longest = 0, second_longest = 0;
  for (int i = 0; i < 64; i++) {
    if (!(periods >> i & 1)) {
      pause++;
      continue;
    }
    second_longest = pause > longest ? longest : pause > second_longest ? pause : second_longest;
    longest = pause > longest ? pause : longest;
    pause = 0;
  }
  return pause >= 8 && pause > second_longest * 3 / 2;
}

static Verdict judge_births(Evidence evidence, uint64_t start_at) {
  const Samples *run = evidence.samples;
  double quarters[4] = {0}; // In samples of the present weight.
  size_t count = 0;
  FOR_EACH_SAMPLE(evidence) {
    // A collection's own array is as new as its last resizing, and would outweigh all its items.
    uint64_t weight_bytes = sample->size_bytes > run->interval_bytes ? run->interval_bytes : sample->weight_bytes;
    quarters[sample_part(sample->born.at, start_at, run->end.at, 4)] +=
        (double)weight_bytes / (double)run->interval_bytes;
    count++;
  }
  if (count < LEAST_SAMPLES)
    return TOO_FEW;

  double early = quarters[1], late = quarters[3];
  bool stopped = quarters[2] >= SURE_SAMPLES && has_fallen_silent(evidence, start_at);
  if (quarters[0] > 0 && early > 0 && quarters[2] > 0 && is_in_step(early, late, 0) && !stopped)
    return (Verdict){VERDICT_GROWING, "its objects were made all through the run"};
  if (early > quarters[2] && quarters[2] >= SURE_SAMPLES && late >= 0.7 * quarters[2] && late <= 2 * quarters[2] &&
      !stopped)
    return (Verdict){VERDICT_GROWING, "it kept gaining after a long start"};
  if (count < 2 * LEAST_SAMPLES)
    return TOO_FEW;
  if (stopped && quarters[2] >= 0.7 * early && quarters[0] > 0)
    return (Verdict){VERDICT_UNDECIDED, "grew for most of the run, but not at its end"};
  if (stopped || late <= 0.2 * early || (late <= 0.2 * quarters[0] && late < SURE_SAMPLES))
    return (Verdict){VERDICT_STEADY, "stopped growing"};
  if (late >= 1.5 * quarters[2] && late >= 3 * early)
    return (Verdict){VERDICT_STEADY, "drops its older objects"};
  return IN_PART;
}

// The holder's size after a share of its run.
static double size_after(const GrowthCurve *curve, uint64_t start_at, double share) {
  return growth_bytes_at(curve, start_at + (uint64_t)(share * (double)(curve->evidence.samples->end.at - start_at)));
}

// The same, averaged over a sixth of the run to lessen the error of sampling.
static double size_around(const GrowthCurve *curve, uint64_t start_at, double share) {
  return (size_after(curve, start_at, share - 0.08) + size_after(curve, start_at, share) +
          size_after(curve, start_at, share + 0.08)) /
         3;
}

// Whether it was measured at least twice after start-up, and never found smaller than before by more than
// `slack_bytes`.
static bool never_shrank(const GrowthCurve *curve, uint64_t start_at, double slack_bytes) {
  const Samples *run = curve->evidence.samples;
  size_t measured = 0;
  double largest_bytes = 0;
  for (size_t i = 0; i < run->checkpoint_count; i++) {
    if (sample_part(run->checkpoints[i].moment.at, start_at, run->end.at, 10) == 0)
      continue;
    measured++;
    largest_bytes = fmax(largest_bytes, curve->bytes[i]);
    if (curve->bytes[i + 1] + slack_bytes < largest_bytes)
      return false;
  }
  return measured >= 2;
}

static Verdict judge_sizes(const GrowthCurve *curve, uint64_t start_at) {
  // An object that is at least as large as its weight was sure to be sampled. The others add to the error of sampling.
  double now = size_after(curve, start_at, 1), certain = 0, variance = 0;
  FOR_EACH_SAMPLE(curve->evidence) {
    double weight = (double)sample->weight_bytes, size = fmin((double)sample->size_bytes, weight);
    certain += size > weight / 2 ? weight : 0;
    variance += weight * (weight - size);
  }
  double noise = sqrt(2 * variance * curve->lost_bytes / now); // Of the difference between two sizes.
  double sizes[4];
  for (size_t i = 0; i < 4; i++)
    sizes[i] = size_around(curve, start_at, 0.26 + 0.22 * (double)i);
  double gain = sizes[3] - sizes[0];
  if (gain - curve->doubtful_bytes <= fmax(2.5 * noise, curve->lost_bytes / 10))
    return noise < now / 3 ? (Verdict){VERDICT_STEADY, "replaces its objects without growing"} : TOO_FEW;
  if (!never_shrank(curve, start_at, 3 * noise + curve->lost_bytes / 10))
    return IN_PART;
  bool spread = sizes[2] - sizes[0] >= 0.48 * gain && sizes[3] - sizes[1] >= 0.48 * gain;
  if (spread && is_in_step(sizes[1] - sizes[0], sizes[3] - sizes[2], noise / 2))
    return (Verdict){VERDICT_GROWING, "it gains objects faster than it drops them"};
  // A buffer grows in leaps, one or two each time the run doubles.
  double before = size_after(curve, start_at, 0.4), long_before = size_after(curve, start_at, 0.16);
  if (certain > now / 2 && now >= 1.7 * before && before >= 1.7 * long_before && long_before > 0)
    return (Verdict){VERDICT_GROWING, "its arrays were replaced by ever larger ones"};
  return IN_PART;
}

Verdict verdict_reach(Evidence evidence) {
  const Samples *run = evidence.samples;
  const Sample *typical = commonest(evidence, true);
  if (!typical || run->end.at == run->start.at)
    return (Verdict){VERDICT_UNDECIDED, "no allocation was seen"};
  uint64_t start_at = run->start.at, newest_at = 0;
  FOR_EACH_SAMPLE(evidence) { newest_at = sample->born.at > newest_at ? sample->born.at : newest_at; }
  if (sample_part(newest_at, start_at, run->end.at, 3) == 0)
    return (Verdict){VERDICT_STEADY, "built early in the run"};
  GrowthCurve curve = growth_curve(evidence);
  // Any line that adds to a buffer may be the one to enlarge it, so there a new site is no new beginning.
  bool was_in_use = curve.turns_over && growth_bytes_at(&curve, typical->site_born_at) > curve.lost_bytes / 4;
  if (typical->site_born_at > start_at && !was_in_use)
    start_at = typical->site_born_at;
  if (curve.empty_until_at > start_at)
    start_at = curve.empty_until_at;
  if (sample_part(start_at, run->start.at, run->end.at, 4) == 3)
    return (Verdict){VERDICT_UNDECIDED, "began too late in the run to tell"};
  return curve.turns_over ? judge_sizes(&curve, start_at) : judge_births(evidence, start_at);
}

void verdict_describe(Scratch *scratch, Evidence evidence, Verdict verdict, Holder *holder) {
  const Samples *run = evidence.samples;
  const Sample *typical = commonest(evidence, verdict.kind == VERDICT_GROWING);
  holder->verdict = verdict_name(verdict.kind);
  holder->reason = verdict.reason;
  holder->site = typical ? typical->stack : NULL;
  FOR_EACH_SAMPLE(evidence) { holder->samples++; }
  if (holder->samples == 0 || run->end.nanos <= run->start.nanos)
    return;

  GrowthCurve curve = growth_curve(evidence);
  double scale = (double)holder->retained_bytes / growth_bytes_at(&curve, run->end.at);
  Growth *history = SCRATCH_NEW(scratch, Growth, HISTORY_POINTS + 1);
  for (size_t i = 0; i <= HISTORY_POINTS; i++) {
    int64_t nanos =
        run->start.nanos + (int64_t)((double)(run->end.nanos - run->start.nanos) * (double)i / HISTORY_POINTS);
    history[i] = (Growth){nanos, (uint64_t)round(scale * growth_bytes_at(&curve, growth_clock_at(run, nanos)))};
  }
  holder->history.items = history;
  holder->history.count = HISTORY_POINTS + 1;
}
