// A search of the live heap: it brings together the graph, the sampler's samples and checkpoints, and the ledger.
#include "profiler/leaks/finder.h"

#include "profiler/leaks/live_graph.h"
#include "profiler/leaks/old_objects.h"
#include "profiler/leaks/resources.h"
#include "profiler/leaks/sample_marker.h"
#include "profiler/leaks/sampler.h"

typedef struct {
  Inquiry inquiry;
  LiveGraph live;
  Resources resources;
  Samples samples;
  OldObjects old_objects;
} LiveInquiry;

static void see(Inquiry *inquiry, Sighting *it) {
  LiveInquiry *self = (LiveInquiry *)inquiry;
  resources_see(&self->resources, it);
  old_objects_see(&self->old_objects, it);
}

static void counted(Inquiry *inquiry, Search *search) {
  LiveInquiry *self = (LiveInquiry *)inquiry;
  resources_count(&self->resources, search);
  sampler_note_walk(&search->walk, inquiry->now.at);
  if (!search->findings)
    return;
  resources_inform(&self->resources, inquiry);
  old_objects_record(&self->old_objects, &self->samples, search->findings->search.start_nanos);
}

static void measured(Inquiry *inquiry, Search *search) {
  resources_judge(&((LiveInquiry *)inquiry)->resources, search);
}

// Of a run that the sampler follows.
static void open_inquiry(LiveInquiry *self) {
  ledger_audit_descriptors();
  *self = (LiveInquiry){.samples = sampler_samples()};
  live_graph_open(&self->live);
  self->resources = resources_open(&self->live.graph, self->samples.end);
  self->inquiry = (Inquiry){.graph = &self->live.graph,
                            .kinds = sampler_kinds(),
                            .history = sampler_history(),
                            .basis = BASIS_RUN,
                            .start = self->samples.start,
                            .now = self->samples.end,
                            .counted = counted,
                            .measured = measured};
}

static void close_inquiry(LiveInquiry *self) {
  resources_close(&self->resources);
  live_graph_close(&self->live);
}

Surveyed leak_finder_checkpoint(void) {
  LiveInquiry self;
  open_inquiry(&self);
  Surveyed surveyed = search_checkpoint(&self.inquiry);
  close_inquiry(&self);
  return surveyed;
}

static void search_and_record(Inquiry *inquiry, const LeakQuestion *question, Findings *findings) {
  inquiry->why = question->why;
  inquiry->show_keys = question->show_keys;
  search_run(inquiry, findings);
  findings->search.duration_nanos = recorder_now_nanos() - findings->search.start_nanos;
  findings_record(findings);
}

static void search_run_so_far(const LeakQuestion *question, Findings *findings) {
  LiveInquiry self;
  open_inquiry(&self);
  Samples *samples = &self.samples;
  size_t resource_count = self.resources.count;
  Scratch scratch;
  if (scratch_open(&scratch, (samples->count + resource_count + 2) * 4 * sizeof(uint64_t))) {
    Inquiry *inquiry = &self.inquiry;
    inquiry->samples = samples->items;
    inquiry->see = see;
    inquiry->loader_births.items = SCRATCH_NEW(&scratch, const Sample *, resource_count);
    inquiry->evidence = (Evidence){SCRATCH_NEW(&scratch, const Sample *, samples->count + resource_count),
                                   samples->count, samples->interval_bytes};
    for (size_t i = 0; i < samples->count; i++) {
      samples->items[i].place = NULL;
      inquiry->evidence.items[i] = &samples->items[i];
    }
    SAMPLE_MARKER(marker, samples, SCRATCH_NEW(&scratch, GcMark, samples->count));
    old_objects_open(&self.old_objects, samples->count);
    search_and_record(inquiry, question, findings);
    old_objects_close(&self.old_objects);
  } else {
    findings->search.problem = SEARCH_NO_MEMORY;
    findings_record(findings);
  }
  scratch_close(&scratch);
  close_inquiry(&self);
}

static void search_moment(const LeakQuestion *question, Findings *findings) {
  LiveGraph live;
  Kinds kinds = {0};
  History history = {0};
  live_graph_open(&live);
  search_and_record(&(Inquiry){.graph = &live.graph, .kinds = &kinds, .history = &history, .basis = BASIS_MOMENT},
                    question, findings);
  history_free(&history);
  kinds_free(&kinds);
  live_graph_close(&live);
}

void leak_finder_search(const LeakQuestion *question, Findings *findings) {
  *findings = (Findings){.search = {.start_nanos = recorder_now_nanos(), .trigger = question->trigger}};
  (sampler_is_running() ? search_run_so_far : search_moment)(question, findings);
}
