// Measures piles: exactly what each retains, and which other chains hold the same objects.
#pragma once

#include "profiler/leaks/search.h"

// Adds to the findings the piles that count, the largest of the others, and all that is held softly. Returns false if
// memory ran out.
__attribute__((warn_unused_result)) bool holders_measure(Search *search);
