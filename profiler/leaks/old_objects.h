// Samples and their chains as jdk.OldObjectSample events, for the tools that know HotSpot's.
#pragma once

#include "profiler/leaks/chain_tree.h"
#include "profiler/leaks/sample.h"

// Records up to 256 of the strongly reachable samples, evenly spread over their ages. The world is stopped.
void old_objects_record(const Samples *samples, Link *const *links, int64_t now_nanos);
