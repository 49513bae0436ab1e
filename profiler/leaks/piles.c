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
  MAX_STEPS = 4 * CHAIN_MAX_DEPTH,
  MAX_LOOP_STEPS = 12,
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
  for (size_t i = length + 1; i-- > 0 && length > 0;) {
    // Last of all, a sampled array is its own holder.
    Candidate holder = i > 0                                       ? holder_of(path[i - 1])
                       : chain_name_is_array(path[0]->shape->type) ? collection_of(path[0])
                                                                   : (Candidate){0};
    if (!holder.link || (i > 0 && is_class_list(holder.link, path[i - 1])))
      continue;
    if (holder.link == chosen.link && !chosen.of_roots)
      continue;
    Pile **pile = pile_place(holder, !chosen_place, significant_bytes);
    if (pile && pile != chosen_place)
      chosen = holder, chosen_place = pile;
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
    chosen[i] = piles->placements[i].pile == pile;
}

// Chains.

// Follows the heaviest branch below the pile, for as long as more weight lies farther on than at the shape itself.
static const Shape *chain_end(const Piles *piles, const Pile *pile, size_t *count) {
  const Shape *end = pile ? pile->shape : NULL;
  for (;;) {
    const Shape *heaviest = NULL;
    uint64_t here_bytes = 0;
    for (size_t pass = 0; pass < 2; pass++) {
      *count = 0;
      for (size_t i = 0; i < piles->samples->count; i++) {
        if (!piles->links[i] || piles->placements[i].pile != pile)
          continue;
        ++*count;
        Shape *shape = piles->links[i]->shape;
        uint64_t weight_bytes = pass * piles->samples->items[i].weight_bytes;
        here_bytes += shape == end ? weight_bytes : 0;
        while (shape && shape->parent != end)
          shape = shape->parent;
        if (!shape)
          continue;
        shape->tallies.weight_bytes = pass * shape->tallies.weight_bytes + weight_bytes; // The first pass clears.
        if (!heaviest || shape->tallies.weight_bytes > heaviest->tallies.weight_bytes)
          heaviest = shape;
      }
    }
    if (!heaviest || (heaviest->tallies.weight_bytes < here_bytes && !chain_name_is_library(end->type) &&
                      !chain_name_is_array(end->type)))
      return end;
    end = heaviest;
  }
}

typedef struct {
  ChainStep *items;
  size_t count;
} Steps;

static bool same_steps(const ChainStep *a, const ChainStep *b, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(a[i].name, b[i].name) != 0 || strcmp(a[i].type, b[i].type) != 0)
      return false;
  return true;
}

// Adds a step. If that completes the repeat of the few before it, counts the repeat instead.
static void add_step(Steps *steps, const Shape *shape, uint32_t repeats, bool piles_up) {
  if (steps->count == MAX_STEPS)
    return;
  steps->items[steps->count++] = (ChainStep){step_kind_name(shape->kind), shape->name, shape->type, repeats, piles_up};
  for (size_t length = 1; length <= MAX_LOOP_STEPS && 2 * length <= steps->count; length++) {
    ChainStep *again = &steps->items[steps->count - length], *first = again - length;
    bool has_own_field = false;
    uint32_t most = 1;
    for (size_t i = 0; i < 2 * length; i++) {
      has_own_field |= first[i].name[0] && !chain_name_is_library(first[i].name);
      most = first[i].repeats > most ? first[i].repeats : most;
    }
    if (!has_own_field || !same_steps(first, again, length))
      continue;
    for (size_t i = 0; i < length; i++) {
      first[i].repeats = most + 1;
      first[i].piles_up |= again[i].piles_up;
    }
    steps->count -= length;
    return;
  }
}

// Lists the shapes from just below `above` down to `shape`, and returns how many.
static size_t list_shapes(const Shape *above, const Shape *shape, const Shape **path) {
  size_t length = above ? shape->depth - above->depth : shape->depth + 1;
  for (size_t i = length; i-- > 0; shape = shape->parent)
    path[i] = shape;
  return length;
}

static bool is_listed_thread(const Shape *shape) {
  return shape->parent && strcmp(shape->parent->name, "java.lang.ThreadGroup.threads") == 0;
}

Chain piles_chain(Scratch *scratch, const Piles *piles, const Pile *pile) {
  size_t count;
  const Shape *path[CHAIN_MAX_DEPTH + 1], *loop[CHAIN_MAX_DEPTH + 1];
  size_t length = list_shapes(NULL, chain_end(piles, pile, &count), path);

  // A thread, or the last static above the pile, is root enough: how that stays alive is not the question.
  size_t first = 0;
  size_t pile_depth = pile ? pile->shape->depth : 1;
  for (size_t i = 1; i < length; i++)
    if ((path[i]->kind == STEP_STATIC && i <= pile_depth) || is_listed_thread(path[i]))
      first = i;

  CHECK(first < length, "a chain has no steps");
  Steps steps = {SCRATCH_NEW(scratch, ChainStep, MAX_STEPS), 0};
  for (size_t i = first; i < length; i++) {
    add_step(&steps, path[i], 0, pile && i == (pile_depth > first ? pile_depth : first));
    size_t loop_length = path[i]->loop ? list_shapes(path[i], path[i]->loop, loop) : 0;
    for (size_t j = 0; j < loop_length; j++)
      add_step(&steps, loop[j], path[i]->longest_run, false);
  }
  if (is_listed_thread(path[first])) {
    steps.items->kind = step_kind_name(STEP_ROOT);
    steps.items->name = "running thread";
  }
  return (Chain){{steps.items, steps.count}, count};
}
