// A place has many objects, so the walk leaves a *link* for each that may be on a path, up to a limit. A link leads to
// the object before it in the place above, and so skips the rounds of a loop.
//
// An event's object has a referrer, which has an object, and so on up to the root.
#include "profiler/leaks/old_objects.h"

#include "gc/memory.h"
#include "profiler/recorder.h"

#include <string.h>
#include <wchar.h>

enum { MAX_EVENTS = 256, MAX_LINKS = 1 << 19, LONGEST_SEARCHED_ARRAY = 1 << 20, MODIFIER_STATIC = 8 };
enum { NO_LINK = UINT32_MAX }; // A note of 0 is a root's.

typedef struct Link {
  const Place *place;
  GcRef object;
  uint32_t parent, hops;
} Link;

void old_objects_open(OldObjects *old, size_t sample_count) {
  *old = (OldObjects){.count = 1};
  size_t most = MAX_LINKS + sample_count;
  if (!recorder_is_running() ||
      !scratch_open(&old->scratch, most * sizeof(Link) + (sample_count + 2) * sizeof(uint32_t)))
    return;
  old->links = SCRATCH_NEW(&old->scratch, Link, most);
  old->of_samples = SCRATCH_NEW(&old->scratch, uint32_t, sample_count);
}

void old_objects_close(OldObjects *old) { scratch_close(&old->scratch); }

void old_objects_see(OldObjects *old, Sighting *it) {
  uint32_t parent = it->note;
  it->note = NO_LINK;
  bool leads_on = it->kind->form != HEAP_DATA_ARRAY && old->count < MAX_LINKS;
  if (!old->links || parent == NO_LINK || it->is_soft || !(leads_on || it->object->sample))
    return;
  uint32_t hops = old->links[parent].hops + 1;
  while (parent && old->links[parent].place->depth >= it->place->depth)
    parent = old->links[parent].parent;
  old->links[it->note = old->count++] = (Link){it->place, it->ref, parent, hops};
  if (it->object->sample)
    old->of_samples[it->object->sample - 1] = it->note;
}

typedef struct {
  RecordedOldObject object;
  RecordedReference referrer;
  RecordedOldObjectArray array;
  RecordedOldObjectField field;
  ClassDescription class;
  char description[256];
} Hop;

// -1 if it is not there, as after a skip, or not near enough to the start.
static int32_t index_in(GcRef array, GcRef element) {
  _Static_assert(sizeof(wchar_t) == sizeof(GcRef), "wmemchr cannot search for references");
  if (gc_type(gc_type_id(array))->kind != GC_KIND_REFERENCE_ARRAY)
    return -1;
  const wchar_t *elements = gc_array_elements(array);
  const wchar_t *found = wmemchr(elements, (wchar_t)element, gc_min(gc_array_length(array), LONGEST_SEARCHED_ARRAY));
  return found ? (int32_t)(found - elements) : -1;
}

// Fills in how `holder` refers to the object of `link`.
static void describe_referrer(const Link *link, const Link *parent, Hop *hop, Hop *holder) {
  const Name *step = link->place->step;
  hop->object.referrer = &hop->referrer;
  hop->referrer = (RecordedReference){.object = &holder->object, .skip = (int32_t)(link->hops - parent->hops - 1)};
  if (step->step == STEP_ELEMENT) {
    hop->array = (RecordedOldObjectArray){gc_array_length(parent->object), index_in(parent->object, link->object)};
    hop->referrer.array = &hop->array;
  } else if (step->step != STEP_CLASS) {
    const char *dot = strrchr(step->text, '.');
    hop->field = (RecordedOldObjectField){dot ? dot + 1 : step->text, step->step == STEP_STATIC ? MODIFIER_STATIC : 0};
    hop->referrer.field = &hop->field;
    if (dot && step->step == STEP_STATIC) {
      snprintf(holder->description, sizeof holder->description, "Class Name: %.*s", (int)(dot - step->text),
               step->text);
      holder->object.description = holder->description;
    }
  }
}

static void record(const OldObjects *old, const Sample *sample, const Link *link, int64_t now_nanos, Hop *hops) {
  bool array = link->place->kind->form != HEAP_INSTANCE;
  const Link *below = NULL;
  for (Hop *hop = hops; link != old->links; below = link, link = &old->links[link->parent], hop++) {
    hop->object = (RecordedOldObject){.address = (uintptr_t)gc_address(link->object),
                                      .type = recorder_describe_type(gc_type_id(link->object), &hop->class)};
    if (below)
      describe_referrer(below, link, hop - 1, hop);
  }
  RecordedOldObjectGcRoot root = {
      .description = below ? below->place->step->text : NULL, .system = "Tenure", .type = "Root"};
  RECORD(OldObjectSample, .start_nanos = now_nanos, .event_thread = sample->thread, .stack_trace = sample->stack,
         .allocation_nanos = sample->born.nanos, .age_nanos = now_nanos - sample->born.nanos,
         .heap_used_bytes = sample->heap_used_bytes, .object = &hops->object,
         .array_elements = array ? gc_array_length(sample->object) : INT32_MIN, .root = &root);
}

void old_objects_record(const OldObjects *old, const Samples *samples, int64_t now_nanos) {
  size_t total = 0, seen = 0;
  for (size_t i = 0; old->links && i < samples->count; i++)
    total += old->of_samples[i] != 0;
  AUTO_FREE Hop *hops = memory_allocate(PLACES_MAX_DEPTH, sizeof *hops);
  for (size_t i = 0; total > 0 && i < samples->count; i++)
    if (old->of_samples[i] && seen++ % (total / (MAX_EVENTS + 1) + 1) == 0)
      record(old, &samples->items[i], &old->links[old->of_samples[i]], now_nanos, hops);
}
