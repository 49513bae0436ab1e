// Finds out which samples are alive, and who holds them. The world is stopped.
#pragma once

#include "profiler/leaks/heap_search.h"
#include "profiler/leaks/sample.h"

enum { SURVEY_SCRATCH_BYTES = 256 << 20 };

// Runs the search, and sets the custody of each of the marked samples. Returns their links, which are NULL for those
// that are dead or about to be dropped. Returns NULL if memory ran low.
Link **survey_take(HeapSearch *search, Scratch *scratch, Samples *samples);

// Takes a survey of samples that are not marked, and adds it to their checkpoints if the system has the memory for it.
// Returns how many bytes of the heap it found alive.
uint64_t survey_take_checkpoint(Samples *samples);

// Replaces the samples by up to `most` of the objects that exist, chosen by bytes and all born at 0.
void survey_take_census(Samples *samples, size_t most);
