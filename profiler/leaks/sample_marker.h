// Lets a search of the heap know a sample by its header alone, with no table to look each object up in.
//
// The world is stopped from `sample_marker_mark` to `sample_marker_restore`, and nothing collects in between.
#pragma once

#include "profiler/leaks/sample.h"

typedef struct {
  const Samples *samples;
  GcMark *saved; // Beside the samples.
} SampleMarker;

// Saves each sample's mark word in `saved`, and puts in its place the marked tag and the sample's index. The type id
// stays readable. No object is sampled twice.
SampleMarker sample_marker_mark(const Samples *samples, GcMark *saved);

// Puts back every word, and with it the hash, the lock and the age.
void sample_marker_restore(SampleMarker *marker);

// Declares a marker that is restored on every way out of its block.
#define SAMPLE_MARKER(name, samples, saved) \
  __attribute__((cleanup(sample_marker_restore), unused)) SampleMarker name = sample_marker_mark(samples, saved)

static inline bool sample_marker_is_sample(GcMark mark) { return gc_mark_tag(mark) == GC_TAG_MARKED; }
static inline uint32_t sample_marker_index(GcMark mark) { return gc_mark_payload(mark); }
