// A survey only reads the heap, so taking one in the course of a run changes nothing in how the program is collected.
#include "profiler/leaks/survey.h"

#include "profiler/leaks/sample_marker.h"

#include <string.h>

// Whether an object is a reference that its owner will drop when it hears that the referent is dead, as it is: the
// entry of a weak map, a cleaner, a finalizer. Nobody hears of a plain weak reference, or of a thread local's entry.
static bool is_on_its_way_out(const HeapSearch *search, const Link *link) {
  const GcType *type = gc_type(gc_type_id(link->object));
  if (type->kind <= GC_KIND_SOFT)
    return false;
  const char *name = link->shape->type;
  GcRef referent = *gc_field(link->object, type->referent_offset);
  if (referent == GC_NULL)
    return strcmp(name, "java.util.WeakHashMap$Entry") == 0;
  return *heap_search_colour(search, referent) == 0 && strcmp(name, "java.lang.ref.WeakReference") != 0 &&
         !strstr(name, "ThreadLocalMap");
}

// What only waits for the next collection may have been piling up since the last, but is no leak.
static bool is_leaving(const HeapSearch *search, const Link *link) {
  if (strcmp(link->shape->type, "java.util.WeakHashMap$Entry[]") == 0)
    return true; // It grew to make room for such entries.
  while (link && !is_on_its_way_out(search, link))
    link = link->parent;
  return link != NULL;
}

Link **survey_take(HeapSearch *search, Scratch *scratch, Samples *samples) {
  Link **links = SCRATCH_NEW(scratch, Link *, samples->count);
  if (!heap_search_run(search, true, &(ChainTree){.scratch = scratch}, links))
    return NULL;
  for (size_t i = 0; i < samples->count; i++) {
    if (links[i] && is_leaving(search, links[i]))
      links[i] = NULL;
    samples->items[i].custody = links[i] ? links[i]->shape->custody : 0;
  }
  return links;
}

static void add_checkpoint(Samples *samples) {
  Checkpoint *checkpoints = samples->checkpoints;
  if (samples->checkpoint_count == SAMPLE_CHECKPOINTS) {
    table_clear(&checkpoints->bytes_by_custody);
    memmove(checkpoints, checkpoints + 1, --samples->checkpoint_count * sizeof *checkpoints);
  }
  Checkpoint *latest = &checkpoints[samples->checkpoint_count++];
  *latest = (Checkpoint){.moment = samples->end};
  for (const Sample *sample = samples->items; sample < samples->items + samples->count; sample++)
    table_add(&latest->bytes_by_custody, sample->custody, sample->weight_bytes);
}

uint64_t survey_take_checkpoint(Samples *samples) {
  HeapSearch search;
  Scratch scratch = {0};
  if (heap_search_open(&search, NULL) && scratch_open(&scratch, SURVEY_SCRATCH_BYTES)) {
    SAMPLE_MARKER(marker, samples, SCRATCH_NEW(&scratch, GcMark, samples->count));
    if (survey_take(&search, &scratch, samples))
      add_checkpoint(samples);
  }
  scratch_close(&scratch);
  heap_search_close(&search);
  return search.strong.bytes + search.soft.bytes;
}

typedef struct {
  GcObjectVisitor visitor;
  Samples *samples;
  size_t most;
  uint64_t interval_bytes, seen_bytes;
} Census;

static void count_in_census(GcObjectVisitor *visitor, GcRef object) {
  Census *census = (Census *)visitor;
  Samples *samples = census->samples;
  uint64_t size_bytes = gc_object_size_bytes(object), before = census->seen_bytes / census->interval_bytes;
  census->seen_bytes += size_bytes;
  uint64_t marks = census->seen_bytes / census->interval_bytes - before;
  if (marks > 0 && samples->count < census->most)
    samples->items[samples->count++] =
        (Sample){.object = object, .size_bytes = size_bytes, .weight_bytes = marks * census->interval_bytes};
}

void survey_take_census(Samples *samples, size_t most) {
  uint64_t interval_bytes = gc_usage().used_bytes / most | 1; // Odd, so as not to keep step with a pattern of sizes.
  samples->count = 0;
  gc_walk_heap(&(Census){{count_in_census}, samples, most, interval_bytes, 0}.visitor);
}
