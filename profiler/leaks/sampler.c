// The collector calls `sampled` about once in an interval of allocated bytes. Each sample carries the number of bytes
// it stands for, which makes samples taken at different intervals comparable. A program with ever new stacks is sampled
// more thinly.
//
// Dead samples leave the set at the next collection. If it fills all the same, the interval doubles and the set is
// thinned to what that interval would have taken. So a run of a moment and a run of days both leave evidence.
//
// The survivors do not tell what a holder has dropped, so now and then a checkpoint measures what is alive. Checkpoints
// lie ever farther apart, and so their cost is a shrinking share of a long run. They come sooner where they are cheap,
// when the heap fills, which is when a holder that starts late shows whether it is bounded, and while it swings, since
// only its troughs and peaks tell a rise from the phase of a swing. While next to nothing survives they would all read
// alike, so then there are only the cheap ones.
#include "profiler/leaks/sampler.h"

#include "gc/base/lock.h"
#include "gc/memory.h"
#include "profiler/leaks/finder.h"
#include "profiler/leaks/ledger.h"
#include "profiler/leaks/live_graph.h"
#include "profiler/recorder.h"

#include <math.h>

enum {
  USUAL_INTERVAL_BYTES = 12 << 10,
  BYTES_PER_FRAME = 4 << 10, // Times the square of the spacing.
  CREDIT_BYTES = 32 << 20,   // May be spent on frames before the program has allocated anything.
  MAX_DEBT_BYTES = 4 << 20,  // More is forgiven, so that a costly start-up does not thin what follows.
  INTERVALS_IN_DEBT = 16,
  LEAST_WAIT_BYTES = 1 << 20,
  LEAST_NEWS_BYTES = 80 << 10,
  BYTES_PER_OBJECT = 80,        // Of allocation, for each that a checkpoint visits,
  BYTES_PER_PLACE = 1024,       // and for each place that it makes,
  BYTES_PER_LATER_PLACE = 4096, // or each beyond
  USUAL_PLACES = 2500,          // those of the JDK and a small program, which stay in the processor's cache.
  LONG_RUN_BYTES = 256 << 20,   // From here on the usual interval is twice as long.
  WATCHFUL_WAIT_SHARE = 5,  // The next one waits for this part of the time since the heap was flat, times the spacing,
  RELAXED_WAIT_SHARE = 3,   // or for this part of the run while the heap keeps what it gets at an even rate,
  SHORTEST_WAIT_SHARE = 32, // or this
  SWING_COSTS = 2,          // if the heap swings and has paid for so many, or
  DENSE_REST = 60,          // if so many times the last one's length has passed since.
  SPARSE_REST = 200,        // Nobody who only asked for a recording expects a slower run,
  LARGEST_SPARSE_SURVEY_BYTES = 256 << 20, // or a longer pause.
  SWING_SHARE = 10,                        // The heap swings from when it has lost this part of its peak,
  SWING_RUNS = 3,                          // until the run is so many times as long.
};

// How the live heap went between the last two checkpoints.
typedef enum { TREND_UNFORESEEN, TREND_EVEN, TREND_FLAT } Trend;

typedef struct {
  GcHooks hooks;
  SamplerSpacing spacing;
  Samples samples;
  Origins origins;
  uint64_t described_bytes; // How much allocation it takes to pay for the frames described so far.
  bool user_code_seen;
  uint64_t collected_at, heap_used_bytes; // Of the last collection.
  unsigned short random[3];

  History history;
  Kinds kinds;
  uint64_t checkpoint_at, live_bytes; // Of the last checkpoint.
  uint64_t cost_bytes;                // How much allocation pays for another like it.
  uint64_t promoted_bytes;            // By how much the heap has filled since.
  uint64_t survived_bytes;            // What is newer than it and has outlived a collection,
  uint64_t buffer_bytes;              // what went into direct buffers since,
  uint64_t uncollected_bytes;         // and what no collection has looked at yet.
  Trend trend;
  uint64_t flat_at; // Until when the heap was last seen to stay as it was.
  double gain_per_byte;
  uint64_t peak_bytes; // Since the heap last fell.
  uint64_t swings_until_at;
  int64_t rest_until_nanos;
  bool checkpoint_due, was_false_alarm;

  Sample items[SAMPLER_CAPACITY];
} Sampler;

// Guards the sampler among running threads. None of them reaches a safepoint while it holds the lock.
static Lock lock = LOCK_OF_RANK(LEAK_SAMPLES);
static Sampler *sampler;
static _Atomic uint64_t clock_at;
static Scratch memory; // Holds the sampler, so that a short run pays only for the pages that it fills.

static void note_death(Sample *sample) {
  if (sample->is_elder)
    sample->activity->evictions++;
  sample->is_elder = false;
}

// Drops the dead, and keeps a sample lighter than `weight_bytes` only by chance, raising it to that weight.
static void thin(uint64_t weight_bytes) {
  size_t kept = 0;
  for (size_t i = 0; i < sampler->samples.count; i++) {
    Sample *sample = &sampler->items[i];
    if (sample->object == GC_NULL) {
      note_death(sample);
      continue;
    }
    if (sample->weight_bytes < weight_bytes) {
      if (erand48(sampler->random) * (double)weight_bytes >= (double)sample->weight_bytes)
        continue;
      sample->weight_bytes = weight_bytes;
    }
    sampler->items[kept++] = *sample;
  }
  sampler->samples.count = kept;
}

static void make_room(void) {
  Samples *samples = &sampler->samples;
  while (samples->count == SAMPLER_CAPACITY) {
    samples->interval_bytes *= 2;
    thin(samples->interval_bytes);
  }
  if (!origins_should_shrink(&sampler->origins))
    return;
  Origins shrunk = {0};
  for (size_t i = 0; i < samples->count; i++)
    origins_move(&shrunk, &sampler->items[i]);
  origins_replace(&sampler->origins, &shrunk);
}

// What is promoted just before it dies looks like news, so a flat heap that had some needs more.
static bool has_news(void) {
  return sampler->survived_bytes + sampler->buffer_bytes >=
         (sampler->was_false_alarm ? LEAST_WAIT_BYTES / 2 : LEAST_NEWS_BYTES);
}

static bool is_checkpoint_due(void) {
  const Samples *samples = &sampler->samples;
  uint64_t run_bytes = samples->end.at - samples->start.at,
           waited = (samples->end.at - sampler->checkpoint_at) / sampler->spacing;
  uint64_t live_bytes = sampler->live_bytes > LEAST_WAIT_BYTES ? sampler->live_bytes : LEAST_WAIT_BYTES;
  bool is_rested = samples->end.nanos >= sampler->rest_until_nanos;
  bool is_idle = sampler->trend == TREND_FLAT && !has_news() && 2 * sampler->uncollected_bytes < run_bytes;
  uint64_t flat_at = sampler->flat_at > samples->start.at ? sampler->flat_at : samples->start.at;
  bool has_waited = sampler->trend == TREND_UNFORESEEN ? waited * WATCHFUL_WAIT_SHARE >= samples->end.at - flat_at
                                                       : waited * RELAXED_WAIT_SHARE >= run_bytes;
  bool seeks_trough = samples->end.at < sampler->swings_until_at && waited >= SWING_COSTS * sampler->cost_bytes &&
                      waited * SHORTEST_WAIT_SHARE >= run_bytes;
  bool is_needed = sampler->promoted_bytes >= live_bytes ||
                   (!is_idle && waited >= LEAST_WAIT_BYTES && waited >= sampler->cost_bytes &&
                    (has_waited || seeks_trough || !sampler->history.count));
  if (sampler->spacing == SAMPLER_SPARSE)
    return is_needed && is_rested && sampler->live_bytes <= LARGEST_SPARSE_SURVEY_BYTES;
  return is_needed || (is_rested && waited >= LEAST_WAIT_BYTES && waited * SHORTEST_WAIT_SHARE >= run_bytes);
}

static void follow_trend(uint64_t live_bytes) {
  double stretch = (double)(sampler->samples.end.at - sampler->checkpoint_at) + 1;
  double gain = (double)live_bytes - (double)sampler->live_bytes, surprise = gain - sampler->gain_per_byte * stretch;
  sampler->trend = fabs(gain) < LEAST_NEWS_BYTES                                                 ? TREND_FLAT
                   : gain > (double)sampler->promoted_bytes * 3 / 4 && fabs(surprise) < gain / 8 ? TREND_EVEN
                                                                                                 : TREND_UNFORESEEN;
  sampler->was_false_alarm = sampler->trend == TREND_FLAT && (sampler->was_false_alarm || has_news());
  sampler->gain_per_byte = gain / stretch;
}

static void follow_swings(uint64_t live_bytes) {
  if (live_bytes + gc_max(LEAST_WAIT_BYTES, sampler->peak_bytes / SWING_SHARE) <= sampler->peak_bytes) {
    sampler->swings_until_at = SWING_RUNS * sampler->samples.end.at;
    sampler->peak_bytes = 0;
  }
  sampler->peak_bytes = gc_max(sampler->peak_bytes, live_bytes);
}

static Moment advance(uint64_t bytes, bool in_user_code) {
  Samples *samples = &sampler->samples;
  Moment before = {samples->end.at, recorder_now_nanos()};
  samples->end = (Moment){before.at + bytes, before.nanos};
  atomic_store_explicit(&clock_at, samples->end.at, memory_order_relaxed);
  if (in_user_code && !sampler->user_code_seen) {
    sampler->user_code_seen = true;
    samples->start = before;
  }
  if (!sampler->checkpoint_due && (sampler->checkpoint_due = is_checkpoint_due()))
    gc_request_inspection();
  return samples->end;
}

uint64_t sampler_clock(void) { return atomic_load_explicit(&clock_at, memory_order_relaxed); }

Moment sampler_advance(uint64_t bytes, bool in_user_code, bool is_buffer) {
  lock_take(&lock);
  if (sampler && is_buffer)
    sampler->buffer_bytes += bytes;
  Moment now = sampler ? advance(bytes, in_user_code) : (Moment){0};
  lock_release(&lock);
  return now;
}

static void inspect(GcHooks *) {
  if (!sampler || !sampler->checkpoint_due) // Another thread asked too.
    return;
  int64_t start_nanos = recorder_now_nanos();
  Surveyed surveyed = leak_finder_checkpoint();
  lock_take(&lock);
  int64_t end_nanos = recorder_now_nanos(), rest = sampler->spacing == SAMPLER_SPARSE ? SPARSE_REST : DENSE_REST;
  sampler->rest_until_nanos = end_nanos + rest * (end_nanos - start_nanos);
  follow_trend(surveyed.bytes);
  follow_swings(surveyed.bytes);
  sampler->checkpoint_at = sampler->samples.end.at;
  sampler->live_bytes = surveyed.bytes;
  sampler->cost_bytes = surveyed.objects * BYTES_PER_OBJECT + gc_min(surveyed.places, USUAL_PLACES) * BYTES_PER_PLACE +
                        gc_less(surveyed.places, USUAL_PLACES) * BYTES_PER_LATER_PLACE;
  sampler->promoted_bytes = sampler->survived_bytes = sampler->buffer_bytes = sampler->uncollected_bytes = 0;
  sampler->checkpoint_due = false;
  lock_release(&lock);
}

void sampler_note_walk(const Walk *walk, uint64_t at) {
  for (Sample *sample = sampler->items; sample < sampler->items + sampler->samples.count; sample++) {
    Activity *site = sample->activity;
    if (!site)
      continue;
    if (walk_colour_of(walk, sample->object) != COLOUR_UNSEEN)
      sample->is_elder = 2 * sample->born.at < site->first_at + at;
    else
      note_death(sample);
    if (site->evictions > 0 && site->evicting_at == 0)
      site->evicting_at = at;
  }
}

void sampler_catch_up(GcMutator *self) {
  lock_take(&lock);
  bool is_due = sampler && sampler->checkpoint_due;
  lock_release(&lock);
  if (!is_due)
    return;
  gc_stop_world(self);
  inspect(NULL);
  gc_resume_world();
}

static void sampled(GcHooks *hooks, GcMutator *mutator, GcRef object, uint64_t allocated_bytes) {
  lock_take(&lock);
  Samples *samples = &sampler->samples;
  uint64_t size_bytes = gc_object_size_bytes(object);
  uint64_t weight_bytes = size_bytes > hooks->sample_interval_bytes ? size_bytes : hooks->sample_interval_bytes;
  make_room();

  sampler->origins.frames_described = 0;
  const Origin *origin = origins_here(&sampler->origins, mutator, gc_type_id(object));
  sampler->uncollected_bytes += allocated_bytes;
  Moment now = advance(allocated_bytes, origin->in_user_code);
  if (origin->activity) {
    if (origin->activity->bytes == 0)
      origin->activity->first_at = now.at;
    origin->activity->bytes += weight_bytes;
    origin->activity->last_at = now.at;
  }
  sampler->items[samples->count++] = (Sample){
      .object = object,
      .size_bytes = size_bytes,
      .weight_bytes = weight_bytes,
      .born = now,
      .heap_used_bytes = sampler->heap_used_bytes,
      .stack = origin->stack,
      .thread = origin->thread,
      .activity = origin->activity,
  };
  sampler->described_bytes += sampler->origins.frames_described * BYTES_PER_FRAME * sampler->spacing * sampler->spacing;
  if (sampler->described_bytes > now.at + CREDIT_BYTES + MAX_DEBT_BYTES)
    sampler->described_bytes = now.at + CREDIT_BYTES + MAX_DEBT_BYTES;
  bool in_debt = sampler->described_bytes > now.at + CREDIT_BYTES;
  hooks->sample_interval_bytes = samples->interval_bytes * (in_debt ? INTERVALS_IN_DEBT : 1);
  lock_release(&lock);
}

static void visit_weak_roots(GcHooks *, GcRootVisitor *visitor) {
  static const GcRoot root = {.kind = GC_ROOT_GLOBAL, .name = "allocation samples"};
  for (size_t i = 0; i < sampler->samples.count; i++)
    if (!visitor->young_only || gc_is_young(sampler->items[i].object))
      visitor->visit(visitor, &sampler->items[i].object, &root);
}

void sampler_forget_code(void) {
  if (sampler)
    origins_forget_code(&sampler->origins);
  ledger_forget_code();
}

static void types_died(GcHooks *, const GcTypeId *ids, size_t count) {
  if (count > 0)
    sampler_forget_code();
  for (size_t i = 0; i < count; i++) {
    kinds_forget_type(&sampler->kinds, live_graph_instances(ids[i]));
    kinds_forget_type(&sampler->kinds, live_graph_class(ids[i]));
  }
}

static uint64_t usual_interval_bytes(void) {
  bool is_long = sampler->spacing == SAMPLER_DENSE && sampler->samples.end.at > LONG_RUN_BYTES;
  return (uint64_t)USUAL_INTERVAL_BYTES * sampler->spacing * (is_long ? 2 : 1);
}

static void note_survivors(void) {
  for (size_t i = sampler->samples.count; i-- > 0 && sampler->items[i].born.at > sampler->collected_at;) {
    Sample *sample = &sampler->items[i];
    sample->has_survived = true;
    if (sample->activity)
      sample->activity->survived_bytes += sample->weight_bytes;
  }
}

static void after_collection(GcHooks *, const GcCollection *collection) {
  lock_take(&lock);
  Samples *samples = &sampler->samples;
  if (samples->count < SAMPLER_CAPACITY / 4)
    samples->interval_bytes /= 2;
  samples->interval_bytes = gc_max(samples->interval_bytes, usual_interval_bytes());
  if (collection->after.used_bytes > sampler->heap_used_bytes && sampler->heap_used_bytes > 0)
    sampler->promoted_bytes += collection->after.used_bytes - sampler->heap_used_bytes;
  sampler->heap_used_bytes = collection->after.used_bytes;
  thin(0);
  if (!collection->wholesale)
    note_survivors();
  sampler->collected_at = samples->end.at;
  if (sampler->trend == TREND_FLAT && !has_news())
    sampler->flat_at = samples->end.at - sampler->uncollected_bytes;
  sampler->survived_bytes = sampler->uncollected_bytes = 0;
  for (size_t i = samples->count; i-- > 0 && sampler->items[i].born.at > sampler->checkpoint_at && !has_news();)
    sampler->survived_bytes += sampler->items[i].weight_bytes;
  lock_release(&lock);
}

void sampler_start(SamplerSpacing spacing, const StackReader *reader) {
  CHECK(!sampler, "the sampler is running");
  if (!scratch_open(&memory, sizeof *sampler))
    return;
  lock_take(&lock);
  sampler = SCRATCH_NEW(&memory, Sampler, 1);
  sampler->hooks = (GcHooks){.sampled = sampled,
                             .inspect = inspect,
                             .visit_weak_roots = visit_weak_roots,
                             .types_died = types_died,
                             .after_collection = after_collection};
  sampler->spacing = spacing;
  sampler->origins.reader = reader;
  sampler->samples = (Samples){.items = sampler->items, .start.nanos = recorder_now_nanos()};
  sampler->hooks.sample_interval_bytes = sampler->samples.interval_bytes = usual_interval_bytes();
  // What is there already must be measured, or it would seem to have been gained.
  bool in_use = sampler->checkpoint_due = gc_usage().used_bytes >= LEAST_WAIT_BYTES;
  lock_release(&lock);
  gc_add_hooks(&sampler->hooks);
  if (in_use)
    gc_request_inspection();
}

void sampler_stop(void) {
  if (!sampler)
    return;
  gc_remove_hooks(&sampler->hooks);
  lock_take(&lock);
  history_free(&sampler->history);
  kinds_free(&sampler->kinds);
  origins_free(&sampler->origins);
  scratch_close(&memory);
  sampler = NULL;
  lock_release(&lock);
}

bool sampler_is_running(void) { return sampler != NULL; }

Samples sampler_samples(void) {
  lock_take(&lock);
  sampler->samples.end.nanos = recorder_now_nanos();
  Samples samples = sampler->samples;
  lock_release(&lock);
  return samples;
}

History *sampler_history(void) { return &sampler->history; }
Kinds *sampler_kinds(void) { return &sampler->kinds; }
