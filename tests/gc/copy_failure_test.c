// The record, and the collections that fill it.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>

Test(copy_failure, keeps_the_first_the_smallest_the_total_and_the_count) {
  GcCopyFailure record = {0};
  cr_assert_not(gc_copy_failure_has_failed(&record));
  gc_copy_failure_register(&record, 40, GC_FAILURE_PINNED);
  gc_copy_failure_register(&record, 16, GC_FAILURE_INJECTED);
  gc_copy_failure_register(&record, 64, GC_FAILURE_INJECTED);
  cr_assert(record.first_bytes == 40 && record.smallest_bytes == 16 && record.total_bytes == 120 && record.count == 3);
  cr_assert_eq(record.count_by_cause[GC_FAILURE_INJECTED], 2);
  gc_copy_failure_reset(&record);
  cr_assert_not(gc_copy_failure_has_failed(&record));
}

Test(copy_failure, merges_to_the_same_in_either_order) {
  const GcCopyFailure records[] = {
      {.count = 2, .first_bytes = 48, .smallest_bytes = 24, .total_bytes = 72, .first_nanos = 20},
      {0},
      {.count = 1, .first_bytes = 32, .smallest_bytes = 32, .total_bytes = 32, .first_nanos = 10},
  };
  GcCopyFailure merged[2] = {0};
  for (size_t i = 0; i < 3; i++) {
    gc_copy_failure_merge(&merged[0], &records[i]);
    gc_copy_failure_merge(&merged[1], &records[2 - i]);
  }
  for (const GcCopyFailure *sum = merged; sum < merged + 2; sum++)
    cr_assert(sum->first_bytes == 32 && sum->smallest_bytes == 24 && sum->total_bytes == 104 && sum->count == 3);
}

Test(copy_failure, ranks_the_types_that_failed_most) {
  GcCopyFailure record = {0};
  for (GcTypeId id = 1; id <= 20; id++)
    gc_copy_failure_rank(&record, (GcFailedType){.type = id, .count = id * 7 % 20 + 1});
  for (size_t row = 0; row < GC_FAILED_TYPES; row++)
    cr_assert_eq(record.types[row].count, 20 - row);
}

Test(copy_failure, leaves_the_object_in_place_as_it_was_and_is_reset_for_the_next_collection) {
  test_start((GcConfig){.stress.evacuation_failure = {true, .count = 1, .interval = 2}}, true);
  roots[0] = new_node(1);
  collect_young();
  gc_identity_hash(&mutator, roots[0]);
  gc_set_mark(roots[0], gc_mark_with_tag(gc_mark(roots[0]), GC_TAG_MONITOR));
  GcRef before = roots[0];
  GcMark mark = gc_mark(before);

  collect_young();

  cr_assert(roots[0] == before && gc_mark(before) == mark);
  cr_assert_eq(last_young.evacuation_failure.count_by_cause[GC_FAILURE_INJECTED], 1);
  cr_assert_eq(last_young.evacuation_failure.types[0].type, node_type);
  collect_young();
  cr_assert_neq(roots[0], before);
  cr_assert_not(gc_copy_failure_has_failed(&last_young.evacuation_failure));
}

Test(copy_failure, counts_each_object_once_when_workers_race_for_it) {
  enum { COUNT = 100000 };
  GcInjection always = {true, .count = 1, .interval = 1};
  test_start((GcConfig){.young_bytes = (size_t)32 * MB, .workers = 4, .stress = {.evacuation_failure = always}}, true);
  roots[0] = new_array(COUNT);
  roots[1] = new_array(COUNT);
  for (size_t i = 0; i < COUNT; i++) {
    GcRef object = i == COUNT / 2 ? new_bytes(0) : new_node(i);
    gc_store(&elements(roots[0])[i], object);
    gc_store(&elements(roots[1])[i], object);
  }

  collect_young();

  const GcCopyFailure *record = &last_young.evacuation_failure;
  cr_assert_eq(record->count, COUNT);
  cr_assert_eq(record->smallest_bytes, GC_ARRAY_ELEMENTS_OFFSET);
  cr_assert_eq(record->total_bytes, (COUNT - 1) * sizeof(Node) + GC_ARRAY_ELEMENTS_OFFSET);
  cr_assert(record->types[0].type == node_type && record->types[0].count == COUNT - 1);
  cr_assert(record->types[1].type == bytes_type && record->types[2].count == 0);
}

Test(copy_failure, a_full_old_generation_fails_promotion_and_a_full_collection_follows) {
  test_start((GcConfig){.max_heap_bytes = (size_t)16 * MB, .young_bytes = (size_t)8 * MB}, true);
  grow_list(&roots[0], (size_t)6 * MB / sizeof(Node));
  collect_full();
  roots[0] = GC_NULL;
  grow_list(&roots[1], (size_t)5 * MB / sizeof(Node));

  collect_young();

  const GcPromotionFailure *failure = &last_young.promotion_failure;
  cr_assert_gt(failure->copies.count, 0);
  cr_assert_eq(failure->copies.count_by_cause[GC_FAILURE_OLD_FULL], failure->copies.count);
  cr_assert_eq(failure->copies.total_bytes, failure->copies.count * sizeof(Node));
  cr_assert_eq(failure->thread_id, mutator.id);
  cr_assert(last_full.id == last_young.id + 1 && last_full.cause == GC_CAUSE_PROMOTION_FAILURE);
  cr_assert_eq(checked_length(roots[1]), (size_t)5 * MB / sizeof(Node));
}

Test(copy_failure, a_seed_provokes_both_kinds_in_a_small_program) {
  GcInjection often = {true, .count = 20, .interval = 2};
  test_start(
      (GcConfig){.stress = {.seed = 3, .young_interval = 100, .promotion_failure = often, .evacuation_failure = often}},
      true);
  grow_list(&roots[0], 2000);
  cr_assert(gc_statistics().promotion_failures > 0 && gc_statistics().evacuation_failures > 0);
  cr_assert_eq(checked_length(roots[0]), 2000);
}
