// A leak keeps what it was given at every time, so its survivors are spread evenly over the run. A table built at
// start-up has only old ones, a memo that fills up has fewer and fewer new ones, and a bounded cache has mostly new
// ones. So the run is cut in quarters, and the second is compared with the last; the first says little, because
// start-up falls in it.
//
// Survivors alone cannot tell a bounded queue from one that falls behind. For that the sizes at earlier full
// collections are needed, which a long run has.
//
// The run that counts for a holder begins when its allocation site came into use.
#include "profiler/leaks/verdict.h"

#include "profiler/text.h"

enum {
  LEAST_SAMPLES = 8,
  LEAST_ENLARGEMENTS = 4,
  SURE_SAMPLES = 16, // If a quarter of the run has so many, an eighth without any is no accident.
  HISTORY_POINTS = 24,
  SITE_CANDIDATES = 64,
};

const char *verdict_name(VerdictKind kind) {
  static const char *const names[] = {"growing", "undecided", "steady"};
  return names[kind];
}

// The first chosen sample from `sample` on, or NULL.
static const Sample *next_chosen(Evidence evidence, const Sample *sample) {
  for (size_t i = sample - evidence.samples->items; i < evidence.samples->count; i++)
    if (evidence.chosen[i])
      return &evidence.samples->items[i];
  return NULL;
}

// Runs the statement after it with `sample` set to each of the chosen.
#define FOR_EACH_SAMPLE(evidence) \
  for (const Sample *sample = next_chosen(evidence, (evidence).samples->items); sample; \
       sample = next_chosen(evidence, sample + 1))

static bool same_site(const Sample *a, const Sample *b) {
  if (a->stack == b->stack)
    return true;
  const RecordedStackFrame *here = text_site_frame(a->stack), *there = text_site_frame(b->stack);
  if (!here || !there || here->line != there->line)
    return false;
  // By name, which is kept once: the same line may come from many class loaders.
  const RecordedMethod *one = here->method, *other = there->method;
  return one == other ||
         (one && other && one->type && other->type && one->name == other->name && one->type->name == other->type->name);
}

// A sample from the site that made the most bytes after `since_at`, or NULL.
static const Sample *commonest_since(Evidence evidence, uint64_t since_at) {
  struct {
    const Sample *sample;
    uint64_t weight_bytes;
  } sites[SITE_CANDIDATES] = {0};
  size_t count = 0, best = 0;
  FOR_EACH_SAMPLE(evidence) {
    if (sample->born_at < since_at)
      continue;
    size_t i = 0;
    while (i < count && !same_site(sites[i].sample, sample))
      i++;
    if (i == SITE_CANDIDATES)
      continue;
    if (i == count)
      sites[count++].sample = sample;
    sites[i].weight_bytes += sample->weight_bytes;
    if (sites[i].weight_bytes > sites[best].weight_bytes)
      best = i;
  }
  return sites[best].sample;
}

// What a growing holder gained lately says more than what it started with.
static const Sample *commonest(Evidence evidence, bool lately) {
  const Samples *run = evidence.samples;
  const Sample *sample = lately ? commonest_since(evidence, run->start_at + (run->end_at - run->start_at) / 4) : NULL;
  return sample ? sample : commonest_since(evidence, 0);
}

// The one array that is most of the holder, if it has been replaced by ever larger ones until lately.
static const Sample *growing_buffer(Evidence evidence) {
  const Samples *run = evidence.samples;
  const Sample *largest = NULL;
  uint64_t total_bytes = 0;
  FOR_EACH_SAMPLE(evidence) {
    total_bytes += sample->weight_bytes;
    if (!largest || sample->size_bytes > largest->size_bytes)
      largest = sample;
  }
  if (!largest || largest->size_bytes <= total_bytes / 2 || largest->enlargements < LEAST_ENLARGEMENTS)
    return NULL;
  bool recent = sample_part(largest->born_at, run->start_at, run->end_at, 5) >= 2;
  bool slowly = largest->born_at - largest->site_smaller_at >= (run->end_at - run->start_at) / 8;
  return recent && slowly ? largest : NULL;
}

// What the typical site has alive in this holder, or 0 if that is too little to compare with the checkpoints.
static double site_bytes(Evidence evidence, const Sample *typical) {
  double bytes = 0;
  FOR_EACH_SAMPLE(evidence) {
    bytes += sample->site_live_bytes == typical->site_live_bytes ? (double)sample->weight_bytes : 0;
  }
  return typical->site_live_bytes && bytes >= SURE_SAMPLES * (double)evidence.samples->interval_bytes ? bytes : 0;
}

// Whether the site had about as much alive long ago as now, and gained little between two checkpoints since. The best
// thousand results are as likely to be old as new, and only this tells them from a leak.
static bool stayed_level(Evidence evidence, const Sample *typical, uint64_t start_at) {
  const Samples *run = evidence.samples;
  double now_bytes = site_bytes(evidence, typical);
  uint32_t latest = sample_part(run->checkpoint_at[0], start_at, run->end_at, 100);
  for (size_t i = 1; i < SAMPLE_CHECKPOINTS && now_bytes > 0; i++) {
    uint32_t percent = sample_part(run->checkpoint_at[i], start_at, run->end_at, 100);
    double then_bytes = (double)typical->site_live_bytes[i], gain = (double)typical->site_live_bytes[0] - then_bytes;
    if (percent <= 50 && percent + 25 <= latest)
      return then_bytes > 0.75 * now_bytes && then_bytes < 1.33 * now_bytes &&
             gain < 0.4 * now_bytes * (latest - percent) / 100;
  }
  return false;
}

// Whether it has risen in step with the run instead, as seen at two checkpoints or more.
static bool rose_steadily(Evidence evidence, const Sample *typical, uint64_t start_at) {
  const Samples *run = evidence.samples;
  double now_bytes = site_bytes(evidence, typical);
  if (now_bytes == 0)
    return false;
  uint32_t agreeing = 0, latest = 0;
  for (size_t i = 0; i < SAMPLE_CHECKPOINTS; i++) {
    uint32_t percent = sample_part(run->checkpoint_at[i], start_at, run->end_at, 100);
    if (percent < 10)
      break;
    double ratio = (double)typical->site_live_bytes[i] / (now_bytes * percent / 100);
    if (ratio < 0.7 || ratio > 1.3)
      return false;
    agreeing += percent < 85;
    latest = percent > latest ? percent : latest;
  }
  return agreeing >= 2 && latest >= 40;
}

// Whether the time since the last birth is an eighth of the run or more, and longer than its habit of pausing explains.
static bool has_fallen_silent(Evidence evidence, uint64_t start_at) {
  uint64_t periods = 0;
  FOR_EACH_SAMPLE(evidence) {
    periods |= (uint64_t)1 << sample_part(sample->born_at, start_at, evidence.samples->end_at, 64);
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

Verdict verdict_reach(Evidence evidence) {
  const Samples *run = evidence.samples;
  const Sample *typical = commonest(evidence, true);
  if (!typical || run->end_at == run->start_at)
    return (Verdict){VERDICT_UNDECIDED, "no allocation was seen"};
  if (growing_buffer(evidence))
    return (Verdict){VERDICT_GROWING, "one array was replaced by ever larger ones"};

  uint64_t start_at = run->start_at, newest_at = 0;
  FOR_EACH_SAMPLE(evidence) { newest_at = sample->born_at > newest_at ? sample->born_at : newest_at; }
  if (sample_part(newest_at, start_at, run->end_at, 3) == 0)
    return (Verdict){VERDICT_STEADY, "built early in the run"};
  if (typical->site_born_at > start_at)
    start_at = typical->site_born_at;
  if (sample_part(start_at, run->start_at, run->end_at, 4) == 3)
    return (Verdict){VERDICT_UNDECIDED, "began too late in the run to tell"};

  double quarters[4] = {0}; // In samples of the present weight.
  size_t count = 0;
  FOR_EACH_SAMPLE(evidence) {
    // A collection's own array is as new as its last resizing, and would outweigh all its items.
    uint64_t weight_bytes = sample->size_bytes > run->interval_bytes ? run->interval_bytes : sample->weight_bytes;
    quarters[sample_part(sample->born_at, start_at, run->end_at, 4)] +=
        (double)weight_bytes / (double)run->interval_bytes;
    count++;
  }
  if (count < LEAST_SAMPLES)
    return (Verdict){VERDICT_UNDECIDED, "too few samples to tell"};

  double early = quarters[1], late = quarters[3];
  bool stopped = quarters[2] >= SURE_SAMPLES && has_fallen_silent(evidence, start_at);
  if (quarters[0] > 0 && early > 0 && quarters[2] > 0 && late >= 0.4 * early && early >= 0.33 * late && !stopped)
    return stayed_level(evidence, typical, start_at)
               ? (Verdict){VERDICT_STEADY, "replaces its objects without growing"}
               : (Verdict){VERDICT_GROWING, "its objects were made all through the run"};
  if (!stopped && quarters[2] > 0 && rose_steadily(evidence, typical, start_at))
    return (Verdict){VERDICT_GROWING, "it gains objects faster than it drops them"};
  if (count < 2 * LEAST_SAMPLES)
    return (Verdict){VERDICT_UNDECIDED, "too few samples to tell"};
  if (stopped && quarters[2] >= 0.7 * early && quarters[0] > 0)
    return (Verdict){VERDICT_UNDECIDED, "grew for most of the run, but not at its end"};
  if (stopped || late <= 0.2 * (early > quarters[0] ? early : quarters[0]))
    return (Verdict){VERDICT_STEADY, "stopped growing"};
  if (late >= 1.5 * quarters[2] && late >= 3 * early)
    return (Verdict){VERDICT_STEADY, "drops its older objects"};
  return (Verdict){VERDICT_UNDECIDED, "grew during only part of the run"};
}

void verdict_describe(Scratch *scratch, Evidence evidence, Verdict verdict, Holder *holder) {
  const Samples *run = evidence.samples;
  const Sample *typical = commonest(evidence, verdict.kind == VERDICT_GROWING), *buffer = growing_buffer(evidence);
  holder->verdict = verdict_name(verdict.kind);
  holder->reason = verdict.reason;
  holder->site = typical ? typical->stack : NULL;
  holder->samples = 0;

  double born[HISTORY_POINTS] = {0}, total = 0, so_far = 0;
  FOR_EACH_SAMPLE(evidence) {
    uint32_t part = sample_part(sample->born_nanos, run->start_nanos, run->end_nanos, HISTORY_POINTS);
    born[part] += (double)sample->weight_bytes;
    total += (double)sample->weight_bytes;
    holder->samples++;
  }
  if (total == 0 || run->end_nanos <= run->start_nanos)
    return;
  Growth *history = SCRATCH_NEW(scratch, Growth, HISTORY_POINTS + 1);
  for (size_t i = 0; i <= HISTORY_POINTS; i++) {
    double elapsed = (double)i / HISTORY_POINTS;
    // A buffer's contents are older than its array, and nothing tells how much older.
    history[i] = (Growth){run->start_nanos + (int64_t)(elapsed * (double)(run->end_nanos - run->start_nanos)),
                          (uint64_t)((buffer ? elapsed : so_far / total) * (double)holder->retained_bytes)};
    so_far += i < HISTORY_POINTS ? born[i] : 0;
  }
  holder->history.items = history;
  holder->history.count = HISTORY_POINTS + 1;
}
