// Count what is in each place and note it as a checkpoint; choose the piles and judge them by the checkpoints; measure
// the ones worth telling of; and then look at the class loaders.
#include "profiler/leaks/search.h"

#include "profiler/leaks/chains.h"
#include "profiler/leaks/holders.h"
#include "profiler/leaks/instances.h"
#include "profiler/leaks/loaders.h"
#include "profiler/leaks/outline.h"

#include <math.h>

enum {
  FINDINGS_SCRATCH_BYTES = 128 << 20,
  THREAD_BYTES = 16 << 10,
  RESERVED_HOLDERS = 12, // Of the room in the findings, for those that count.
  HISTORY_POINTS = 24,
  LEAST_EVICTIONS = 6, // Fewer may be chance, in a leak that loses an entry now and then.
};

void search_draw(Search *search, const History *history, const double *sizes, Evidence evidence) {
  curve_draw(search->curve, search->inquiry->start, history, sizes, evidence);
}

// Of the line that has made most of them since a moment.
static double evicting_at(Evidence evidence, double since_at) {
  const Sample *typical = evidence_typical(evidence, (uint64_t)since_at);
  const Activity *site = typical ? typical->activity : NULL;
  return site && site->evictions >= LEAST_EVICTIONS ? (double)site->evicting_at : 0;
}

Verdict search_judge(Search *search, const History *history, const double *sizes, Case it, bool on_stack) {
  search_draw(search, history, sizes, it.evidence);
  const Curve *curve = it.curve = search->curve;
  it.startup_end_at = search->startup_end_at;
  it.least_span = verdict_least_span(curve, on_stack);
  it.hides_drops = search->inquiry->basis == BASIS_SAMPLES;
  if (it.hides_drops) // Then only all-along growth counts.
    it.least_span = curve_run(curve) * 3 / 4;
  else if (history != search->history)
    it.startup_end_at = fmax(it.startup_end_at, curve_startup_end(curve));
  it.evicting_at = evicting_at(it.evidence, it.startup_end_at);
  return verdict_reach(&it);
}

static void describe_history(Search *search, Holder *holder, bool counted) {
  const Curve *curve = search->curve;
  double start_nanos = curve->points[0].nanos, run_nanos = curve->points[curve->count - 1].nanos - start_nanos;
  if (run_nanos <= 0 || curve_now(curve) <= 0)
    return;
  Growth *history = SCRATCH_NEW(&search->findings->scratch, Growth, HISTORY_POINTS + 1);
  for (int i = 0; i <= HISTORY_POINTS; i++) {
    double nanos = start_nanos + run_nanos * i / HISTORY_POINTS;
    double share = curve_size_at_nanos(curve, nanos) / curve_now(curve);
    history[i] = (Growth){(int64_t)nanos, (uint64_t)round(share * (double)holder->retained_bytes),
                          counted ? (uint64_t)round(share * (double)holder->count) : 0};
  }
  holder->history.items = history;
  holder->history.count = HISTORY_POINTS + 1;
}

void search_describe(Search *search, Holder *holder, Verdict verdict, Evidence evidence, bool counted) {
  holder->verdict = verdict.kind;
  holder->reason = verdict.reason;
  holder->minor = verdict.minor;
  holder->samples = evidence.count;
  *(counted ? &holder->gained_count : &holder->gained_bytes) = (uint64_t)fmax(0, round(verdict.gained));
  // What a holder has gained says more than what it started with.
  const Sample *typical = evidence_typical(evidence, verdict.kind == VERDICT_STEADY ? 0 : (uint64_t)verdict.since_at);
  holder->site = typical ? typical->stack : NULL;
  if (search->inquiry->basis == BASIS_RUN)
    describe_history(search, holder, counted);
}

Holder *search_add(Search *search, const Holder *holder) {
  Findings *findings = search->findings;
  if (findings->count >=
      FINDINGS_MAX_HOLDERS - (holder_counts(holder) || holder->kind == HOLDER_LOADERS ? 0 : RESERVED_HOLDERS)) {
    findings->search.unlisted += holder_counts(holder);
    return NULL;
  }
  findings->holders[findings->count] = *holder;
  return &findings->holders[findings->count++];
}

void search_absorb(Holder *holder, Holder *part) {
  if (holder_counts(part) && (!holder_counts(holder) || part->verdict < holder->verdict)) {
    holder->verdict = part->verdict;
    holder->reason = part->reason;
    holder->minor = false;
  }
  holder->gained_bytes += part->gained_bytes;
  part->reason = NULL;
}

static void place_sample(WalkObserver *observer, Sighting *it) {
  Inquiry *inquiry = ((Search *)observer)->inquiry;
  if (it->object->sample && !it->is_soft)
    inquiry->samples[it->object->sample - 1].place = it->place;
  if (inquiry->see)
    inquiry->see(inquiry, it);
}

static bool count(Search *search) {
  Inquiry *inquiry = search->inquiry;
  search->observer.see = place_sample;
  if (!walk_open(&search->walk, inquiry->graph, inquiry->kinds) ||
      !walk_count(&search->walk, inquiry->samples ? &search->observer : NULL))
    return false;
  Checkpoint *checkpoint = history_add(search->history, inquiry->now);
  uint64_t threads = 0;
  for (uint32_t i = 0; i < search->walk.roots.count; i++)
    threads += search->walk.roots.items[i].kind == HEAP_ROOT_THREAD;
  checkpoint_add_places(checkpoint, &search->walk.places, search->walk.classes, threads);
  loaders_count(&search->walk, checkpoint);
  if (inquiry->counted)
    inquiry->counted(inquiry, search);
  return true;
}

Surveyed search_checkpoint(Inquiry *inquiry) {
  Search search = {.inquiry = inquiry, .history = inquiry->history};
  Surveyed surveyed = {0};
  if (count(&search)) {
    const Contents *all = &search.walk.places.top->total;
    surveyed = (Surveyed){search.walk.live.bytes + all->soft.bytes, all->held.objects + all->soft.objects,
                          search.walk.places.count};
  }
  walk_close(&search.walk);
  return surveyed;
}

// Leaves the samples that are alive, in order, and finds out how long start-up was.
static void prepare(Search *search) {
  Inquiry *inquiry = search->inquiry;
  Evidence *all = &inquiry->evidence;
  size_t alive = 0;
  for (size_t i = 0; i < all->count; i++)
    if (all->items[i]->place && all->items[i]->place->own.leaving_bytes <= all->items[i]->place->own.held.bytes / 2)
      all->items[alive++] = all->items[i];
  search->findings->search.samples = all->count = alive;
  evidence_sort(*all);
  search->bounds = verdict_bounds(HOLDER_HEAP, search->walk.live.bytes);
  search->curve = SCRATCH_NEW(&search->walk.scratch, Curve, 1);
  if (inquiry->basis == BASIS_SAMPLES) {
    search->bounds = (Bounds){PILES_LEAST_SAMPLES * PILES_LEAST_BYTES / 2.0, PILES_LEAST_SAMPLES * PILES_LEAST_BYTES};
    search->startup_end_at = (double)inquiry->start.at + (double)(inquiry->now.at - inquiry->start.at) / 3;
  } else if (inquiry->basis == BASIS_RUN) {
    double sizes[HISTORY_MAX];
    history_sizes(search->history, HISTORY_WHOLE_HEAP, sizes);
    search_draw(search, search->history, sizes, *all);
    search->startup_end_at = curve_startup_end(search->curve);
  }
}

// A dump has the objects of threads but not their stacks, which are far larger.
static uint64_t rank_of(const Holder *holder, Basis basis) {
  return holder->retained_bytes +
         (basis == BASIS_MOMENT && holder->kind == HOLDER_THREADS ? holder->count * THREAD_BYTES : 0);
}

static int compare_holders(const void *left, const void *right, void *state) {
  Basis basis = ((const Inquiry *)state)->basis;
  const Holder *a = left, *b = right;
  if (search_is_retracted(a) != search_is_retracted(b))
    return search_is_retracted(a) ? 1 : -1;
  if (rank_of(a, basis) != rank_of(b, basis))
    return rank_of(a, basis) > rank_of(b, basis) ? -1 : 1;
  return (a->count < b->count) - (a->count > b->count);
}

static bool find(Search *search) {
  Inquiry *inquiry = search->inquiry;
  Findings *findings = search->findings;
  findings->search.live_bytes = search->walk.live.bytes;
  findings->search.live_objects = search->walk.live.objects;
  findings->search.soft_bytes = search->walk.places.top->total.soft.bytes;
  prepare(search);
  piles_find(search);
  if (inquiry->why)
    instances_explain(search, inquiry->why);
  if (!holders_measure(search))
    return false;
  piles_judge_the_rest(search);
  if (inquiry->measured)
    inquiry->measured(inquiry, search);
  outline_draw(search);
  if (!loaders_measure(search))
    return false;
  qsort_r(findings->holders, findings->count, sizeof *findings->holders, compare_holders, inquiry);
  while (findings->count > 0 && search_is_retracted(&findings->holders[findings->count - 1]))
    findings->count--;
  for (size_t i = 0; i < findings->count; i++)
    chains_name_threads(search, &findings->holders[i]);
  return true;
}

void search_run(Inquiry *inquiry, Findings *findings) {
  if (!scratch_open(&findings->scratch, FINDINGS_SCRATCH_BYTES)) {
    findings->search.problem = SEARCH_NO_MEMORY;
    return;
  }
  Search search = {.inquiry = inquiry, .history = inquiry->history, .findings = findings};
  if (!count(&search) || !find(&search)) {
    bool is_full = search.walk.places.count == PLACES_MAX;
    findings->search.problem = is_full ? "the chains in the heap are too many and too varied" : SEARCH_NO_MEMORY;
    findings->count = 0;
  }
  free(search.piles.items);
  walk_close(&search.walk);
}
