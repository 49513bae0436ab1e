// Finds the class loaders that should have gone, every chain that keeps them, and what they retain.
#pragma once

#include "profiler/leaks/search.h"

// After the first walk, notes in the checkpoint how many there are of each type.
void loaders_count(const Walk *walk, Checkpoint *checkpoint);

// Adds a finding for each type of loader, and retracts those of the piles that only tell of what is in the loaders.
// Returns false if memory ran out.
__attribute__((warn_unused_result)) bool loaders_measure(Search *search);
