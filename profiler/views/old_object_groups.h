// Makes of HotSpot's jdk.OldObjectSample events what Tenure's own search would have recorded, less the sizes.
#pragma once

#include "profiler/leaks/scratch.h"
#include "profiler/views/model.h"

typedef struct {
  const LeakSearchEvent *search; // NULL if the recording has no such events.
  const char *note;              // What the file cannot tell, or how to record a better one.
  Scratch scratch;
} OldObjectGroups;

OldObjectGroups old_object_groups_find(const Model *model);
void old_object_groups_free(OldObjectGroups *groups);
