// The JDK's `jfr print` cannot show an array of structs, so each holder, step and point of growth is an event of its
// own. The search's event comes last: a file that has it has the rest.
#include "profiler/leaks/findings.h"

#include "profiler/recorder.h"

#include <string.h>

static const char *const KIND_NAMES[] = {"root", "static", "field", "element", "class"};

static void record_holder(const Holder *holder, uint32_t search_id, uint32_t holder_id) {
  RECORD(LeakHolder, .search_id = search_id, .holder_id = holder_id, .stack_trace = holder->site,
         .verdict = holder->verdict, .reason = holder->reason, .retained_bytes = holder->retained_bytes,
         .objects = holder->objects, .samples = holder->samples, .loaders = holder->loaders);
  for (uint32_t i = 0; i < holder->chains.count; i++) {
    const Chain *chain = &holder->chains.items[i];
    for (const ChainStep *step = chain->steps.items; step < chain->steps.items + chain->steps.count; step++)
      RECORD(LeakStep, .search_id = search_id, .holder_id = holder_id, .chain_id = i, .samples = chain->samples,
             .kind = KIND_NAMES[step->kind], .name = step->name, .type = step->type, .repeats = step->repeats,
             .piles_up = step->piles_up);
  }
  for (size_t i = 0; i < holder->history.count; i++)
    RECORD(LeakGrowth, .search_id = search_id, .holder_id = holder_id, .nanos = holder->history.items[i].nanos,
           .bytes = holder->history.items[i].bytes);
}

void findings_record(const Findings *findings) {
  static _Atomic uint32_t next_id;
  if (!recorder_is_running())
    return;
  LeakSearchEvent search = findings->search;
  search.search_id = next_id++;
  for (uint32_t i = 0; i < findings->count; i++)
    record_holder(&findings->holders[i], search.search_id, i);
  recorder_write(ROW_LeakSearch, &search.start_nanos);
}

ChainStep findings_read_step(const LeakStepEvent *event) {
  StepKind kind = STEP_CLASS;
  while (kind > STEP_ROOT && !(event->kind && strcmp(event->kind, KIND_NAMES[kind]) == 0))
    kind--;
  return (ChainStep){kind, event->name ? event->name : "", event->type ? event->type : "", event->repeats,
                     event->piles_up};
}

void findings_free(Findings *findings) {
  scratch_close(&findings->scratch);
  *findings = (Findings){0};
}
