// What sizes of the heap would have spared a run its promotion failures.
#pragma once

#include "profiler/views/model.h"

#include <jansson.h>

// A new array with the `change` and the `options` of each remedy. Empty unless the old generation ran out of room.
json_t *advice_against_promotion_failure(const Model *model);
