// Pins.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>
#include <pthread.h>

static void start(void) { test_start((GcConfig){.stress.poison = true}, true); }

TestSuite(pin_counter, .init = start);

Test(pin_counter, keeps_an_object_alive_and_in_place_until_the_last_release) {
  new_bytes(5000);
  GcRef pinned = weak_roots[0] = new_node(4);
  GcRef child = new_node(5);
  gc_store(&node(pinned)->next, child);
  gc_pin(pinned);
  gc_pin(pinned);
  collect_young();
  cr_assert_eq(last_young.evacuation_failure.count_by_cause[GC_FAILURE_PINNED], 1);
  cr_assert_eq(last_young.pinned_objects, 1);
  gc_unpin(pinned);
  collect_full();
  cr_assert(weak_roots[0] == pinned && node(node(pinned)->next)->value == 5);
  gc_unpin(pinned);
  collect_full();
  cr_assert_eq(weak_roots[0], GC_NULL);
}

Test(pin_counter, lets_its_neighbours_move) {
  roots[0] = new_node(1);
  GcRef pinned = new_node(2);
  GcRef before = roots[0];
  gc_pin(pinned);
  collect_young();
  cr_assert_neq(roots[0], before);
}

Test(pin_counter, does_not_starve_allocation_when_there_are_many) {
  for (size_t i = 0; i < 1000; i++) {
    gc_pin(new_node(i));
    new_bytes(20 * KB);
  }
  collect_young();
  cr_assert_eq(last_young.pinned_objects, 1000);
}

static void *pin_often(void *unused) {
  GcMutator self;
  gc_attach(&self, 1);
  for (size_t i = 0; i < 100000; i++) {
    gc_pin(roots[0]);
    gc_pin(roots[0]);
    gc_unpin(roots[0]);
  }
  gc_detach(&self);
  return unused;
}

Test(pin_counter, counts_exactly_across_threads) {
  roots[0] = new_node(1);
  pthread_t threads[4];
  for (size_t i = 0; i < 4; i++)
    cr_assert_eq(pthread_create(&threads[i], NULL, pin_often, NULL), 0);
  for (size_t i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  cr_assert_eq(gc_pin_count(roots[0]), 400000);
}

Test(pin_counter, dies_on_a_release_too_many, .exit_code = FATAL_STATUS) {
  GcRef object = new_node(1);
  gc_pin(object);
  gc_unpin(object);
  expect_fatal("unbalanced");
  gc_unpin(object);
}
