// Marking through long arrays, whose elements are swept in address order.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>

enum { STRIDE = 7919 }; // A prime, so that neighbouring elements lead far apart.

static GcRef *scattered(GcRef array, size_t i) { return &elements(array)[i * STRIDE % (size_t)gc_array_length(array)]; }

// Every fourth element is a node that leads on to a leaf; the others repeat it, or are immediates or null.
static void fill(GcRef *root, int32_t length) {
  *root = new_array(length);
  for (size_t i = 0; i < (size_t)length; i += 4) {
    new_bytes((int32_t)(i % 24));
    GC_LOCAL(&mutator, leaf, new_node(i));
    GcRef holder = new_node(0);
    gc_store(&node(holder)->next, leaf);
    gc_store(scattered(*root, i), holder);
    gc_store(scattered(*root, i + 1), holder);
    gc_store(scattered(*root, i + 2), gc_immediate((int32_t)i));
  }
}

// Returns the bytes that it holds.
static size_t checked_bytes(GcRef array) {
  size_t length = (size_t)gc_array_length(array), right = 0;
  for (size_t i = 0; i < length; i += 4) {
    GcRef holder = *scattered(array, i);
    right += node(node(holder)->next)->value == i && *scattered(array, i + 1) == holder &&
             *scattered(array, i + 2) == gc_immediate((int32_t)i) && *scattered(array, i + 3) == GC_NULL;
  }
  cr_assert_eq(right, length / 4);
  return gc_object_size_bytes(array) + length / 2 * sizeof(Node);
}

Test(mark, finds_exactly_what_long_arrays_hold_when_each_leads_to_the_next) {
  enum { ARRAYS = 4, LENGTH = 100000 };
  test_start((GcConfig){.immediates = true, .workers = 3}, true);
  for (int i = 0; i < ARRAYS; i++) {
    fill(&roots[1], LENGTH);
    gc_store(&node(*scattered(roots[1], (size_t)i * LENGTH / ARRAYS))->other, roots[0]);
    roots[0] = roots[1];
  }
  gc_collect(&mutator, GC_FULL, GC_CAUSE_LAST_RESORT);
  size_t bytes = 0;
  GcRef array = roots[0];
  for (int i = ARRAYS; i-- > 0; array = node(*scattered(array, (size_t)i * LENGTH / ARRAYS))->other)
    bytes += checked_bytes(array);
  cr_assert_eq(last_full.after.used_bytes, bytes);
}

Test(mark, shares_out_a_long_array_in_a_large_heap) {
  test_start((GcConfig){.max_heap_bytes = (size_t)480 * MB, .immediates = true, .workers = 3}, false);
  roots[1] = new_bytes(300 * MB);
  fill(&roots[0], 600000);
  collect_full();
  cr_assert_eq(last_full.after.used_bytes, checked_bytes(roots[0]) + gc_object_size_bytes(roots[1]));
}

Test(mark, makes_a_reference_pending_once_however_often_a_long_array_holds_it) {
  enum { REFERENCES = 1000, LENGTH = 200000 };
  test_start((GcConfig){.young_bytes = (size_t)16 * MB, .workers = 2}, true);
  GcTypeId weak_type = define_reference(GC_KIND_WEAK);
  roots[0] = new_array(LENGTH);
  for (size_t i = 0; i < REFERENCES; i++) {
    roots[1] = gc_allocate(&mutator, weak_type);
    GC_SET(reference(roots[1])->referent, new_node(i));
    for (size_t slot = i; slot < LENGTH; slot += REFERENCES)
      gc_store(&elements(roots[0])[slot], roots[1]);
  }
  collect_full();
  cr_assert_eq(last_full.pending_references, REFERENCES);
}
