// Above a pile there is one way. Below it, the chain follows the places under which most of the pile lies. Each loop
// that was folded away is spelled out once, with the number of objects on it.
#include "profiler/leaks/chains.h"

#include "profiler/leaks/chain_text.h"

#include <string.h>

enum {
  MAX_STEPS = 2 * PLACES_MAX_DEPTH,
  SPARE_STEPS = 2,
  MAX_LOOP_STEPS = 12,
  BYTES_PER_OBJECT = 64, // Many small objects tell more of a pile than one buffer of their size does.
};

static uint64_t weight(Amount amount) { return amount.bytes + BYTES_PER_OBJECT * amount.objects; }

// What is below a place and in no other pile.
static uint64_t weight_below(const Place *place, bool soft) {
  if (soft || place->pile)
    return soft ? weight(place->total.soft) : 0;
  uint64_t sum = weight(place->total.held);
  for (const Place *child = place->first_child; child; child = child->next_sibling)
    if (child->total.held.bytes >= PILES_LEAST_BYTES)
      sum -= weight(child->total.held) - weight_below(child, false);
  return sum;
}

// NULL if there is none, if the objects of `from` outweigh it, or if they are the library's and hold a bit of
// everything.
static const Place *heaviest_child(const Place *from, bool soft) {
  const Place *heaviest = NULL;
  uint64_t most = 0;
  for (const Place *child = from->first_child; child; child = child->next_sibling) {
    uint64_t below = weight_below(child, soft);
    if (below > most)
      heaviest = child, most = below;
  }
  if (!from->parent || (soft && from->own.soft.objects == 0))
    return heaviest;
  bool is_item = !from->kind->name->library && from->kind->form == HEAP_INSTANCE && !from->kind->is_class;
  uint64_t own = weight(soft ? from->own.soft : from->own.held) + from->own.buffer_bytes;
  if (!soft && from->kind->name->library && !from->is_inside && from->depth > 1 && !from->is_holder &&
      most < weight(from->total.held) / 2)
    return NULL;
  return most < own / (is_item ? 2 : from->kind->is_buffer ? 1 : 16) ? NULL : heaviest;
}

typedef struct {
  ChainStep items[MAX_STEPS];
  size_t count;
} Steps;

static bool same_steps(const ChainStep *a, const ChainStep *b, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (a[i].name != b[i].name || a[i].type != b[i].type)
      return false;
  return true;
}

// Adds a step. If that completes the repeat of the few before it, the first round stands for both.
static void add_step(Steps *steps, const Name *step, const Kind *kind, uint64_t repeats, bool piles_up) {
  if (steps->count == MAX_STEPS)
    return;
  steps->items[steps->count++] = (ChainStep){.kind = step->step,
                                             .name = step->text,
                                             .type = kind_type(kind),
                                             .repeats = repeats < UINT32_MAX ? repeats : UINT32_MAX,
                                             .piles_up = piles_up};
  for (size_t length = 1; length <= MAX_LOOP_STEPS && 2 * length <= steps->count; length++) {
    ChainStep *again = &steps->items[steps->count - length], *first = again - length;
    bool has_own_field = false;
    uint32_t most = 2;
    for (size_t i = 0; i < 2 * length; i++) {
      has_own_field |= first[i].name[0] && !java_is_library(first[i].name);
      most = first[i].repeats > most ? first[i].repeats : most;
    }
    if (!has_own_field || !same_steps(first, again, length))
      continue;
    for (size_t i = 0; i < length; i++) {
      first[i].repeats = most;
      first[i].piles_up |= again[i].piles_up;
    }
    steps->count -= length;
    return;
  }
}

// Lists the places from just below `above` down to `place`, and returns how many.
static size_t list_places(const Place *above, const Place *place, const Place **path) {
  size_t length = place->depth - above->depth;
  for (size_t i = length; i-- > 0; place = place->parent)
    path[i] = place;
  return length;
}

static void add_loop(Steps *steps, const Place *place) {
  const Place *path[PLACES_MAX_DEPTH], *head = place_collection(place);
  uint64_t repeats = head->is_run ? head->entries / place_owners(head) : place->folds;
  size_t length = list_places(place, place->loop->from, path);
  for (size_t i = 0; i < length; i++)
    add_step(steps, path[i]->step, path[i]->kind, repeats, false);
  add_step(steps, place->loop->step, place->kind, repeats, false);
}

static Chain keep(Search *search, const Steps *steps) {
  Scratch *scratch = &search->findings->scratch;
  ChainStep *items = SCRATCH_NEW(scratch, ChainStep, steps->count + SPARE_STEPS);
  for (size_t i = 0; i < steps->count; i++) {
    items[i] = steps->items[i];
    items[i].name = scratch_copy(scratch, items[i].name);
    items[i].type = scratch_copy(scratch, items[i].type);
  }
  return (Chain){.steps = {items, steps->count}};
}

// The last static above the pile is root enough, unless its class is there many times: how that stays alive is not the
// question. `inroad` may be NULL.
static Chain spell(Search *search, const Place *end, const Place *pile, const Inroad *inroad) {
  const Place *path[PLACES_MAX_DEPTH];
  size_t length = list_places(search->walk.places.top, end, path), first = 0;
  for (size_t i = 1; i < length && i < (pile ? pile : end)->depth; i++)
    if (path[i]->step->step == STEP_STATIC && path[i - 1]->own.held.objects <= 1)
      first = i;
  if (inroad && inroad->step->step == STEP_STATIC && end->own.held.objects <= 1)
    first = length;

  Steps steps = {.count = 0};
  for (size_t i = first; i < length; i++) {
    add_step(&steps, path[i]->step, path[i]->kind, 0, path[i] == pile);
    const Place *head = place_collection(path[i]);
    if (path[i]->folds > 0 && (head->is_run || (head->is_holder && path[i]->is_inside)))
      add_loop(&steps, path[i]);
  }
  const Kind *last = inroad ? walk_kind_of(&search->walk, inroad->targets.items[0]) : NULL;
  if (inroad)
    add_step(&steps, inroad->step, last, 0, false);
  const Kind *root = length > 0 ? path[0]->kind : last;
  Text class_root = text_format("class %s", root ? root->name->text : "");
  if (first == 0 && root && root->is_class && strcmp(steps.items->name, "loaded class") == 0)
    steps.items->name = class_root.chars;

  Chain chain = keep(search, &steps);
  const Place *owner = end;
  while (owner->parent && !owner->thread)
    owner = owner->parent;
  if (first == 0) {
    chain.thread = inroad && inroad->thread ? inroad->thread : owner->thread;
    chain.many_threads = inroad && inroad->thread ? inroad->many_threads : owner->many_threads;
  }
  return chain;
}

// Virtual threads that hold nothing to speak of are still told by where most of them are parked.
static const Place *next_place(const Place *from, bool soft) {
  const Place *next = heaviest_child(from, soft), *parked = NULL;
  if (!from->parent || !from->kind->has_frames)
    return next;
  if (from->step->step == STEP_ROOT && from->depth > 1)
    return next && next->step->step == STEP_ROOT ? next : NULL;
  for (const Place *child = from->first_child; child; child = child->next_sibling)
    if (child->step->step == STEP_ROOT && (!parked || child->own.held.objects > parked->own.held.objects))
      parked = child;
  return next ? next : parked;
}

Chain chains_through(Search *search, const Place *place, const Place *pile, bool soft) {
  for (const Place *child; (child = next_place(place, soft));) {
    place = child;
    if (soft && place->own.held.objects > 0 && (place->is_holder || !pile || !pile->is_holder))
      pile = place;
  }
  return spell(search, place, pile, NULL);
}

Chain chains_to(Search *search, const Place *place, const Place *pile) { return spell(search, place, pile, NULL); }

Chain chains_across(Search *search, const Inroad *inroad) {
  const Place *pile = place_collection(inroad->from)->is_holder ? place_collection(inroad->from) : NULL;
  if (!pile && inroad->targets.count > 1 && piles_pile_of(inroad->from))
    pile = piles_pile_of(inroad->from)->place;
  return spell(search, inroad->from, pile, inroad);
}

void chains_extend(Search *search, Chain *chain, StepKind kind, const char *name, const char *type) {
  ((ChainStep *)chain->steps.items)[chain->steps.count++] =
      (ChainStep){.kind = kind, .name = name, .type = scratch_copy(&search->findings->scratch, type)};
}

void chains_add(Search *search, Holder *holder, Chain chain) {
  Chain *chains = (Chain *)holder->chains.items;
  if (!chains)
    holder->chains.items = chains = SCRATCH_NEW(&search->findings->scratch, Chain, HOLDER_MAX_CHAINS);
  uint64_t hash = chain_text_hash(&chain, false);
  for (size_t i = 0; i < holder->chains.count; i++) {
    if (chain_text_hash(&chains[i], false) == hash) {
      chains[i].samples += chain.samples;
      chains[i].many_threads |= chain.thread != chains[i].thread;
      return;
    }
  }
  if (holder->chains.count < HOLDER_MAX_CHAINS)
    chains[holder->chains.count++] = chain;
  else
    holder->more_chains++;
}

void chains_name_threads(Search *search, const Holder *holder) {
  const HeapGraph *graph = search->walk.graph;
  for (size_t i = 0; i < holder->chains.count; i++) {
    const Chain *chain = &holder->chains.items[i];
    HeapRef name = graph->string ? kinds_follow(search->walk.kinds, graph, chain->thread, "name") : 0;
    if (!name)
      continue;
    ChainStep *root = (ChainStep *)chain->steps.items;
    Text given = graph->string(graph, name);
    Text thread = given.chars[0] ? text_format("thread%s \"%.100s\"", chain->many_threads ? "s like" : "", given.chars)
                                 : text_format("thread%s without a name", chain->many_threads ? "s" : "");
    if (strcmp(root->name, "running thread") == 0)
      root->name = scratch_copy(&search->findings->scratch, text_format("running %s", thread.chars).chars);
    else
      root->thread = scratch_copy(&search->findings->scratch, thread.chars);
  }
}
