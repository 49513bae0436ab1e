// Takes a running frame out of withdrawn code.
#pragma once

#include "vm/base/types.h"

// The top frame stands at a Retreat. Replaces it with a frame of unoptimised code for each method that is active in it.
// Never collects or blocks.
void retreat_top_frame(Thread *t);
