// Answers why the instances of a class are alive.
#pragma once

#include "profiler/leaks/search.h"

// Adds a finding with the shortest chains to the instances of the class, those that hold the most first. `class_name`
// may lack its package, and have dots for dollars.
void instances_explain(Search *search, const char *class_name);
