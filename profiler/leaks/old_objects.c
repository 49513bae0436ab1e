// An event's object has a referrer, which has an object, and so on up to the root. A link that stands for a long run
// of a loop says how many hops it skips.
#include "profiler/leaks/old_objects.h"

#include "profiler/leaks/heap_search.h"
#include "profiler/recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EVENTS = 256, MODIFIER_STATIC = 8 };

typedef struct {
  RecordedOldObject object;
  RecordedReference referrer;
  RecordedOldObjectArray array;
  RecordedOldObjectField field;
  ClassDescription class;
  char description[256];
} Hop;

static const Link *root_of(const Link *link) {
  while (link->parent)
    link = link->parent;
  return link;
}

// Fills in how `holder` refers to the object of `link`.
static void describe_referrer(const Link *link, Hop *hop, Hop *holder) {
  const Shape *shape = link->shape;
  hop->object.referrer = &hop->referrer;
  hop->referrer =
      (RecordedReference){.object = &holder->object, .skip = (int32_t)(link->hops - link->parent->hops - 1)};
  if (shape->kind == STEP_ELEMENT) {
    hop->array = (RecordedOldObjectArray){gc_array_length(link->parent->object), (int32_t)link->index};
    hop->referrer.array = &hop->array;
  } else if (shape->kind != STEP_CLASS) {
    const char *dot = strrchr(shape->name, '.');
    hop->field =
        (RecordedOldObjectField){dot ? dot + 1 : shape->name, shape->kind == STEP_STATIC ? MODIFIER_STATIC : 0};
    hop->referrer.field = &hop->field;
    if (dot && shape->kind == STEP_STATIC) {
      snprintf(holder->description, sizeof holder->description, "Class Name: %.*s", (int)(dot - shape->name),
               shape->name);
      holder->object.description = holder->description;
    }
  }
}

static void record(const Sample *sample, const Link *link, int64_t now_nanos, Hop *hops) {
  RecordedOldObjectGcRoot root = {.description = root_of(link)->shape->name, .system = "Tenure", .type = "Root"};
  bool array = chain_name_is_array(link->shape->type);
  const Link *below = NULL;
  for (Hop *hop = hops; link; below = link, link = link->parent, hop++) {
    hop->object = (RecordedOldObject){.address = (uintptr_t)gc_address(link->object),
                                      .type = recorder_describe_type(gc_type_id(link->object), &hop->class)};
    if (below)
      describe_referrer(below, hop - 1, hop);
  }
  RECORD(OldObjectSample, .start_nanos = now_nanos, .event_thread = sample->thread, .stack_trace = sample->stack,
         .allocation_nanos = sample->born.nanos, .age_nanos = now_nanos - sample->born.nanos,
         .heap_used_bytes = sample->heap_used_bytes, .object = &hops->object,
         .array_elements = array ? gc_array_length(sample->object) : INT32_MIN, .root = &root);
}

static bool is_wanted(const Sample *sample, const Link *link) {
  return link && sample->thread && strcmp(root_of(link)->shape->name, SOFT_ROOT_NAME) != 0;
}

void old_objects_record(const Samples *samples, Link *const *links, int64_t now_nanos) {
  size_t total = 0, seen = 0;
  for (size_t i = 0; i < samples->count; i++)
    total += is_wanted(&samples->items[i], links[i]);
  Hop *hops = memory_allocate(CHAIN_MAX_DEPTH, sizeof *hops);
  for (size_t i = 0; i < samples->count; i++)
    if (is_wanted(&samples->items[i], links[i]) && seen++ % (total / (MAX_EVENTS + 1) + 1) == 0)
      record(&samples->items[i], links[i], now_nanos, hops);
  free(hops);
}
