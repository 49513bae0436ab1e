// Nearly all the cost of a sample is in describing a stack not seen before, so stacks are known by their fingerprints.
#include "profiler/leaks/origins.h"

#include "profiler/leaks/java_names.h"
#include "profiler/recorder.h"
#include "profiler/text.h"

enum { SLACK_BYTES = 4 << 20 };

static bool is_in_user_code(const RecordedStackFrame *frame) {
  return frame && frame->method && frame->method->type && !text_is_library_class(frame->method->type);
}

static const RecordedStackTrace *keep_stack(Origins *origins, const RecordedStackTrace *whole) {
  const RecordedStackFrame *site = text_site_frame(whole);
  if (!site)
    return NULL;
  RecordedStackTrace kept = *whole;
  size_t count = site - whole->frames.items + 1 + ORIGINS_CALLERS;
  if (is_in_user_code(site) && !site->method->type->dependency && count < whole->frames.count)
    kept = (RecordedStackTrace){.truncated = true, .frames = {whole->frames.items, count}};
  origins->frames_described += whole->frames.count;
  return EVENTS_KEEP(&origins->pool, StackTrace, &kept);
}

static Activity *keep_activity(Origins *origins, const Activity *activity) {
  Activity *kept = table_get(&origins->activities, activity->key);
  if (!kept) {
    *(kept = bump_allocate(&origins->pool.arena, sizeof *kept)) = *activity;
    table_put(&origins->activities, activity->key, kept);
  }
  return kept;
}

// A hash of the line that called the site.
static uint64_t caller_hash(const RecordedStackTrace *stack) {
  size_t inner = stack ? text_site_frame(stack) - stack->frames.items + 1 : 0;
  return stack ? text_site_hash(
                     &(RecordedStackTrace){.frames = {stack->frames.items + inner, stack->frames.count - inner}})
               : 0;
}

static Origin *describe(Origins *origins, GcTypeId type) {
  ThreadDescription thread;
  ClassDescription class;
  Origin *origin = bump_allocate(&origins->pool.arena, sizeof *origin);
  StackDescription room;
  const RecordedStackTrace *whole = recorder_describe_stack(&room);
  origin->stack = keep_stack(origins, whole);
  origin->thread = EVENTS_KEEP(&origins->pool, Thread, recorder_describe_thread(&thread));
  origin->site_hash = text_site_hash(origin->stack);
  uint64_t key = origin->site_hash * 31 + caller_hash(origin->stack);
  if (origin->stack)
    origin->activity = keep_activity(
        origins, &(Activity){.key = text_hash(key, type ? recorder_describe_type(type, &class)->name : NULL)});
  if (origin->activity && !origin->activity->in_test)
    origin->activity->in_test = java_is_in_test(whole) && !java_is_in_initializer(whole);
  origin->makes_buffer = !type && java_makes_buffer(whole);
  origin->in_user_code = is_in_user_code(text_site_frame(origin->stack));
  return origin;
}

const Origin *origins_here(Origins *origins, GcMutator *mutator, GcTypeId type) {
  if (!origins->fingerprint)
    return describe(origins, type);
  uint64_t key = origins->fingerprint(mutator) + (mutator->id << 20 | type) * 0x9e3779b97f4a7c15;
  Origin *origin = table_get(&origins->by_fingerprint, key);
  if (!origin)
    table_put(&origins->by_fingerprint, key, origin = describe(origins, type));
  return origin;
}

void origins_forget_code(Origins *origins) { table_clear(&origins->by_fingerprint); }

bool origins_should_shrink(const Origins *origins) {
  return origins->pool.arena.size_bytes > origins->limit_bytes + SLACK_BYTES;
}

void origins_move(Origins *to, Sample *sample) {
  sample->stack = EVENTS_KEEP(&to->pool, StackTrace, sample->stack);
  sample->thread = EVENTS_KEEP(&to->pool, Thread, sample->thread);
  sample->activity = sample->activity ? keep_activity(to, sample->activity) : NULL;
}

void origins_replace(Origins *origins, const Origins *shrunk) {
  StackFingerprint *fingerprint = origins->fingerprint;
  origins_free(origins);
  *origins = *shrunk;
  origins->fingerprint = fingerprint;
  origins->limit_bytes = 2 * shrunk->pool.arena.size_bytes;
}

void origins_free(Origins *origins) {
  table_clear(&origins->by_fingerprint);
  table_clear(&origins->activities);
  jfr_pool_clear(&origins->pool);
  *origins = (Origins){0};
}
