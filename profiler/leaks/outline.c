// No place holds less than one below it, so those above a least size form a tree. That size rises until they fit.
#include "profiler/leaks/outline.h"

#include "profiler/leaks/chain_text.h"
#include "profiler/leaks/search.h"

enum { MAX_PLACES = 1500, LEAST_BYTES = 1024, FINEST_SHARE = 1 << 14 };

typedef struct {
  Search *search;
  uint64_t least_bytes;
  LeakPlaceEvent *next;
} Outline;

// Buffers count without their native memory, or the mapping of the JDK's own image would dwarf most heaps.
static uint64_t heap_bytes(const Contents *contents) { return contents->held.bytes - contents->buffer_bytes; }

static uint32_t count_places(const Places *places, uint64_t least_bytes) {
  uint32_t count = 1;
  for (uint32_t i = 1; i < places->count; i++)
    count += heap_bytes(&places->all[i]->total) >= least_bytes;
  return count;
}

static Text label_of(const Place *place) {
  const Name *step = place->step;
  if (step->step == STEP_FIELD && step->library && (step->field == JAVA_KEY || step->field == JAVA_VALUE))
    return text_format("%s", step->field == JAVA_KEY ? "each key" : "each value");
  if (step->step == STEP_ELEMENT)
    return text_format("each element");
  return chain_text_label(&(ChainStep){.kind = step->step, .name = step->text});
}

static void add_place(Outline *outline, const Place *place) {
  Scratch *scratch = &outline->search->findings->scratch;
  const Holder *holder = place->pile ? place->pile->holder : NULL;
  bool has_grown = holder && holder_counts(holder) && outline->search->inquiry->basis != BASIS_MOMENT;
  *outline->next++ = (LeakPlaceEvent){
      .depth = place->depth,
      .name = place->parent ? scratch_copy(scratch, label_of(place).chars) : "all",
      .type = place->parent ? scratch_copy(scratch, kind_type(place->kind)) : NULL,
      .stands_for = place->parent && place->kind->is_class ? scratch_copy(scratch, place->kind->name->text) : NULL,
      .bytes = heap_bytes(&place->total),
      .objects = place->total.held.objects,
      .own_bytes = heap_bytes(&place->own),
      .own_objects = place->own.held.objects,
      .inside = place->is_inside,
      .verdict = has_grown ? verdict_name(holder->verdict) : NULL,
  };
  for (const Place *child = place->first_child; child; child = child->next_sibling)
    if (heap_bytes(&child->total) >= outline->least_bytes)
      add_place(outline, child);
}

void outline_draw(Search *search) {
  if (search->inquiry->basis == BASIS_SAMPLES) // They have no true sizes.
    return;
  const Places *places = &search->walk.places;
  Outline outline = {search, .least_bytes = LEAST_BYTES + heap_bytes(&places->top->total) / FINEST_SHARE};
  while (count_places(places, outline.least_bytes) > MAX_PLACES)
    outline.least_bytes += outline.least_bytes / 4;
  Findings *findings = search->findings;
  findings->outline.items = outline.next = SCRATCH_NEW(&findings->scratch, LeakPlaceEvent, MAX_PLACES);
  add_place(&outline, places->top);
  findings->outline.count = outline.next - findings->outline.items;
}
