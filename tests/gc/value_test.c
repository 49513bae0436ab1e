// Immediates, tails and variables.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>

typedef struct {
  GcArrayHeader header;
  uint32_t data; // Holds what would be a reference, if a collection took it for one.
  GcRef fixed;
  GcRef tail[];
} Record;

static Record *record(GcRef object) { return gc_address(object); }

static GcTypeId define_record(GcKind kind, uint32_t tail_offset) {
  return gc_type_define(&(GcType){.kind = kind,
                                  .element_shift = 2,
                                  .tail_offset = tail_offset,
                                  .reference_count = 1,
                                  .reference_offsets = (uint32_t[]){offsetof(Record, fixed)}});
}

// Leaves garbage below all that is made afterwards, so that a full collection has to move it.
static void start_above_garbage(GcConfig config) {
  config.stress.poison = true;
  test_start(config, true);
  grow_list(&roots[TEST_ROOTS - 1], 1000);
  collect_full();
  roots[TEST_ROOTS - 1] = GC_NULL;
}

Test(value, immediates_stay_as_they_are_in_every_kind_of_slot) {
  start_above_garbage((GcConfig){.immediates = true});
  const int32_t numbers[] = {0, 1, -1, GC_IMMEDIATE_MIN, GC_IMMEDIATE_MAX};
  GcTypeId weak_type = define_reference(GC_KIND_WEAK);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    GcRef value = roots[0] = weak_roots[0] = gc_immediate(numbers[i]);
    roots[1] = new_node(0);
    roots[2] = new_array(300000);
    roots[3] = gc_allocate(&mutator, weak_type);
    gc_store(&node(roots[1])->next, value);
    gc_store(&elements(roots[2])[1000], value);
    gc_store(&reference(roots[3])->referent, value);

    collect_young();
    collect_full();

    const GcRef after[] = {roots[0], weak_roots[0], node(roots[1])->next, elements(roots[2])[1000],
                           reference(roots[3])->referent};
    for (size_t j = 0; j < sizeof after / sizeof *after; j++)
      cr_assert(gc_is_immediate(after[j]) && gc_immediate_value(after[j]) == numbers[i]);
    cr_assert(gc_is_object(roots[1]) && !gc_is_immediate(roots[1]));
  }
}

Test(value, a_heap_that_would_reach_the_immediates_is_refused) {
  cr_assert_not_null(gc_start(&(GcConfig){.immediates = true, .max_heap_bytes = (size_t)17 << 30}));
}

Test(value, the_verifier_names_an_immediate_that_was_not_asked_for, .exit_code = FATAL_STATUS) {
  test_start((GcConfig){0}, true);
  roots[0] = new_node(0);
  gc_store(&node(roots[0])->next, gc_immediate(5));
  expect_fatal("Node.next");
  collect_young();
}

Test(tail, of_references_is_traced_at_any_length_and_the_data_before_it_is_not) {
  start_above_garbage((GcConfig){0});
  GcTypeId type = define_record(GC_KIND_REFERENCE_ARRAY, offsetof(Record, tail));
  const int32_t lengths[] = {1, 126, 127, 1000, 300000};
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
    int32_t last = lengths[i] - 1;
    GC_LOCAL(&mutator, object, gc_allocate_with_tail(&mutator, type, lengths[i]));
    GC_SET(record(object)->fixed, new_node(1));
    GC_SET(record(object)->tail[last], new_node(2));
    GC_SET(record(object)->tail[0], new_node(2));
    uint32_t data = record(object)->data = record(object)->fixed;

    collect_young();
    collect_full();

    cr_assert_eq(gc_tail_length(object), lengths[i]);
    cr_assert(record(object)->data == data && record(object)->fixed != data);
    cr_assert_eq(node(record(object)->fixed)->value, 1);
    cr_assert(node(record(object)->tail[0])->value == 2 && node(record(object)->tail[last])->value == 2);
  }
}

Test(tail, of_data_is_not_traced_and_the_references_before_it_are) {
  start_above_garbage((GcConfig){0});
  roots[0] = gc_allocate_with_tail(&mutator, define_record(GC_KIND_DATA_ARRAY, offsetof(Record, tail)), 2);
  GC_SET(record(roots[0])->fixed, new_node(1));
  uint32_t data = record(roots[0])->tail[1] = record(roots[0])->fixed;

  collect_young();
  collect_full();

  cr_assert_eq(gc_object_size_bytes(roots[0]), sizeof(Record) + 2 * sizeof data);
  cr_assert(record(roots[0])->tail[1] == data && node(record(roots[0])->fixed)->value == 1);
}

Test(tail, cannot_begin_within_an_element, .exit_code = FATAL_STATUS) {
  expect_fatal("a tail cannot begin at offset 26");
  define_record(GC_KIND_REFERENCE_ARRAY, 26);
}

Test(variables, a_store_follows_its_object_through_the_allocation_of_its_value) {
  test_start((GcConfig){.stress = {.young_interval = 1, .poison = true}}, true);
  {
    GC_LOCAL(&mutator, object, new_node(1));
    GcRef before = object;
    GC_SET(node(object)->next, new_node(2));
    cr_assert(object != before && node(node(object)->next)->value == 2);
    weak_roots[0] = object;
  }
  collect_full();
  cr_assert_eq(weak_roots[0], GC_NULL);
}

Test(variables, globals_are_roots_until_removed) {
  test_start((GcConfig){0}, true);
  static GcRef some[2], others[2];
  gc_add_roots(some, 2, "some");
  gc_add_roots(others, 2, "others");
  weak_roots[0] = some[1] = new_node(1);
  weak_roots[1] = others[1] = new_node(2);
  gc_remove_roots(some);

  collect_young();

  cr_assert(weak_roots[0] == GC_NULL && weak_roots[1] == others[1] && node(others[1])->value == 2);
}
