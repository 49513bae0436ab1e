// The parts of a search name it and their holder by number, and come in the file in their own order.
#include "profiler/views/recorded_findings.h"

#include "profiler/leaks/verdict.h"

#include <string.h>

enum { SCRATCH_BYTES = 32 << 20, MAX_STEPS = 4096, MAX_POINTS = 256 }; // For each holder.
enum { MAX_PLACES = 4096 };

#define IS_PART_OF(event, of) ((event)->search_id == (of)->search_id && (event)->holder_id == (of)->holder_id)

static void read_chains(const Model *model, const LeakHolderEvent *of, Scratch *scratch, Holder *holder) {
  size_t count, used = 0;
  const LeakStepEvent *const *events = MODEL_EVENTS(model, LeakStep, &count), *previous = NULL;
  ChainStep *steps = SCRATCH_NEW(scratch, ChainStep, MAX_STEPS);
  Chain *chains = SCRATCH_NEW(scratch, Chain, HOLDER_MAX_CHAINS);
  holder->chains.items = chains;
  for (size_t i = 0; i < count && used < MAX_STEPS; i++) {
    const LeakStepEvent *event = events[i];
    if (!IS_PART_OF(event, of))
      continue;
    if (!previous || previous->chain_id != event->chain_id) {
      if (holder->chains.count == HOLDER_MAX_CHAINS)
        break;
      chains[holder->chains.count++] = (Chain){.steps = {&steps[used], 0}, .samples = event->samples};
    }
    steps[used++] = findings_read_step(event);
    chains[holder->chains.count - 1].steps.count++;
    previous = event;
  }
}

static void read_history(const Model *model, const LeakHolderEvent *of, Scratch *scratch, Holder *holder) {
  size_t count;
  const LeakGrowthEvent *const *events = MODEL_EVENTS(model, LeakGrowth, &count);
  Growth *points = SCRATCH_NEW(scratch, Growth, MAX_POINTS);
  holder->history.items = points;
  for (size_t i = 0; i < count && holder->history.count < MAX_POINTS; i++)
    if (IS_PART_OF(events[i], of))
      points[holder->history.count++] = (Growth){events[i]->nanos, events[i]->bytes, events[i]->count};
}

static void read_keys(const Model *model, const LeakHolderEvent *of, Holder *holder) {
  size_t count, used = 0;
  const LeakKeyEvent *const *events = MODEL_EVENTS(model, LeakKey, &count);
  for (size_t i = 0; i < count && used < HOLDER_MAX_KEYS; i++)
    if (IS_PART_OF(events[i], of) && events[i]->text)
      holder->keys[used++] = events[i]->text;
}

// If the file has lost its root, there is none.
static void read_outline(const Model *model, Findings *findings) {
  size_t count, used = 0;
  const LeakPlaceEvent *const *events = MODEL_EVENTS(model, LeakPlace, &count);
  LeakPlaceEvent *places = SCRATCH_NEW(&findings->scratch, LeakPlaceEvent, MAX_PLACES);
  for (size_t i = 0; i < count && used < MAX_PLACES; i++)
    if (events[i]->search_id == findings->search.search_id && (used == 0) == (events[i]->depth == 0))
      places[used++] = *events[i];
  findings->outline.items = places;
  findings->outline.count = used;
}

// The first format has no kinds and no gains, and called a holder steady for two reasons that show no bound.
static void migrate(Holder *holder, uint64_t live_bytes) {
  const char *reason = holder->reason ? holder->reason : "";
  if (strcmp(reason, "stopped growing") == 0 || strcmp(reason, "drops its older objects") == 0) {
    holder->verdict = VERDICT_UNDECIDED;
    holder->reason = "grew during only part of the run";
  }
  double size = (double)(holder->kind == HOLDER_LOADERS ? holder->count : holder->retained_bytes);
  holder->minor = holder->verdict == VERDICT_UNDECIDED && size < verdict_bounds(holder->kind, live_bytes).doubt;
}

bool recorded_findings_read(const Model *model, Findings *findings) {
  size_t count;
  const LeakSearchEvent *const *searches = MODEL_EVENTS(model, LeakSearch, &count);
  if (count == 0 || !scratch_open(&findings->scratch, SCRATCH_BYTES))
    return false;
  findings->search = *searches[count - 1];
  read_outline(model, findings);
  const LeakHolderEvent *const *events = MODEL_EVENTS(model, LeakHolder, &count);
  for (size_t i = 0; i < count && findings->count < FINDINGS_MAX_HOLDERS; i++) {
    const LeakHolderEvent *event = events[i];
    if (event->search_id != findings->search.search_id)
      continue;
    Holder *holder = &findings->holders[findings->count++];
    *holder = findings_read_holder(event);
    if (!event->kind)
      migrate(holder, findings->search.live_bytes);
    read_chains(model, event, &findings->scratch, holder);
    read_history(model, event, &findings->scratch, holder);
    read_keys(model, event, holder);
  }
  return true;
}
