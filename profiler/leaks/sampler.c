// The collector calls `sampled` about once in an interval of allocated bytes. The interval starts small and doubles as
// the run goes on, so that a run of a moment and a run of days both leave evidence at little cost. Each sample carries
// the number of bytes it stands for, which makes samples from different times comparable.
//
// Nearly all the cost is in describing stacks not seen before, so a program with ever new ones is sampled more thinly.
//
// Dead samples leave the set at the next collection. If it fills all the same, the interval doubles and the set is
// thinned to what that interval would have taken.
//
// A dead sample leaves one trace, in the history of its site: a holder can only have been growing since its site came
// into use, a buffer that grows by replacing itself has no survivor but the last, and a queue that falls behind
// keeps none of its old items.
#include "profiler/leaks/sampler.h"

#include "profiler/leaks/scratch.h"
#include "profiler/recorder.h"
#include "profiler/text.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
  FIRST_INTERVAL_BYTES = 8 << 10,
  USUAL_INTERVAL_BYTES = 64 << 10, // Only a full set raises the interval above this.
  SAMPLES_PER_DOUBLING = 2048,
  BYTES_PER_FRAME = 16 << 10,
  CREDIT_BYTES = 32 << 20,  // May be spent on frames before the program has allocated anything.
  MAX_DEBT_BYTES = 4 << 20, // More is forgiven, so that a costly start-up does not thin what follows.
  INTERVALS_IN_DEBT = 16,
  SITE_COUNT = 4096,
  POOL_SLACK_BYTES = 4 << 20,
};

// Sites whose hashes collide share a history, which errs toward calling nothing a leak.
typedef struct {
  uint64_t born_at; // 0 until it is sampled.
  uint64_t largest_bytes, larger_at, smaller_at;
  uint32_t enlargements;
  uint64_t live_bytes[SAMPLE_CHECKPOINTS];
} Site;

// What all samples of one type from one stack of one thread have in common.
typedef struct {
  const RecordedStackTrace *stack;
  const RecordedThread *thread;
  Site *line;   // Tells when it came into use.
  Site *method; // Tells how its objects grew: any line that adds to a buffer may be the one to enlarge it.
  bool in_user_code;
} Origin;

typedef struct {
  GcHooks hooks;
  SamplerSpacing spacing;
  StackFingerprint *fingerprint;
  Samples samples;
  uint64_t described_bytes; // How much allocation it takes to pay for the frames described so far.
  bool user_code_seen;
  uint64_t heap_used_bytes;
  unsigned short random[3];

  JfrPool pool;     // Holds the origins and all they point to.
  JfrTable origins; // By fingerprint.
  size_t pool_limit_bytes;

  Site sites[SITE_COUNT];
  Sample items[SAMPLER_CAPACITY];
} Sampler;

// Guards the sampler among allocating threads. None of them reaches a safepoint while it holds the lock.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Sampler *sampler;
static Scratch memory; // Holds the sampler, so that a short run pays only for the pages that it fills.

static uint64_t hash_text(uint64_t hash, const char *text) {
  for (; text && *text; text++)
    hash = (hash ^ (uint8_t)*text) * 0x100000001b3;
  return hash;
}

static Site *site_of(uint64_t hash) { return &sampler->sites[(hash ^ hash >> 32) % SITE_COUNT]; }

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
  sampler->described_bytes += whole->frames.count * BYTES_PER_FRAME * sampler->spacing;
  return EVENTS_KEEP(&sampler->pool, StackTrace, &kept);
}

static const Origin *describe_origin(GcTypeId type) {
  ThreadDescription thread;
  ClassDescription class;
  Origin *origin = jfr_arena_allocate(&sampler->pool.arena, sizeof *origin);
  origin->stack = keep_stack();
  origin->thread = EVENTS_KEEP(&sampler->pool, Thread, recorder_describe_thread(&thread));
  const RecordedStackFrame *frame = text_site_frame(origin->stack);
  uint64_t hash = hash_text(0xcbf29ce484222325, recorder_describe_type(type, &class)->name);
  hash = hash_text(hash, frame ? text_method(frame->method).chars : NULL);
  origin->method = site_of(hash);
  origin->line = site_of(hash + (frame ? frame->line : 0));
  origin->in_user_code = is_in_user_code(frame);
  return origin;
}

static const Origin *origin_of(GcMutator *mutator, GcTypeId type) {
  if (!sampler->fingerprint)
    return describe_origin(type);
  uint64_t key = sampler->fingerprint(mutator) + (mutator->id << 20 | type) * 0x9e3779b97f4a7c15;
  const Origin *origin = jfr_table_get(&sampler->origins, key);
  if (!origin) {
    origin = describe_origin(type);
    jfr_table_put(&sampler->origins, key, (Origin *)origin);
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
  jfr_table_clear(&sampler->origins);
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
  if (samples->interval_bytes < USUAL_INTERVAL_BYTES * sampler->spacing &&
      samples->end_at / samples->interval_bytes >= 2 * SAMPLES_PER_DOUBLING / sampler->spacing)
    samples->interval_bytes *= 2;
  while (samples->count == SAMPLER_CAPACITY) {
    samples->interval_bytes *= 2;
    thin(samples->interval_bytes);
  }
  if (sampler->pool.arena.size_bytes > sampler->pool_limit_bytes)
    shrink_pool();
}

static void note_size(Site *site, uint64_t size_bytes, uint64_t now_at) {
  if (size_bytes > site->largest_bytes + site->largest_bytes / 3) {
    site->largest_bytes = size_bytes;
    site->smaller_at = site->larger_at;
    site->larger_at = now_at;
    site->enlargements++;
  }
}

static void sampled(GcHooks *hooks, GcMutator *mutator, GcRef object, uint64_t allocated_bytes) {
  pthread_mutex_lock(&lock);
  Samples *samples = &sampler->samples;
  uint64_t size_bytes = gc_object_size_bytes(object);
  uint64_t weight_bytes = size_bytes > hooks->sample_interval_bytes ? size_bytes : hooks->sample_interval_bytes;
  uint64_t now_at = samples->end_at += allocated_bytes;
  int64_t now_nanos = recorder_now_nanos();
  make_room();

  const Origin *origin = origin_of(mutator, gc_type_id(object));
  if (origin->in_user_code && !sampler->user_code_seen) {
    sampler->user_code_seen = true;
    samples->start_at = now_at - allocated_bytes;
    samples->start_nanos = now_nanos;
  }
  if (origin->line->born_at == 0)
    origin->line->born_at = now_at;
  note_size(origin->method, size_bytes, now_at);
  sampler->items[samples->count++] = (Sample){
      .object = object,
      .enlargements = origin->method->enlargements,
      .size_bytes = size_bytes,
      .weight_bytes = weight_bytes,
      .born_at = now_at,
      .site_born_at = origin->line->born_at,
      .site_smaller_at = origin->method->smaller_at,
      .site_live_bytes = origin->line->live_bytes,
      .born_nanos = now_nanos,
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
    jfr_table_clear(&sampler->origins); // Their ids and addresses will be used again.
}

// Only after a full collection are all the samples known to be alive.
static void take_checkpoint(void) {
  uint64_t *at = sampler->samples.checkpoint_at;
  if (sampler->samples.end_at <= at[0] + at[0] / 4)
    return;
  memmove(at + 1, at, (SAMPLE_CHECKPOINTS - 1) * sizeof *at);
  at[0] = sampler->samples.end_at;
  for (Site *site = sampler->sites; site < sampler->sites + SITE_COUNT; site++) {
    memmove(site->live_bytes + 1, site->live_bytes, (SAMPLE_CHECKPOINTS - 1) * sizeof *site->live_bytes);
    site->live_bytes[0] = 0;
  }
  for (size_t i = 0; i < sampler->samples.count; i++)
    sampler->items[i].site_live_bytes[0] += sampler->items[i].weight_bytes;
}

static void after_collection(GcHooks *hooks, const GcCollection *collection) {
  (void)hooks;
  Samples *samples = &sampler->samples;
  if (samples->interval_bytes > USUAL_INTERVAL_BYTES * sampler->spacing && samples->count < SAMPLER_CAPACITY / 4)
    samples->interval_bytes /= 2;
  sampler->heap_used_bytes = collection->after.used_bytes;
  thin(0);
  if (collection->scope == GC_FULL)
    take_checkpoint();
}

void sampler_start(SamplerSpacing spacing, StackFingerprint *fingerprint) {
  CHECK(!sampler, "the sampler is running");
  if (!scratch_open(&memory, sizeof *sampler))
    return;
  sampler = SCRATCH_NEW(&memory, Sampler, 1);
  sampler->hooks = (GcHooks){.sampled = sampled,
                             .visit_weak_roots = visit_weak_roots,
                             .types_died = types_died,
                             .after_collection = after_collection};
  sampler->spacing = spacing;
  sampler->fingerprint = fingerprint;
  sampler->samples = (Samples){.items = sampler->items, .start_nanos = recorder_now_nanos()};
  sampler->pool_limit_bytes = POOL_SLACK_BYTES;
  sampler->hooks.sample_interval_bytes = sampler->samples.interval_bytes = FIRST_INTERVAL_BYTES * spacing;
  gc_add_hooks(&sampler->hooks);
}

void sampler_stop(void) {
  if (!sampler)
    return;
  gc_remove_hooks(&sampler->hooks);
  jfr_table_clear(&sampler->origins);
  jfr_pool_clear(&sampler->pool);
  scratch_close(&memory);
  sampler = NULL;
}

bool sampler_is_running(void) { return sampler != NULL; }

Samples sampler_samples(void) {
  sampler->samples.end_nanos = recorder_now_nanos();
  return sampler->samples;
}
