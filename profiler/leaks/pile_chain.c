// Above the pile there is one way. Below it, the chain follows the shapes under which most of the pile's weight lies.
// Each loop that was folded away is spelled out once, with the number of times that the longest path went round it.
#include "profiler/leaks/pile_chain.h"

#include <string.h>

enum { MAX_STEPS = 4 * CHAIN_MAX_DEPTH, MAX_LOOP_STEPS = 12 };

// The shape one step below `from` under which most of the pile lies. NULL if there is none, or if `from` is an object
// of the program's that outweighs it.
static const Shape *heaviest_step(const Piles *piles, const Pile *pile, const Shape *from) {
  Table bytes_by_step = {0};
  const Shape *heaviest = NULL;
  uint64_t own_bytes = 0, most_bytes = 0;
  for (size_t i = 0; i < piles->samples->count; i++) {
    if (!piles_has(piles, pile, i))
      continue;
    const Shape *step = piles->links[i]->shape;
    own_bytes += step == from ? piles->samples->items[i].weight_bytes : 0;
    while (step && step->parent != from)
      step = step->parent;
    uint64_t bytes = step ? table_add(&bytes_by_step, (uintptr_t)step, piles->samples->items[i].weight_bytes) : 0;
    if (bytes > most_bytes)
      heaviest = step, most_bytes = bytes;
  }
  table_clear(&bytes_by_step);
  bool is_item = from && !chain_name_is_library(from->type) && !chain_name_is_array(from->type);
  return is_item && own_bytes > most_bytes ? NULL : heaviest;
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
  steps->items[steps->count++] = (ChainStep){shape->kind, shape->name, shape->type, repeats, piles_up};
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

static void find_threads(const Piles *piles, const Pile *pile, const Shape *thread, Chain *chain) {
  for (size_t i = 0; i < piles->samples->count; i++) {
    for (const Link *link = piles->links[i]; link && piles_has(piles, pile, i); link = link->parent) {
      if (link->shape == thread && chain->thread == 0)
        chain->thread = link->object;
      chain->many_threads |= link->shape == thread && link->object != chain->thread;
    }
  }
}

Chain pile_chain(Scratch *scratch, const Piles *piles, const Pile *pile) {
  const Shape *end = pile ? pile->shape : NULL;
  for (const Shape *step; (step = heaviest_step(piles, pile, end));)
    end = step;
  const Shape *path[CHAIN_MAX_DEPTH + 1], *loop[CHAIN_MAX_DEPTH + 1];
  size_t length = end ? list_shapes(NULL, end, path) : 0;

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
  Chain chain = {.steps = {steps.items, steps.count}};
  for (size_t i = 0; i < piles->samples->count; i++)
    chain.samples += piles_has(piles, pile, i);
  if (is_listed_thread(path[first])) {
    steps.items->kind = STEP_ROOT;
    steps.items->name = "running thread";
    find_threads(piles, pile, path[first], &chain);
  }
  return chain;
}
