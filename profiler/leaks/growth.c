// A holder that keeps all it is given was, at any moment, as large as those of its samples that had been born by then.
// One that also drops objects was larger by what it has lost since, and the checkpoints tell how much that is: what
// they found in its custody, less what is still there.
//
// Several holders may share a custody, as the lists of several objects of one class do. Its losses are then charged to
// those whose samples are mostly new.
#include "profiler/leaks/growth.h"

#include <math.h>

enum { LEAST_SHARE = 4 }; // A holder answers for a custody of which it has one part in so many.

static const double EMPTY_SHARE = 0.03;
static const double TURNOVER_SHARE = 0.4; // Of what it has kept from the second half of the run.

static uint64_t moment_of(const Samples *run, size_t point) {
  return point < run->checkpoint_count ? run->checkpoints[point].moment.at : run->end.at;
}

// At each checkpoint and now, the bytes in the holder's custodies: all that were alive, and the survivors by owner.
typedef struct {
  double alive, own, others;
} Ledger[SAMPLE_CHECKPOINTS + 1];

static void fill_ledger(Evidence evidence, Ledger ledger) {
  const Samples *run = evidence.samples;
  Table own = {0}, all = {0}, entered = {0};
  FOR_EACH_SAMPLE(evidence) { table_add(&own, sample->custody, sample->weight_bytes); }
  for (const Sample *sample = run->items; sample < run->items + run->count; sample++)
    if (table_sum(&own, sample->custody) > 0)
      table_add(&all, sample->custody, sample->weight_bytes);
  for (size_t i = 0; i < run->count; i++) {
    const Sample *sample = &run->items[i];
    uint64_t custody = sample->custody, own_bytes = table_sum(&own, custody);
    if (custody == 0 || own_bytes == 0 || own_bytes * LEAST_SHARE < table_sum(&all, custody))
      continue;
    bool first = table_add(&entered, custody, 1) == 1;
    for (size_t point = 0; point <= run->checkpoint_count; point++) {
      if (first && point < run->checkpoint_count)
        ledger[point].alive += (double)table_sum(&run->checkpoints[point].bytes_by_custody, custody);
      if (sample->born.at <= moment_of(run, point))
        *(evidence.chosen[i] ? &ledger[point].own : &ledger[point].others) += (double)sample->weight_bytes;
    }
  }
  table_clear(&own);
  table_clear(&all);
  table_clear(&entered);
}

static double survivor_bytes_at(Evidence evidence, uint64_t at) {
  double bytes = 0;
  FOR_EACH_SAMPLE(evidence) { bytes += sample->born.at <= at ? (double)sample->weight_bytes : 0; }
  return bytes;
}

// By how much a holder is younger than one that had gained evenly and kept everything. A little goes by size alone.
static double youth(double now_bytes, double then_bytes, double elapsed) {
  return fmax(0, now_bytes - then_bytes / elapsed) + now_bytes / 20;
}

GrowthCurve growth_curve(Evidence evidence) {
  const Samples *run = evidence.samples;
  size_t now = run->checkpoint_count;
  Ledger ledger = {0};
  fill_ledger(evidence, ledger);
  GrowthCurve curve = {.evidence = evidence};
  curve.bytes[now] = survivor_bytes_at(evidence, run->end.at);
  bool empty = ledger[now].own > curve.bytes[now] / 2;
  for (size_t point = 0; point < now; point++) {
    uint64_t at = moment_of(run, point);
    double elapsed = (sample_part(at, run->start.at, run->end.at, 100) + 1) / 100.0;
    double own = youth(ledger[now].own, ledger[point].own, elapsed);
    double others = youth(ledger[now].others, ledger[point].others, elapsed);
    double dead = ledger[point].alive - ledger[point].own - ledger[point].others;
    double lost = dead > 0 && own > 0 ? dead * own / (own + others) : 0;
    curve.bytes[point] = survivor_bytes_at(evidence, at) + lost;
    curve.lost_bytes = fmax(curve.lost_bytes, lost);
    curve.doubtful_bytes = fmax(curve.doubtful_bytes, fmin(lost, dead - lost));
    empty &= fmax(ledger[point].alive, curve.bytes[point]) < EMPTY_SHARE * curve.bytes[now];
    curve.empty_until_at = empty ? at : curve.empty_until_at;
  }
  curve.turns_over =
      curve.lost_bytes >
      TURNOVER_SHARE * (curve.bytes[now] - survivor_bytes_at(evidence, (run->start.at + run->end.at) / 2));
  return curve;
}

// The value at `x` on the line through two points.
static double between(double x, double x0, double y0, double x1, double y1) {
  return x >= x1 ? y1 : x <= x0 ? y0 : y0 + (y1 - y0) * (x - x0) / (x1 - x0);
}

double growth_bytes_at(const GrowthCurve *curve, uint64_t at) {
  const Samples *run = curve->evidence.samples;
  if (!curve->turns_over)
    return survivor_bytes_at(curve->evidence, at);
  size_t next = 0;
  while (next < run->checkpoint_count && moment_of(run, next) <= at)
    next++;
  return between((double)at, (double)(next > 0 ? moment_of(run, next - 1) : run->start.at),
                 next > 0 ? curve->bytes[next - 1] : survivor_bytes_at(curve->evidence, run->start.at),
                 (double)moment_of(run, next), curve->bytes[next]);
}

// The births of all samples, in whatever holder, are the moments that are known on both clocks.
uint64_t growth_clock_at(const Samples *run, int64_t nanos) {
  Moment before = run->start, after = run->end;
  for (const Sample *sample = run->items; sample < run->items + run->count; sample++) {
    if (sample->born.nanos <= nanos && sample->born.nanos > before.nanos)
      before = sample->born;
    else if (sample->born.nanos > nanos && sample->born.nanos < after.nanos)
      after = sample->born;
  }
  return (uint64_t)between((double)nanos, (double)before.nanos, (double)before.at, (double)after.nanos,
                           (double)after.at);
}
