// Brings the ledger into a search of the live heap: finds the objects that know of each resource, and judges each line
// that acquires them.
#pragma once

#include "profiler/leaks/ledger.h"
#include "profiler/leaks/search.h"

typedef struct {
  Books *books;
  Resource **all;
  size_t count;
  uintptr_t lowest_address, highest_address; // Of the blocks whose owners are looked for.
  const HeapGraph *graph;
} Resources;

// Takes the books, if they are open, until `resources_close`.
Resources resources_open(const HeapGraph *graph, Moment now);
void resources_close(Resources *resources);

// For each object of the first walk.
void resources_see(const Resources *resources, const Sighting *it);

// After that walk. The first notes in its checkpoint how many classes each line has alive. The second gives the inquiry
// the births of the buffers and the loaders, for which its lists have room, and the workers of pools.
void resources_count(const Resources *resources, Search *search);
void resources_inform(const Resources *resources, Inquiry *inquiry);

// Adds the findings. One that a pile of the heap already tells of takes that one's place.
void resources_judge(const Resources *resources, Search *search);
