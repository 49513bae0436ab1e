// Measures piles: exactly what each retains, and which other chains hold the same objects.
#pragma once

#include "profiler/leaks/heap_search.h"
#include "profiler/leaks/piles.h"

// Fills empty `findings` with the growing piles and the heaviest of the others. `piles` comes from the last run of
// `search`, and its samples are still marked. Returns false if memory ran low.
__attribute__((warn_unused_result)) bool holders_measure(HeapSearch *search, const Piles *piles, Findings *findings);

// Adds the marked class loaders: one entry for each type of them that is alive, with every chain that holds some.
__attribute__((warn_unused_result)) bool holders_measure_loaders(HeapSearch *search, const Samples *loaders,
                                                                 Findings *findings);
