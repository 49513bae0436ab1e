// Tells apart the collections that make up one pile, where a few of them have nearly all of it: the one tenant of fifty
// whose list is never trimmed.
#pragma once

#include "profiler/leaks/search.h"

typedef struct {
  const Pile *pile;
  HeapRef object;
  uint64_t bytes, entries;
} Owner;

// A zeroed one is empty, and its user frees `items`.
typedef LIST_OF(Owner) Owners;

// For each object of `walk_colour`. It uses the notes.
void owners_see(Owners *owners, Sighting *it);

// Lists the owners of a pile that are nothing out of the ordinary, and returns how many entries they have. It lists
// none unless the others stand out.
uint64_t owners_list_ordinary(const Owners *owners, const Pile *pile, HeapRefs *ordinary);
