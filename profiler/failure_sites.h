// Records where the objects were allocated that found no room in the old generation.
#pragma once

#include "gc/gc.h"

// For the collector's hooks of the same names.
void failure_sites_before_collection(GcHooks *hooks, const GcCollection *collection);
void failure_sites_after_collection(const GcCollection *collection);
