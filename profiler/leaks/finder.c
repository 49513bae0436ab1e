// One search: mark the samples, find their chains, group them in piles, measure and judge the piles, and restore the
// samples. Then the same again with the class loaders as the samples.
#include "profiler/leaks/finder.h"

#include "profiler/leaks/holders.h"
#include "profiler/leaks/old_objects.h"
#include "profiler/leaks/sample_marker.h"
#include "profiler/leaks/sampler.h"
#include "profiler/leaks/survey.h"

enum { SCRATCH_BYTES_PER_LOADER = 16 << 10, CENSUS_SAMPLES = 1024, LARGE_HEAP_OBJECTS = 5 * 1000 * 1000 };

static Samples take_census(Scratch *scratch) {
  Samples samples = {.items = SCRATCH_NEW(scratch, Sample, CENSUS_SAMPLES),
                     .interval_bytes = gc_usage().used_bytes / CENSUS_SAMPLES + 1};
  survey_take_census(&samples, CENSUS_SAMPLES);
  return samples;
}

static bool find_holders(HeapSearch *search, Findings *findings) {
  Scratch *scratch = &findings->scratch;
  LeakSearchEvent *event = &findings->search;
  Samples samples = sampler_is_running() ? sampler_samples() : take_census(scratch);
  SAMPLE_MARKER(marker, &samples, SCRATCH_NEW(scratch, GcMark, samples.count));
  Link **links = survey_take(search, scratch, &samples);
  if (!links)
    return false;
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

// Threads get their names last, so that until then the chains from those of a pool are alike.
static void name_threads(const LeakQuestion *question, Findings *findings) {
  for (const Holder *holder = findings->holders; holder < findings->holders + findings->count; holder++) {
    for (const Chain *chain = holder->chains.items; chain < holder->chains.items + holder->chains.count; chain++) {
      ThreadDescription room;
      const RecordedThread *thread = question->describe_thread((GcRef)chain->thread, &room);
      if (!thread || !thread->java_name)
        continue;
      Text name = text_format("running thread%s \"%s\"", chain->many_threads ? "s like" : "", thread->java_name);
      ((ChainStep *)chain->steps.items)->name = scratch_copy(&findings->scratch, name.chars);
    }
  }
}

void leak_finder_search(const LeakQuestion *question, Findings *findings) {
  *findings = (Findings){.search = {.start_nanos = recorder_now_nanos(), .trigger = question->trigger}};
  HeapSearch search;
  size_t scratch_bytes = SURVEY_SCRATCH_BYTES + question->loaders.count * SCRATCH_BYTES_PER_LOADER;
  if (!heap_search_open(&search, question->name_root) || !scratch_open(&findings->scratch, scratch_bytes))
    findings->search.problem = "the system has no memory to spare for it";
  else if (!find_holders(&search, findings) || !find_loaders(&search, &question->loaders, findings))
    findings->search.problem = "the chains to the samples are too many and too varied";
  heap_search_close(&search);
  if (question->describe_thread)
    name_threads(question, findings);
  findings->search.duration_nanos = recorder_now_nanos() - findings->search.start_nanos;
  findings_record(findings);
}
