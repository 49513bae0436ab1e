// The marked tag otherwise means "forwarded", a state that exists only inside a young collection. At any other
// safepoint it is free to borrow.
#include "profiler/leaks/sample_marker.h"

SampleMarker sample_marker_mark(const Samples *samples, GcMark *saved) {
  for (uint32_t i = 0; i < samples->count; i++) {
    GcRef object = samples->items[i].object;
    saved[i] = gc_mark(object);
    CHECK(!sample_marker_is_sample(saved[i]), "a sample is marked already");
    gc_set_mark(object, gc_mark_with_payload(saved[i], i));
  }
  return (SampleMarker){samples, saved};
}

void sample_marker_restore(SampleMarker *marker) {
  for (size_t i = 0; i < marker->samples->count; i++)
    gc_set_mark(marker->samples->items[i].object, marker->saved[i]);
}
