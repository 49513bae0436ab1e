// The heap's sizes and the choice of collections, judged by counts and never by time.
#include "gc/blocks.h"
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>
#include <pthread.h>

static uint64_t collections(GcScope scope) { return gc_statistics().collections[scope]; }

Test(policy, lets_large_arrays_die_young_though_some_are_alive_at_every_collection) {
  test_start((GcConfig){0}, false);
  for (int i = 0; i < 100; i++)
    roots[i % 3] = new_bytes(5 * MB);
  cr_assert_eq(collections(GC_FULL), 0);
  cr_assert_eq(gc_usage().old_bytes, 0);
}

Test(policy, lets_the_holders_of_growing_arrays_die_young_with_them) {
  test_start((GcConfig){0}, false);
  for (int i = 0; i < 12; i++) {
    roots[0] = new_node(0);
    for (int32_t length = MB; length <= 16 * MB; length *= 2)
      GC_SET(node(roots[0])->other, new_bytes(length));
  }
  cr_assert_eq(collections(GC_FULL), 0);
  cr_assert_lt(gc_statistics().peak_used_bytes, (size_t)64 * MB);
}

Test(policy, keeps_such_holders_young_after_a_collection_that_found_no_array_alive) {
  test_start((GcConfig){0}, false);
  new_bytes(16 * MB);
  collect_young();
  roots[0] = new_node(0);
  collect_young();
  cr_assert_eq(last_young.tenuring_threshold, GC_MAX_AGE);
}

Test(policy, does_not_keep_dead_old_arrays_in_a_lean_heap_beside_those_that_replaced_them) {
  enum { ARRAYS = 20 };
  test_start((GcConfig){0}, false);
  roots[0] = new_array(ARRAYS);
  for (int i = 0; i < 10 * ARRAYS; i++) {
    GC_SET(elements(roots[0])[i % ARRAYS], new_bytes(MB));
    if (i == ARRAYS)
      collect_full();
  }
  cr_assert_lt(gc_statistics().peak_used_bytes, (size_t)2 * ARRAYS * MB);
}

Test(policy, gives_up_the_room_of_a_dropped_list_slowly_unless_asked_to_collect) {
  test_start((GcConfig){0}, false);
  grow_list(&roots[0], 1500000);
  collect_full();
  size_t room_bytes = gc_usage().old_capacity_bytes;
  for (uint64_t before = collections(GC_FULL); collections(GC_FULL) == before; grow_list(&roots[0], 400000))
    roots[0] = GC_NULL;
  cr_assert_gt(gc_usage().old_capacity_bytes, room_bytes / 2);
  roots[0] = GC_NULL;
  collect_full();
  cr_assert_lt(gc_usage().old_capacity_bytes, room_bytes / 4);
}

Test(policy, does_not_go_on_promoting_wholesale_when_large_arrays_follow_a_growing_list) {
  test_start((GcConfig){.max_heap_bytes = (size_t)256 * MB}, false);
  grow_list(&roots[0], 1000000);
  uint64_t before = collections(GC_FULL);
  for (int i = 0; i < 100; i++)
    roots[1] = new_bytes(8 * MB);
  cr_assert_leq(collections(GC_FULL), before + 1);
}

Test(policy, keeps_large_survivors_within_the_heap) {
  test_start((GcConfig){.max_heap_bytes = (size_t)16 * MB}, true);
  int kept = 0;
  while (kept < TEST_ROOTS && (roots[kept] = gc_allocate_array(&mutator, bytes_type, 2 * MB)) != GC_NULL)
    kept++;
  cr_assert_eq(kept, 7);
  cr_assert_leq(gc_statistics().peak_used_bytes, (size_t)16 * MB);
}

Test(policy, gives_back_the_garbage_of_a_large_eden_before_a_larger_array) {
  test_start((GcConfig){.max_heap_bytes = (size_t)480 * MB, .initial_heap_bytes = (size_t)300 * MB, .roomy = true},
             false);
  for (int i = 0; i < 70; i++)
    new_bytes(MB);
  cr_assert_eq(collections(GC_YOUNG), 0);
  new_bytes(80 * MB);
  cr_assert_lt(gc_usage().used_bytes, (size_t)81 * MB);
}

Test(policy, gives_back_the_memory_of_a_large_eden_before_a_vast_array) {
  test_start((GcConfig){.max_heap_bytes = (size_t)1200 * MB, .initial_heap_bytes = (size_t)210 * MB, .roomy = true},
             false);
  for (int i = 0; i < 55; i++)
    roots[0] = new_bytes(MB); // The last one stands between eden's garbage and the array.
  new_bytes(600 * MB);
  cr_assert_lt(gc_blocks_resident() * GC_BLOCK_BYTES, (size_t)610 * MB);
}

Test(policy, reads_a_vast_new_array_of_references_once_and_not_twice) {
  test_start((GcConfig){.max_heap_bytes = (size_t)256 * MB}, false);
  roots[0] = new_array(10 * MB);
  while (collections(GC_FULL) == 0)
    new_node(0);
  cr_assert_eq(collections(GC_YOUNG), 0);
}

static size_t copied_bytes;

static void count_copies(GcHooks *self, const GcCollection *collection) {
  (void)self;
  if (collection->scope == GC_YOUNG && !collection->wholesale)
    copied_bytes += collection->promoted_bytes + collection->after.survivor_bytes;
}

Test(policy, does_not_copy_all_of_a_queue_that_hangs_from_a_dead_old_node) {
  static GcHooks hooks = {.after_collection = count_copies};
  test_start((GcConfig){0}, false);
  gc_add_hooks(&hooks);
  roots[0] = new_node(0);
  collect_full();
  const size_t queued_bytes = (size_t)200 * MB;
  for (size_t i = 0; i < queued_bytes / sizeof(Node); i++) {
    GcRef next = new_node(i);
    gc_store(&node(roots[0])->next, next);
    roots[0] = next;
  }
  cr_assert_lt(copied_bytes, queued_bytes / 10);
}

Test(policy, examines_only_short_edens_while_everything_survives) {
  static GcHooks hooks = {.after_collection = count_copies};
  test_start((GcConfig){.max_heap_bytes = (size_t)150 * MB, .initial_heap_bytes = (size_t)150 * MB, .roomy = true},
             false);
  while (collections(GC_YOUNG) == 0)
    grow_list(&roots[0], 1000);
  gc_add_hooks(&hooks);
  grow_list(&roots[0], (size_t)60 * MB / sizeof(Node));
  cr_assert_lt(copied_bytes, (size_t)20 * MB);
}

Test(policy, lets_a_lean_heap_grow_by_only_a_third_for_arrays_of_data) {
  enum { LENGTH = 3000, BYTES = 4000 };
  test_start((GcConfig){0}, false);
  roots[0] = new_array(LENGTH);
  for (size_t i = 0; i < (size_t)20 * LENGTH; i++)
    GC_SET(elements(roots[0])[i % LENGTH], new_bytes(BYTES));
  cr_assert_lt(last_full.after.old_capacity_bytes, (size_t)LENGTH * BYTES * 3 / 2);
}

enum { THREADS = 64 };

static void *allocate_garbage(void *unused) {
  GcMutator self;
  gc_attach(&self, 0);
  for (size_t i = 0; i < (size_t)2 * MB / sizeof(Node); i++)
    gc_allocate(&self, node_type);
  gc_detach(&self);
  return unused;
}

static size_t least_eden_bytes = SIZE_MAX;

static void note_eden(GcHooks *self, const GcCollection *collection) {
  (void)self;
  if (collection->before.eden_bytes < least_eden_bytes)
    least_eden_bytes = collection->before.eden_bytes;
}

Test(policy, threads_that_run_out_of_room_together_collect_once) {
  static GcHooks hooks = {.after_collection = note_eden};
  test_start((GcConfig){.young_bytes = (size_t)4 * MB}, false);
  gc_add_hooks(&hooks);
  gc_enter_native(&mutator);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    cr_assert_eq(pthread_create(&threads[i], NULL, allocate_garbage, NULL), 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  cr_assert_gt(collections(GC_YOUNG), 20);
  cr_assert_gt(least_eden_bytes, MB);
}
