// Nearly all the cost of a sample is in describing a stack not seen before. So a stack is known by its *fingerprint*, a
// hash of its code points, and a new one is put together from frames that have each been described once.
#include "profiler/leaks/origins.h"

#include "profiler/leaks/java_names.h"
#include "profiler/text.h"

#include <string.h>

enum { SLACK_BYTES = 4 << 20 };

static bool is_in_user_code(const RecordedStackFrame *frame) {
  return frame && frame->method && frame->method->type && !text_is_library_class(frame->method->type);
}

static const RecordedStackFrame *keep_frame(Origins *origins, CodePoint point) {
  const RecordedStackFrame *kept = table_get(&origins->frames, point.key);
  if (!kept) {
    FrameDescription room;
    RecordedStackFrame frame = origins->reader->describe(point, &room);
    kept = EVENTS_KEEP(&origins->pool, StackFrame, &frame);
    table_put(&origins->frames, point.key, (RecordedStackFrame *)kept);
  }
  return kept;
}

// Its frames are copies of the pool's. NULL if it has none.
static const RecordedStackTrace *assemble_stack(Origins *origins, const CodePoints *points, StackDescription *room) {
  bool truncated = points->count > RECORDER_MAX_FRAMES;
  room->trace = (RecordedStackTrace){.truncated = truncated, .frames = {room->frames, points->count - truncated}};
  for (size_t i = 0; i < room->trace.frames.count; i++)
    room->frames[i] = *keep_frame(origins, points->items[i]);
  return points->count > 0 ? &room->trace : NULL;
}

static const RecordedStackTrace *keep_stack(Origins *origins, const RecordedStackTrace *whole) {
  const RecordedStackFrame *site = text_site_frame(whole);
  if (!site)
    return NULL;
  size_t count = site - whole->frames.items + 1 + ORIGINS_CALLERS;
  if (!is_in_user_code(site) || site->method->type->dependency || count > whole->frames.count)
    count = whole->frames.count;
  RecordedStackTrace kept;
  memset(&kept, 0, sizeof kept);
  kept.truncated = whole->truncated || count < whole->frames.count;
  kept.frames.items = jfr_pool_keep_flat(&origins->pool, whole->frames.items, count * sizeof *site);
  kept.frames.count = count;
  origins->frames_described += whole->frames.count;
  return jfr_pool_keep_flat(&origins->pool, &kept, sizeof kept);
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
  size_t inner = text_site_frame(stack) - stack->frames.items + 1;
  return text_site_hash(&(RecordedStackTrace){.frames = {stack->frames.items + inner, stack->frames.count - inner}});
}

static Origin *describe(Origins *origins, const RecordedStackTrace *whole, GcTypeId type) {
  ThreadDescription thread;
  ClassDescription class;
  Origin *origin = bump_allocate(&origins->pool.arena, sizeof *origin);
  origin->stack = keep_stack(origins, whole);
  origin->thread = EVENTS_KEEP(&origins->pool, Thread, recorder_describe_thread(&thread));
  origin->site_hash = text_site_hash(origin->stack);
  if (origin->stack) {
    const char *type_name = type ? recorder_describe_type(type, &class)->name : NULL;
    uint64_t key = text_hash(origin->site_hash * 31 + caller_hash(origin->stack), type_name);
    Activity *activity = origin->activity = keep_activity(origins, &(Activity){.key = key});
    activity->in_test = activity->in_test || (java_is_in_test(whole) && !java_is_in_initializer(whole));
  }
  origin->makes_buffer = !type && java_makes_buffer(whole);
  origin->in_user_code = is_in_user_code(text_site_frame(origin->stack));
  return origin;
}

const Origin *origins_here(Origins *origins, GcMutator *mutator, GcTypeId type) {
  StackDescription room;
  if (!origins->reader)
    return describe(origins, EVENTS_KEEP(&origins->pool, StackTrace, recorder_describe_stack(&room)), type);
  CodePoints points;
  origins->reader->list(mutator, true, &points);
  uint64_t fingerprint = hash_mix(0, mutator->id << 20 | type);
  for (size_t i = 0; i < points.count; i++)
    fingerprint = hash_mix(fingerprint, points.items[i].key);
  Origin *origin = table_get(&origins->by_fingerprint, fingerprint);
  if (origin)
    return origin;
  if (points.is_cut)
    origins->reader->list(mutator, false, &points);
  origin = describe(origins, assemble_stack(origins, &points, &room), type);
  table_put(&origins->by_fingerprint, fingerprint, origin);
  return origin;
}

void origins_forget_code(Origins *origins) {
  table_clear(&origins->by_fingerprint);
  table_clear(&origins->frames);
}

bool origins_should_shrink(const Origins *origins) {
  return origins->pool.arena.size_bytes > origins->limit_bytes + SLACK_BYTES;
}

void origins_move(Origins *to, Sample *sample) {
  sample->stack = EVENTS_KEEP(&to->pool, StackTrace, sample->stack);
  sample->thread = EVENTS_KEEP(&to->pool, Thread, sample->thread);
  sample->activity = sample->activity ? keep_activity(to, sample->activity) : NULL;
}

void origins_replace(Origins *origins, const Origins *shrunk) {
  const StackReader *reader = origins->reader;
  origins_free(origins);
  *origins = *shrunk;
  origins->reader = reader;
  origins->limit_bytes = 2 * shrunk->pool.arena.size_bytes;
}

void origins_free(Origins *origins) {
  origins_forget_code(origins);
  table_clear(&origins->activities);
  jfr_pool_clear(&origins->pool);
  *origins = (Origins){0};
}
