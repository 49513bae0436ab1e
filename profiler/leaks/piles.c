// A path may pass several holders: a map of services, then one service's list, then an array in each item. The first
// is always a pile. A sample moves on to a deeper holder only if that is a thing of its own and not one of many like
// items: it stands out by its weight, or it and its like have each been gaining all through the run, as the lists in a
// few threads' locals do.
#include "profiler/leaks/piles.h"

#include <stdlib.h>
#include <string.h>

enum {
  PERIODS = 32,
  ACCUMULATING_PERIODS = 8,
  FEW_LINKS = 4,
  SHORTEST_RUN = 2, // A few objects of one type in a row are wrappers rather than a list.
  SIGNIFICANT_SAMPLES = 6,
  SIGNIFICANT_SHARE = 200, // One part in so many of all the weight.
};

static bool is_accumulating(const Link *link) {
  return __builtin_popcount(link->tallies.periods) >= ACCUMULATING_PERIODS;
}

// Sums the samples up in every link and shape above them, and returns their total weight.
static uint64_t tally(const Piles *piles) {
  const Samples *samples = piles->samples;
  uint64_t total_bytes = 0;
  for (size_t i = 0; i < samples->count; i++)
    for (Link *link = piles->links[i]; link; link = link->parent)
      link->tallies = link->shape->tallies = (Tallies){0};
  for (size_t i = 0; i < samples->count; i++) {
    const Sample *sample = &samples->items[i];
    total_bytes += piles->links[i] ? sample->weight_bytes : 0;
    for (Link *link = piles->links[i]; link; link = link->parent) {
      link->shape->tallies.links += link->tallies.periods == 0;
      link->shape->tallies.weight_bytes += sample->weight_bytes;
      link->tallies.weight_bytes += sample->weight_bytes;
      link->tallies.periods |= 1U << sample_part(sample->born.at, samples->start.at, samples->end.at, PERIODS);
    }
  }
  for (size_t i = 0; i < samples->count; i++)
    for (Link *link = piles->links[i]; link; link = link->parent)
      link->shape->tallies.accumulating_bytes += is_accumulating(link) ? samples->items[i].weight_bytes : 0;
  return total_bytes;
}

// Whether an object is one of a collection's insides, given its holder: `HashMap` holds `HashMap$Node[]`.
static bool is_inside(const Shape *shape) {
  const Shape *holder = shape->parent;
  if (shape->kind != STEP_FIELD || !chain_name_is_library(shape->name) || chain_name_is_mirror(holder->type))
    return false;
  size_t outer_length = strcspn(shape->type, "$");
  if (chain_name_is_array(shape->type))
    return !strchr(holder->type, '$'); // Else it may be the item in a node.
  return (shape->type[outer_length] && outer_length == strcspn(holder->type, "$") &&
          strncmp(shape->type, holder->type, outer_length) == 0);
}

typedef struct {
  Link *link; // NULL if there is no holder here.
  uint64_t object;
  bool of_roots;
  bool of_run; // It is the head of a run, and `link` is any of the run's items.
} Candidate;

static Candidate collection_of(Link *link) {
  while (link->parent && is_inside(link->shape))
    link = link->parent;
  return (Candidate){.link = link, .object = link->object};
}

// The holder of `link`, if that is one of many.
static Candidate holder_of(Link *link) {
  const Shape *shape = link->shape;
  if (link->parent && shape->kind == STEP_ELEMENT)
    return collection_of(link->parent);
  if (!link->parent && shape->tallies.links > 1 && !chain_name_is_mirror(shape->type))
    return (Candidate){.link = link, .object = link->run_head, .of_roots = true};
  if (shape->longest_run < SHORTEST_RUN)
    return (Candidate){0};
  if (link->parent && shape->kind == STEP_FIELD && strstr(shape->name, "java.util.") == shape->name)
    return collection_of(link->parent);
  return (Candidate){.link = link, .object = link->run_head, .of_run = true};
}

// A class loader's list of its classes is only the way to their statics.
static bool is_class_list(const Link *holder, const Link *item) {
  const char *field = strrchr(holder->shape->name, '.');
  return field && strcmp(field, ".classes") == 0 && chain_name_is_mirror(item->shape->type);
}

// Where the pile of a holder is kept: in its link if the holder stands alone, in its shape if it shares the pile with
// its like, and nowhere if it is only an item of an outer pile.
static Pile **pile_place(Candidate holder, bool outermost, uint64_t significant_bytes) {
  Tallies *own = &holder.link->tallies, *alike = &holder.link->shape->tallies;
  bool all_gaining = alike->accumulating_bytes >= alike->weight_bytes - alike->weight_bytes / 10;
  bool significant = alike->weight_bytes >= significant_bytes;
  if (holder.of_roots || (outermost && (holder.of_run || alike->links == 1)) || (all_gaining && significant))
    return &alike->pile;
  if (holder.of_run) { // It stands out if there are few such runs, which their holders tell.
    const Shape *above = holder.link->shape->parent;
    return significant && above && above->tallies.links <= FEW_LINKS ? &alike->pile : NULL;
  }
  if (own->weight_bytes >= significant_bytes &&
      (alike->links <= FEW_LINKS || own->weight_bytes > alike->weight_bytes / FEW_LINKS))
    return &own->pile;
  return outermost ? &alike->pile : NULL;
}

static void place(Scratch *scratch, Piles *piles, size_t index, uint64_t significant_bytes) {
  Link *path[CHAIN_MAX_DEPTH];
  size_t length = 0;
  for (Link *link = piles->links[index]; link; link = link->parent)
    path[length++] = link;

  Candidate chosen = {0};
  Pile **chosen_place = NULL;
  bool lone_item = false; // All that the chosen holder holds is in one of its items, so it piles up farther on.
  for (size_t i = length + 1; i-- > 0 && length > 0;) {
    // Last of all, a sampled array is its own holder.
    Candidate holder = i > 0                                       ? holder_of(path[i - 1])
                       : chain_name_is_array(path[0]->shape->type) ? collection_of(path[0])
                                                                   : (Candidate){0};
    if (!holder.link || (i > 0 && is_class_list(holder.link, path[i - 1])))
      continue;
    if (holder.link == chosen.link && !chosen.of_roots)
      continue;
    Pile **pile = pile_place(holder, !chosen_place || lone_item, significant_bytes);
    if (!pile || pile == chosen_place)
      continue;
    chosen = holder, chosen_place = pile;
    lone_item = i > 0 && !holder.of_run && path[i - 1]->shape->tallies.links == 1;
  }
  if (!chosen_place)
    return;
  if (!*chosen_place) {
    *chosen_place = SCRATCH_NEW(scratch, Pile, 1);
    **chosen_place = (Pile){.next = piles->heaviest, .shape = chosen.link->shape, .of_roots = chosen.of_roots};
    piles->heaviest = *chosen_place;
  }
  (*chosen_place)->weight_bytes += piles->samples->items[index].weight_bytes;
  (*chosen_place)->count++;
  piles->placements[index] = (Placement){*chosen_place, chosen.object};
}

static int compare_piles(const void *left, const void *right) {
  const Pile *a = *(Pile *const *)left, *b = *(Pile *const *)right;
  if (a->weight_bytes != b->weight_bytes)
    return a->weight_bytes > b->weight_bytes ? -1 : 1;
  return a < b ? -1 : a > b; // The order in which they were made.
}

Piles piles_find(Scratch *scratch, const Samples *samples, Link *const *links) {
  Piles piles = {samples, links, SCRATCH_NEW(scratch, Placement, samples->count), NULL};
  uint64_t share_bytes = tally(&piles) / SIGNIFICANT_SHARE,
           evident_bytes = SIGNIFICANT_SAMPLES * samples->interval_bytes;
  for (size_t i = 0; i < samples->count; i++)
    place(scratch, &piles, i, share_bytes > evident_bytes ? share_bytes : evident_bytes);

  Pile **sorted = SCRATCH_NEW(scratch, Pile *, samples->count + 1);
  size_t count = 0;
  for (Pile *pile = piles.heaviest; pile; pile = pile->next)
    sorted[count++] = pile;
  qsort(sorted, count, sizeof *sorted, compare_piles);
  for (size_t i = 0; i < count; i++)
    sorted[i]->next = sorted[i + 1];
  piles.heaviest = sorted[0];
  return piles;
}

void piles_choose(const Piles *piles, const Pile *pile, bool *chosen) {
  for (size_t i = 0; i < piles->samples->count; i++)
    chosen[i] = piles_has(piles, pile, i);
}
