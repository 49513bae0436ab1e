// Writes live samples with their chains as HotSpot's jdk.OldObjectSample, for the JDK's own tools.
#pragma once

#include "profiler/leaks/sample.h"
#include "profiler/leaks/walk.h"

typedef struct {
  Scratch scratch;
  struct Link *links; // NULL if there is nothing to do.
  uint32_t count;
  uint32_t *of_samples; // Each sample's link, or 0.
} OldObjects;

void old_objects_open(OldObjects *old, size_t sample_count);
void old_objects_close(OldObjects *old);

// For each object of the first walk. It uses the notes.
void old_objects_see(OldObjects *old, Sighting *it);

// Records an even choice of the samples.
void old_objects_record(const OldObjects *old, const Samples *samples, int64_t now_nanos);
