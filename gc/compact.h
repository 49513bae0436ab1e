// The second half of a full collection: sliding the marked objects together.
#pragma once

#include "gc/memory.h"

// Leaves every live object in an old block, and pushes on `dead_types` the ids of the types whose owners are not
// marked. To save moving objects it may leave up to `dead_wood_bytes` in gaps between them. If that is 0, even huge
// objects move, so that the free blocks lie together.
void gc_compact(size_t live_bytes, size_t dead_wood_bytes, GcStack *dead_types);
