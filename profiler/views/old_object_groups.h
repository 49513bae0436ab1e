// Makes of HotSpot's jdk.OldObjectSample events what Tenure's own search would have found, less the sizes.
#pragma once

#include "profiler/leaks/findings.h"
#include "profiler/views/model.h"

// Fills zeroed `findings`, which point into the model. Returns a sentence on what the file cannot tell, or on how to
// record a better one.
const char *old_object_groups_find(const Model *model, Findings *findings);
