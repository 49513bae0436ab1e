// One search: mark the samples, find their chains, group them in piles, measure and judge the piles, and restore the
// samples. Then the same again with the class loaders as the samples.
#include "profiler/leaks/finder.h"

#include "profiler/leaks/holders.h"
#include "profiler/leaks/old_objects.h"
#include "profiler/leaks/sample_marker.h"
#include "profiler/leaks/sampler.h"
#include "profiler/recorder.h"

#include <string.h>

enum {
  SCRATCH_BYTES = 256 << 20,
  SCRATCH_BYTES_PER_LOADER = 16 << 10,
  CENSUS_SAMPLES = 1024,
  LARGE_HEAP_OBJECTS = 5 * 1000 * 1000,
};

typedef struct {
  GcObjectVisitor visitor;
  Samples samples;
  uint64_t seen_bytes;
} Census;

static void count_in_census(GcObjectVisitor *visitor, GcRef object) {
  Census *census = (Census *)visitor;
  Samples *samples = &census->samples;
  uint64_t size_bytes = gc_object_size_bytes(object), before = census->seen_bytes / samples->interval_bytes;
  census->seen_bytes += size_bytes;
  uint64_t marks = census->seen_bytes / samples->interval_bytes - before;
  if (marks > 0 && samples->count < CENSUS_SAMPLES)
    samples->items[samples->count++] =
        (Sample){.object = object, .size_bytes = size_bytes, .weight_bytes = marks * samples->interval_bytes};
}

// Samples the objects that exist, by bytes. The interval is odd, so as not to keep step with a pattern of sizes.
static Samples take_census(Scratch *scratch) {
  Census census = {.visitor = {count_in_census},
                   .samples = {.items = SCRATCH_NEW(scratch, Sample, CENSUS_SAMPLES),
                               .interval_bytes = gc_usage().used_bytes / CENSUS_SAMPLES | 1}};
  gc_walk_heap(&census.visitor);
  return census.samples;
}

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
static void forget_the_leaving(const HeapSearch *search, Link **links, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (links[i] && strcmp(links[i]->shape->type, "java.util.WeakHashMap$Entry[]") == 0)
      links[i] = NULL; // It grew to make room for such entries.
    for (const Link *link = links[i]; link && links[i]; link = link->parent)
      if (is_on_its_way_out(search, link))
        links[i] = NULL;
  }
}

static bool find_holders(HeapSearch *search, Findings *findings) {
  Scratch *scratch = &findings->scratch;
  LeakSearchEvent *event = &findings->search;
  Samples samples = sampler_is_running() ? sampler_samples() : take_census(scratch);
  SAMPLE_MARKER(marker, &samples, SCRATCH_NEW(scratch, GcMark, samples.count));
  ChainTree tree = {.scratch = scratch};
  Link **links = SCRATCH_NEW(scratch, Link *, samples.count);
  if (!heap_search_run(search, true, &tree, links))
    return false;
  forget_the_leaving(search, links, samples.count);
  event->live_bytes = search->strong.bytes;
  event->live_objects = search->strong.objects;
  for (size_t i = 0; i < samples.count; i++)
    event->samples += links[i] != NULL;
  if (sampler_is_running() && recorder_is_running())
    old_objects_record(&samples, links, event->start_nanos);

  Piles piles = piles_find(scratch, &samples, links);
  return holders_measure(search, &piles, findings);
}

static bool find_loaders(HeapSearch *search, const Samples *loaders, Findings *findings) {
  // A lone loader is seldom news, and not worth several more passes over a large heap.
  if (loaders->count < (findings->search.live_objects > LARGE_HEAP_OBJECTS ? 2 : 1))
    return true;
  SAMPLE_MARKER(marker, loaders, SCRATCH_NEW(&findings->scratch, GcMark, loaders->count));
  return holders_measure_loaders(search, loaders, findings);
}

void leak_finder_search(const LeakQuestion *question, Findings *findings) {
  *findings = (Findings){.search = {.start_nanos = recorder_now_nanos(), .trigger = question->trigger}};
  HeapSearch search;
  size_t scratch_bytes = SCRATCH_BYTES + question->loaders.count * SCRATCH_BYTES_PER_LOADER;
  if (!heap_search_open(&search, question->name_root) || !scratch_open(&findings->scratch, scratch_bytes))
    findings->search.problem = "the system has no memory to spare for it";
  else if (!find_holders(&search, findings) || !find_loaders(&search, &question->loaders, findings))
    findings->search.problem = "the chains to the samples are too many and too varied";
  heap_search_close(&search);
  findings->search.duration_nanos = recorder_now_nanos() - findings->search.start_nanos;
  findings_record(findings);
}
