// Young collections, and the barrier that feeds them.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>

static void start(void) {
  test_start(
      (GcConfig){.initial_heap_bytes = (size_t)64 * MB, .young_bytes = (size_t)8 * MB, .max_tenuring_threshold = 2},
      true);
}

TestSuite(young, .init = start);

Test(young, moves_a_survivor_with_its_hash_and_lock_and_ages_it) {
  GcRef before = roots[0] = new_node(5);
  uint32_t hash = gc_identity_hash(&mutator, before);
  gc_set_mark(before, gc_mark_with_tag(gc_mark(before), GC_TAG_THIN));
  new_node(6);

  collect_young();

  cr_assert_neq(roots[0], before);
  cr_assert_eq(node(roots[0])->value, 5);
  cr_assert_eq(gc_identity_hash(&mutator, roots[0]), hash);
  cr_assert_eq(gc_mark_tag(gc_mark(roots[0])), GC_TAG_THIN);
  cr_assert_eq(gc_mark_age(gc_mark(roots[0])), 1);
  cr_assert_eq(last_young.before.used_bytes, 2 * sizeof(Node));
  cr_assert_eq(last_young.after.used_bytes, sizeof(Node));
  cr_assert_eq(last_young.bytes_by_age[1], sizeof(Node));
}

Test(young, promotes_an_object_that_keeps_surviving) {
  roots[0] = new_node(1);
  collect_young();
  cr_assert(gc_is_young(roots[0]));
  collect_young();
  collect_young();
  cr_assert_not(gc_is_young(roots[0]));
  cr_assert_eq(gc_usage().old_bytes, sizeof(Node));
}

Test(young, finds_an_object_that_only_an_old_one_holds) {
  roots[0] = gc_allocate_old(&mutator, node_type);
  GcRef child = new_node(9);
  gc_store(&node(roots[0])->other, child);
  for (int i = 0; i < 4; i++) {
    collect_young();
    cr_assert_eq(node(node(roots[0])->other)->value, 9);
  }
}

Test(young, sees_stores_that_were_made_in_bulk) {
  roots[0] = new_array(1000);
  roots[1] = gc_allocate_old(&mutator, node_type);
  collect_full();
  GcRef child = new_node(3);
  for (size_t i = 0; i < 1000; i++)
    elements(roots[0])[i] = child;
  gc_write_barrier_range(elements(roots[0]), 1000);
  node(roots[1])->next = child;
  gc_write_barrier_object(roots[1]);

  collect_young();

  cr_assert_neq(node(roots[1])->next, child);
  cr_assert_eq(elements(roots[0])[999], node(roots[1])->next);
}

Test(young, dirties_exactly_the_slots_of_a_range) {
  enum { LENGTH = 200 };
  roots[0] = new_array(LENGTH);
  collect_full();
  GcRef *slots = elements(roots[0]);
  size_t wrong = 0;
  for (size_t first = 0; first < 70; first += 3)
    for (size_t count = 0; first + count <= LENGTH; count += 7) {
      gc_write_barrier_range(slots + first, count);
      for (GcRef *slot = slots - 2; slot < slots + LENGTH + 2; slot++)
        wrong += ((*gc_card(slot) & gc_card_bit(slot)) != 0) != (slot >= slots + first && slot < slots + first + count);
      collect_young();
    }
  cr_assert_eq(wrong, 0);
}

Test(young, never_copies_a_large_array_and_frees_a_dead_one) {
  GcRef before = roots[0] = new_bytes(200 * KB);
  new_bytes(MB);
  for (int i = 0; i < 4; i++) {
    collect_young();
    cr_assert_eq(roots[0], before);
  }
  cr_assert_not(gc_is_young(roots[0]));
  cr_assert_eq(gc_usage().used_bytes, gc_object_size_bytes(roots[0]));
}

Test(young, lets_arrays_larger_than_eden_die_young) {
  for (int i = 0; i < 20; i++)
    new_bytes(10 * MB);
  cr_assert_eq(gc_statistics().collections[GC_FULL], 0);
}

Test(young, stops_copying_while_everything_survives_and_starts_again) {
  size_t length = 0;
  for (; gc_statistics().collections[GC_YOUNG] < 3; length++)
    grow_list(&roots[0], 1);
  cr_assert(last_young.wholesale);
  for (size_t i = 0; i < (size_t)80 * MB / sizeof(Node); i++)
    new_node(0);
  cr_assert_not(last_young.wholesale);
  cr_assert_eq(checked_length(roots[0]), length);
}

Test(young, loses_nothing_that_was_stored_while_the_barrier_rested) {
  roots[1] = gc_allocate_old(&mutator, node_type);
  while (!gc_cards_suspended)
    grow_list(&roots[0], 1);
  GcRef child = new_node(9);
  gc_store(&node(roots[1])->other, child);
  collect_young();
  cr_assert(last_young.wholesale && !gc_cards_suspended);
  collect_young();
  cr_assert_eq(node(node(roots[1])->other)->value, 9);
}

Test(young, examines_eden_again_after_a_collection_that_was_asked_for) {
  while (!gc_cards_suspended)
    grow_list(&roots[0], 1);
  collect_full();
  new_node(0);
  collect_young();
  cr_assert_not(last_young.wholesale);
  cr_assert_eq(last_young.promoted_bytes, 0);
}

Test(young, updates_or_clears_weak_roots) {
  weak_roots[0] = roots[0] = new_node(1);
  weak_roots[1] = new_node(2);
  collect_young();
  cr_assert_eq(weak_roots[0], roots[0]);
  cr_assert_eq(weak_roots[1], GC_NULL);
}
