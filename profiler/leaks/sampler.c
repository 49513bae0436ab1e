// The collector calls `sampled` about once in an interval of allocated bytes. Each sample carries the number of bytes
// it stands for, which makes samples taken at different intervals comparable.
//
// Nearly all the cost is in describing stacks not seen before, so a program with ever new ones is sampled more thinly.
//
// Dead samples leave the set at the next collection. If it fills all the same, the interval doubles and the set is
// thinned to what that interval would have taken. So a run of a moment and a run of days both leave evidence.
//
// The survivors do not tell what a holder has dropped, so now and then a survey makes a checkpoint of what is alive.
// Checkpoints lie ever farther apart, and so their cost is a shrinking share of a long run. If the heap is already in
// use when sampling starts, the first begins with a census, or objects that only replace older ones would look new.
#include "profiler/leaks/sampler.h"

#include "profiler/leaks/survey.h"
#include "profiler/recorder.h"
#include "profiler/text.h"

#include <pthread.h>
#include <stdlib.h>

enum {
  USUAL_INTERVAL_BYTES = 12 << 10,
  BYTES_PER_FRAME = 4 << 10, // Times the square of the spacing.
  CREDIT_BYTES = 32 << 20,   // May be spent on frames before the program has allocated anything.
  MAX_DEBT_BYTES = 4 << 20,  // More is forgiven, so that a costly start-up does not thin what follows.
  INTERVALS_IN_DEBT = 16,
  SITE_COUNT = 4096,
  POOL_SLACK_BYTES = 4 << 20,
  CENSUS_SAMPLES = SAMPLER_CAPACITY / 4,
  SMALLEST_CENSUS_BYTES = 1 << 20,
  FIRST_CHECKPOINT_BYTES = 1 << 20,
  CHECKPOINT_SHARE = 4, // From one to the next is this part of the run so far, or of the live heap, times the spacing.
  LARGEST_SPARSE_SURVEY_BYTES = 256 << 20, // Nobody who only asked for a recording expects a longer pause.
  SPARSE_REST = 200, // Nor a slower run: after a checkpoint, none comes for so many times its length.
};

// What all samples of one type from one stack of one thread have in common.
typedef struct {
  const RecordedStackTrace *stack;
  const RecordedThread *thread;
  uint64_t *site_born_at;
  bool in_user_code;
} Origin;

typedef struct {
  GcHooks hooks;
  SamplerSpacing spacing;
  StackFingerprint *fingerprint;
  Samples samples;
  uint64_t described_bytes; // How much allocation it takes to pay for the frames described so far.
  uint64_t checkpoint_due_at;
  int64_t rest_until_nanos;
  bool census_due, user_code_seen;
  uint64_t heap_used_bytes;
  unsigned short random[3];

  JfrPool pool;  // Holds the origins and all they point to.
  Table origins; // By fingerprint.
  size_t pool_limit_bytes;

  uint64_t sites_born_at[SITE_COUNT]; // By a hash of line and type. 0 until it is sampled.
  Sample items[SAMPLER_CAPACITY];
} Sampler;

// Guards the sampler among allocating threads. None of them reaches a safepoint while it holds the lock.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Sampler *sampler;
static Scratch memory; // Holds the sampler, so that a short run pays only for the pages that it fills.

static bool is_in_user_code(const RecordedStackFrame *frame) {
  return frame && frame->method && frame->method->type && !text_is_library_class(frame->method->type);
}

static const RecordedStackTrace *keep_stack(void) {
  StackDescription room;
  const RecordedStackTrace *whole = recorder_describe_stack(&room);
  const RecordedStackFrame *site = text_site_frame(whole);
  if (!site)
    return NULL;
  RecordedStackTrace kept = *whole;
  size_t count = site - whole->frames.items + 1 + SAMPLER_CALLERS;
  if (is_in_user_code(site) && !site->method->type->dependency && count < whole->frames.count)
    kept = (RecordedStackTrace){.truncated = true, .frames = {whole->frames.items, count}};
  sampler->described_bytes += whole->frames.count * BYTES_PER_FRAME * sampler->spacing * sampler->spacing;
  return EVENTS_KEEP(&sampler->pool, StackTrace, &kept);
}

static const Origin *describe_origin(GcTypeId type) {
  ThreadDescription thread;
  ClassDescription class;
  Origin *origin = bump_allocate(&sampler->pool.arena, sizeof *origin);
  origin->stack = keep_stack();
  origin->thread = EVENTS_KEEP(&sampler->pool, Thread, recorder_describe_thread(&thread));
  uint64_t hash = text_hash(text_site_hash(origin->stack), recorder_describe_type(type, &class)->name);
  origin->site_born_at = &sampler->sites_born_at[(hash ^ hash >> 32) % SITE_COUNT];
  origin->in_user_code = is_in_user_code(text_site_frame(origin->stack));
  return origin;
}

static const Origin *origin_of(GcMutator *mutator, GcTypeId type) {
  if (!sampler->fingerprint)
    return describe_origin(type);
  uint64_t key = sampler->fingerprint(mutator) + (mutator->id << 20 | type) * 0x9e3779b97f4a7c15;
  const Origin *origin = table_get(&sampler->origins, key);
  if (!origin) {
    origin = describe_origin(type);
    table_put(&sampler->origins, key, (Origin *)origin);
  }
  return origin;
}

// Frees the stacks that no sample has.
static void shrink_pool(void) {
  JfrPool pool = {0};
  for (size_t i = 0; i < sampler->samples.count; i++) {
    Sample *sample = &sampler->items[i];
    sample->stack = EVENTS_KEEP(&pool, StackTrace, sample->stack);
    sample->thread = EVENTS_KEEP(&pool, Thread, sample->thread);
  }
  table_clear(&sampler->origins);
  jfr_pool_clear(&sampler->pool);
  sampler->pool = pool;
  sampler->pool_limit_bytes = 2 * pool.arena.size_bytes + POOL_SLACK_BYTES;
}

// Drops the dead, and keeps a sample lighter than `weight_bytes` only by chance, raising it to that weight.
static void thin(uint64_t weight_bytes) {
  size_t kept = 0;
  for (size_t i = 0; i < sampler->samples.count; i++) {
    Sample *sample = &sampler->items[i];
    if (sample->object == GC_NULL)
      continue;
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
  if (sampler->pool.arena.size_bytes > sampler->pool_limit_bytes)
    shrink_pool();
}

static void schedule_checkpoint(uint64_t live_bytes) {
  const Samples *samples = &sampler->samples;
  uint64_t run_bytes = samples->end.at - samples->start.at;
  uint64_t wait_bytes = (run_bytes > live_bytes ? run_bytes : live_bytes) / CHECKPOINT_SHARE;
  sampler->checkpoint_due_at =
      samples->end.at + (wait_bytes > FIRST_CHECKPOINT_BYTES ? wait_bytes : FIRST_CHECKPOINT_BYTES) * sampler->spacing;
  if (sampler->spacing == SAMPLER_SPARSE && live_bytes > LARGEST_SPARSE_SURVEY_BYTES)
    sampler->checkpoint_due_at = UINT64_MAX;
}

static void inspect(GcHooks *hooks) {
  (void)hooks;
  Samples *samples = &sampler->samples;
  if (sampler->census_due)
    survey_take_census(samples, CENSUS_SAMPLES);
  else if (samples->end.at < sampler->checkpoint_due_at)
    return; // Another thread asked too.
  sampler->census_due = false;
  samples->end.nanos = recorder_now_nanos();
  schedule_checkpoint(survey_take_checkpoint(samples));
  if (sampler->spacing == SAMPLER_SPARSE)
    sampler->rest_until_nanos = samples->end.nanos + SPARSE_REST * (recorder_now_nanos() - samples->end.nanos);
}

static void sampled(GcHooks *hooks, GcMutator *mutator, GcRef object, uint64_t allocated_bytes) {
  pthread_mutex_lock(&lock);
  Samples *samples = &sampler->samples;
  uint64_t size_bytes = gc_object_size_bytes(object);
  uint64_t weight_bytes = size_bytes > hooks->sample_interval_bytes ? size_bytes : hooks->sample_interval_bytes;
  uint64_t now_at = samples->end.at += allocated_bytes;
  int64_t now_nanos = recorder_now_nanos();
  make_room();

  const Origin *origin = origin_of(mutator, gc_type_id(object));
  if (origin->in_user_code && !sampler->user_code_seen) {
    sampler->user_code_seen = true;
    samples->start = (Moment){now_at - allocated_bytes, now_nanos};
    schedule_checkpoint(sampler->heap_used_bytes);
  }
  if (now_at >= sampler->checkpoint_due_at && now_nanos >= sampler->rest_until_nanos)
    gc_request_inspection();
  if (*origin->site_born_at == 0)
    *origin->site_born_at = now_at;
  sampler->items[samples->count++] = (Sample){
      .object = object,
      .size_bytes = size_bytes,
      .weight_bytes = weight_bytes,
      .born = {now_at, now_nanos},
      .site_born_at = *origin->site_born_at,
      .heap_used_bytes = sampler->heap_used_bytes,
      .stack = origin->stack,
      .thread = origin->thread,
  };
  if (sampler->described_bytes > now_at + CREDIT_BYTES + MAX_DEBT_BYTES)
    sampler->described_bytes = now_at + CREDIT_BYTES + MAX_DEBT_BYTES;
  bool in_debt = sampler->described_bytes > now_at + CREDIT_BYTES;
  hooks->sample_interval_bytes = samples->interval_bytes * (in_debt ? INTERVALS_IN_DEBT : 1);
  pthread_mutex_unlock(&lock);
}

static void visit_weak_roots(GcHooks *hooks, GcRootVisitor *visitor) {
  (void)hooks;
  static const GcRoot root = {.kind = GC_ROOT_GLOBAL, .name = "allocation samples"};
  for (size_t i = 0; i < sampler->samples.count; i++)
    if (!visitor->young_only || gc_is_young(sampler->items[i].object))
      visitor->visit(visitor, &sampler->items[i].object, &root);
}

static void types_died(GcHooks *hooks, const GcTypeId *ids, size_t count) {
  (void)hooks, (void)ids;
  if (count > 0)
    table_clear(&sampler->origins); // Their ids and addresses will be used again.
}

static void after_collection(GcHooks *hooks, const GcCollection *collection) {
  (void)hooks;
  Samples *samples = &sampler->samples;
  if (samples->interval_bytes > USUAL_INTERVAL_BYTES * sampler->spacing && samples->count < SAMPLER_CAPACITY / 4)
    samples->interval_bytes /= 2;
  sampler->heap_used_bytes = collection->after.used_bytes;
  thin(0);
}

void sampler_start(SamplerSpacing spacing, StackFingerprint *fingerprint) {
  CHECK(!sampler, "the sampler is running");
  if (!scratch_open(&memory, sizeof *sampler))
    return;
  sampler = SCRATCH_NEW(&memory, Sampler, 1);
  sampler->hooks = (GcHooks){.sampled = sampled,
                             .inspect = inspect,
                             .visit_weak_roots = visit_weak_roots,
                             .types_died = types_died,
                             .after_collection = after_collection};
  sampler->spacing = spacing;
  sampler->fingerprint = fingerprint;
  sampler->samples = (Samples){.items = sampler->items, .start.nanos = recorder_now_nanos()};
  sampler->pool_limit_bytes = POOL_SLACK_BYTES;
  sampler->hooks.sample_interval_bytes = sampler->samples.interval_bytes = USUAL_INTERVAL_BYTES * spacing;
  schedule_checkpoint(0);
  bool in_use = sampler->census_due = gc_usage().used_bytes >= SMALLEST_CENSUS_BYTES;
  gc_add_hooks(&sampler->hooks);
  if (in_use)
    gc_request_inspection();
}

void sampler_stop(void) {
  if (!sampler)
    return;
  gc_remove_hooks(&sampler->hooks);
  for (size_t i = 0; i < sampler->samples.checkpoint_count; i++)
    table_clear(&sampler->samples.checkpoints[i].bytes_by_custody);
  table_clear(&sampler->origins);
  jfr_pool_clear(&sampler->pool);
  scratch_close(&memory);
  sampler = NULL;
}

bool sampler_is_running(void) { return sampler != NULL; }

Samples sampler_samples(void) {
  sampler->samples.end.nanos = recorder_now_nanos();
  return sampler->samples;
}
