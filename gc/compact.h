// The second half of a full collection: sliding the marked objects together.
#pragma once

#include "gc/memory.h"

// Leaves every live object in an old block, and returns their bytes. It pushes on `dead_types` the ids of the types
// whose owners are not marked. Unless `thorough`, it leaves some gaps where closing them would cost much.
size_t gc_compact(bool thorough, GcStack *dead_types);
