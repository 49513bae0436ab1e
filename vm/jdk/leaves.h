// C bodies for the hot leaves of the class library.
#pragma once

#include "vm/runtime/types.h"

// Returns the leaf that stands in for `method`, or NULL.
Leaf *leaf_find(const Method *method);
