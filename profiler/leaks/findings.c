// The JDK's `jfr print` cannot show an array of structs, so each holder, step and point of growth is an event of its
// own. The search's event comes last: a file that has it has the rest.
#include "profiler/leaks/findings.h"

#include "profiler/recorder.h"

#include <string.h>

static const char *const STEP_NAMES[] = {"root", "static", "field", "element", "class", NULL};
static const char *const VERDICT_NAMES[] = {"growing", "undecided", "steady", NULL};
static const char *const KIND_NAMES[] = {"heap",    "native",  "descriptors", "classes",
                                         "threads", "loaders", "instances",   NULL};

const char *verdict_name(VerdictKind kind) { return VERDICT_NAMES[kind]; }
const char *holder_kind_name(HolderKind kind) { return KIND_NAMES[kind]; }

static int index_of(const char *const *names, const char *name, int otherwise) {
  for (int i = 0; name && names[i]; i++)
    if (strcmp(names[i], name) == 0)
      return i;
  return otherwise;
}

static void record_holder(const Holder *holder, uint32_t search_id, uint32_t holder_id) {
  RECORD(LeakHolder, .search_id = search_id, .holder_id = holder_id, .stack_trace = holder->site,
         .verdict = VERDICT_NAMES[holder->verdict], .reason = holder->reason, .retained_bytes = holder->retained_bytes,
         .objects = holder->objects, .samples = holder->samples,
         .loaders = holder->kind == HOLDER_LOADERS ? holder->count : 0, .kind = KIND_NAMES[holder->kind],
         .minor = holder->minor, .native_bytes = holder->native_bytes, .count = holder->count, .owners = holder->owners,
         .gained_bytes = holder->gained_bytes, .in_use = holder->in_use, .more_chains = holder->more_chains,
         .acquired = holder->acquired);
  for (uint32_t i = 0; i < holder->chains.count; i++) {
    const Chain *chain = &holder->chains.items[i];
    for (size_t j = 0; j < chain->steps.count; j++) {
      const ChainStep *step = &chain->steps.items[j];
      RECORD(LeakStep, .search_id = search_id, .holder_id = holder_id, .chain_id = i, .samples = chain->samples,
             .kind = STEP_NAMES[step->kind], .name = step->name, .type = step->type, .repeats = step->repeats,
             .piles_up = step->piles_up, .thread = step->thread);
    }
  }
  const Growth *points = holder->history.items;
  for (size_t i = 0; i < holder->history.count; i++)
    RECORD(LeakGrowth, .search_id = search_id, .holder_id = holder_id, .nanos = points[i].nanos,
           .bytes = points[i].bytes, .count = points[i].count);
  for (size_t i = 0; i < HOLDER_MAX_KEYS && holder->keys[i]; i++)
    RECORD(LeakKey, .search_id = search_id, .holder_id = holder_id, .text = holder->keys[i]);
}

void findings_record(const Findings *findings) {
  static _Atomic uint32_t next_id;
  if (!recorder_is_running())
    return;
  LeakSearchEvent search = findings->search;
  search.search_id = next_id++;
  for (size_t i = 0; i < findings->outline.count; i++) { // First, since a small file drops its oldest events.
    LeakPlaceEvent place = findings->outline.items[i];
    place.search_id = search.search_id;
    recorder_write(ROW_LeakPlace, &place.start_nanos);
  }
  for (uint32_t i = 0; i < findings->count; i++)
    record_holder(&findings->holders[i], search.search_id, i);
  recorder_write(ROW_LeakSearch, &search.start_nanos);
}

Holder findings_read_holder(const LeakHolderEvent *event) {
  return (Holder){.kind = index_of(KIND_NAMES, event->kind, event->loaders > 0 ? HOLDER_LOADERS : HOLDER_HEAP),
                  .verdict = index_of(VERDICT_NAMES, event->verdict, VERDICT_UNDECIDED),
                  .reason = event->reason,
                  .minor = event->minor,
                  .retained_bytes = event->retained_bytes,
                  .objects = event->objects,
                  .native_bytes = event->native_bytes,
                  .count = event->loaders > 0 ? event->loaders : event->count,
                  .owners = event->owners,
                  .gained_bytes = event->gained_bytes,
                  .in_use = event->in_use,
                  .samples = event->samples,
                  .more_chains = event->more_chains,
                  .site = event->stack_trace,
                  .acquired = event->acquired};
}

ChainStep findings_read_step(const LeakStepEvent *event) {
  return (ChainStep){index_of(STEP_NAMES, event->kind, STEP_ROOT),
                     event->name ? event->name : "",
                     event->type ? event->type : "",
                     event->repeats,
                     event->piles_up,
                     event->thread};
}

void findings_free(Findings *findings) {
  scratch_close(&findings->scratch);
  *findings = (Findings){0};
}
