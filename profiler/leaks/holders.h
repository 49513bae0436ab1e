// Measures piles: exactly what each retains, and which other chains hold the same objects.
#pragma once

#include "profiler/leaks/heap_search.h"
#include "profiler/leaks/piles.h"

typedef JFR_ARRAY_OF(RecordedHolder) Holders;

// Describes the growing piles and the heaviest of the others, largest first. `piles` comes from the last run of
// `search`, and its samples are still marked. Returns false if memory ran low.
__attribute__((warn_unused_result)) bool holders_measure(HeapSearch *search, Scratch *scratch, const Piles *piles,
                                                         Holders *holders);

// The same for marked class loaders: one entry for each type of them that is alive, with every chain that holds some.
__attribute__((warn_unused_result)) bool holders_measure_loaders(HeapSearch *search, Scratch *scratch,
                                                                 const Samples *loaders, Holders *holders);
