#include "tests/profiler/leaks/toy_heap.h"

#include "profiler/leaks/sample_marker.h"

Test(sample_marker, tags_samples_with_their_index_until_its_block_is_left, .init = toy_start) {
  Sample items[] = {{.object = toy_bytes(1)}, {.object = toy_bytes(2)}};
  GcRef sample = items[1].object, other = toy_bytes(3);
  gc_identity_hash(&toy.mutator, sample);
  gc_set_mark(sample, gc_mark_with_tag(gc_mark(sample), GC_TAG_MONITOR));
  GcMark before = gc_mark(sample), saved[2];
  Samples samples = {.items = items, .count = 2};
  {
    SAMPLE_MARKER(marker, &samples, saved);
    cr_assert(sample_marker_is_sample(gc_mark(sample)));
    cr_assert_eq(sample_marker_index(gc_mark(sample)), 1);
    cr_assert_eq(gc_type_id(sample), toy.bytes);
    cr_assert_not(sample_marker_is_sample(gc_mark(other)));
  }
  cr_assert_eq(gc_mark(sample), before);
}
