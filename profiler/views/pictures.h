// The trees that only the page draws. Each is a list of rows with a "depth", a node before those below it.
#pragma once

#include "profiler/views/leak_report.h"

// Adds "time_tree" and "allocation_tree".
void pictures_add_calls(const Model *model, json_t *root);

// Adds "heap_tree", if the findings have one, to a root that has their verdict.
void pictures_add_heap(const Findings *findings, json_t *root);
