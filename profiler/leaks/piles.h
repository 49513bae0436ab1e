// Groups samples by the place where they pile up: the collection, the array, the linked list or the set of roots that
// has one chain above it and many objects below.
#pragma once

#include "profiler/leaks/chain_tree.h"
#include "profiler/leaks/sample.h"

typedef struct Pile {
  struct Pile *next; // The next lighter one.
  Shape *shape;      // Of the objects that hold it.
  bool of_roots;     // All the roots of that shape hold it, those with no sample under them too.
  uint64_t weight_bytes;
  size_t count;
} Pile;

typedef struct {
  Pile *pile;      // NULL if the sample was not reached, or hangs from its root by single fields alone.
  uint64_t holder; // The object without which the sample would not be in the pile.
} Placement;

typedef struct {
  const Samples *samples;
  Link *const *links;    // Beside the samples.
  Placement *placements; // The same.
  Pile *heaviest;
} Piles;

// Groups the samples whose links are not NULL.
Piles piles_find(Scratch *scratch, const Samples *samples, Link *const *links);

// Whether a sample is in the pile. A NULL pile has those that were reached and are in none.
static inline bool piles_has(const Piles *piles, const Pile *pile, size_t index) {
  return piles->links[index] && piles->placements[index].pile == pile;
}

// Sets `chosen[i]` to whether sample i is in the pile.
void piles_choose(const Piles *piles, const Pile *pile, bool *chosen);
