// Allocation, its samples and its stress modes; starting the heap; walking it; stopping its threads.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <string.h>

static uint64_t samples_of_nodes, samples_of_bytes, sampled_weight;

static void count_sample(GcHooks *self, GcMutator *sampled, GcRef object, uint64_t weight_bytes) {
  (void)self, (void)sampled;
  samples_of_nodes += gc_type_id(object) == node_type;
  samples_of_bytes += gc_type_id(object) == bytes_type && gc_array_length(object) == 56;
  sampled_weight += weight_bytes;
}

Test(allocate, keeps_arrays_of_data_from_between_other_objects_and_counts_them) {
  test_start((GcConfig){0}, true);
  grow_list(&roots[0], 1);
  uint64_t before_bytes = gc_mutator_allocated_bytes(&mutator);
  roots[1] = new_bytes(100);
  grow_list(&roots[0], 1);
  cr_assert_eq(node(node(roots[0])->next) + 1, node(roots[0]));
  cr_assert_eq(gc_mutator_allocated_bytes(&mutator) - before_bytes, gc_object_size_bytes(roots[1]) + sizeof(Node));
  collect_young();
  cr_assert_eq(gc_array_length(roots[1]), 100);
}

Test(allocate, samples_types_in_proportion_to_their_bytes) {
  enum { ROUNDS = 400000, ROUND_BYTES = 96, INTERVAL_BYTES = 100 * ROUND_BYTES };
  test_start((GcConfig){0}, false);
  gc_add_hooks(&(GcHooks){.sampled = count_sample, .sample_interval_bytes = INTERVAL_BYTES});
  for (size_t i = 0; i < ROUNDS; i++) {
    new_node(0);
    new_bytes(56);
  }
  cr_assert_eq(gc_mutator_allocated_bytes(&mutator), (uint64_t)ROUNDS * ROUND_BYTES);
  cr_assert_leq(gc_mutator_allocated_bytes(&mutator) - sampled_weight, 2 * INTERVAL_BYTES);
  cr_assert(samples_of_nodes > 900 && samples_of_nodes < 1100 && samples_of_bytes > 2800 && samples_of_bytes < 3200);
}

Test(allocate, samples_small_objects_that_always_follow_large_ones) {
  test_start((GcConfig){0}, false);
  gc_add_hooks(&(GcHooks){.sampled = count_sample, .sample_interval_bytes = 1200});
  for (size_t i = 0; i < 10000; i++) {
    new_bytes(8000);
    new_node(0);
  }
  cr_assert(samples_of_nodes > 150 && samples_of_nodes < 250, "%zu samples", (size_t)samples_of_nodes);
}

Test(allocate, offers_samples_to_the_last_of_many_sets_of_hooks) {
  static GcHooks idle[GC_MAX_HOOKS - 2];
  test_start((GcConfig){0}, false);
  for (size_t i = 0; i < GC_MAX_HOOKS - 2; i++)
    gc_add_hooks(&idle[i]);
  gc_add_hooks(&(GcHooks){.sampled = count_sample, .sample_interval_bytes = 1});
  grow_list(&roots[0], 100);
  cr_assert_eq(samples_of_nodes, 100);
}

Test(allocate, keeps_objects_aligned_whatever_sizes_the_buffers_take) {
  test_start((GcConfig){0}, true);
  for (int32_t length = 2000; length < 4000; length += 8) {
    new_bytes(length);
    collect_young();
    roots[0] = new_node(1);
    roots[1] = new_bytes(5000); // It goes just behind the buffer.
    cr_assert_eq(gc_type_id(roots[1]), bytes_type);
    cr_assert_eq((uintptr_t)mutator.end % GC_ALIGNMENT_BYTES, 0);
    collect_young();
  }
}

Test(allocate, under_stress_collects_every_time_and_poisons_what_was_left) {
  test_start((GcConfig){.stress = {.young_interval = 1, .full_interval = 10, .poison = true}}, true);
  grow_list(&roots[0], 100);
  cr_assert(gc_statistics().collections[GC_YOUNG] == 90 && gc_statistics().collections[GC_FULL] == 10);
  cr_assert_eq(checked_length(roots[0]), 100);
  GcRef stale = new_node(1);
  new_node(2);
  cr_assert_null(gc_type(gc_type_id(stale)));
}

Test(config, refuses_what_cannot_work_and_says_why) {
  cr_assert(strstr(gc_start(&(GcConfig){.max_heap_bytes = KB}), "Too small"));
  cr_assert(strstr(gc_start(&(GcConfig){.max_heap_bytes = (size_t)40 << 30}), "32 GB"));
  cr_assert(strstr(gc_start(&(GcConfig){.max_heap_bytes = MB, .initial_heap_bytes = (size_t)2 * MB}), "Initial"));
  cr_assert_null(gc_start(&(GcConfig){0}));
  cr_assert(gc_config()->max_heap_bytes > 0 && gc_config()->max_heap_bytes <= gc_machine_memory_bytes() / 2);
  cr_assert(strstr(gc_start(&(GcConfig){0}), "already"));
}

static size_t walked;

static void count_object(GcObjectVisitor *self, GcRef object) {
  (void)self;
  walked += node(object)->value;
}

Test(inspect, walks_each_reachable_object_once) {
  test_start((GcConfig){0}, false);
  grow_list(&roots[0], 100);
  gc_store(&node(roots[0])->other, roots[0]);
  new_node(7);
  gc_pin(new_node(1000));
  gc_walk_heap(&(GcObjectVisitor){count_object});
  cr_assert_eq(walked, 5050 + 1000);
}

static size_t walked_bytes;

static void count_bytes(GcObjectVisitor *self, GcRef object) {
  (void)self;
  walked_bytes += gc_object_size_bytes(object);
}

Test(inspect, finds_all_garbage_made_since_the_last_collection) {
  test_start((GcConfig){.young_bytes = (size_t)32 * MB}, false);
  for (int round = 0; round < 3; round++) { // Later rounds reuse memory that is not zero.
    collect_full();
    size_t made_bytes = walked_bytes = 0;
    for (int32_t length = round; length < 100 * KB; length += length / 32 + 1) {
      made_bytes += gc_object_size_bytes(new_node(1));
      made_bytes += gc_object_size_bytes(new_bytes(length));
      made_bytes += gc_object_size_bytes(new_array(length / 3));
    }
    cr_assert(gc_walk_heap_and_garbage(&(GcObjectVisitor){count_bytes}));
    cr_assert_eq(walked_bytes, made_bytes);
  }
}

static GcMutator poller;
static _Atomic uint64_t polls;

static void *poll_until_asked(void *unused) {
  gc_attach(&poller, 1);
  do
    polls++;
  while (!gc_poll_requested(&poller) || gc_poll(&poller) != GC_REQUEST_EMBEDDER);
  gc_detach(&poller);
  return unused;
}

Test(safepoint, holds_a_polling_thread_still_and_delivers_its_requests) {
  test_start((GcConfig){0}, false);
  pthread_t thread;
  cr_assert_eq(pthread_create(&thread, NULL, poll_until_asked, NULL), 0);
  for (uint64_t seen = 0, stops = 0; stops < 20; stops++) {
    while (polls == seen)
      sched_yield();
    gc_stop_world(&mutator);
    seen = polls;
    collect_full();
    sched_yield();
    cr_assert(polls == seen && !gc_is_running(&poller));
    gc_resume_world();
  }
  gc_request_poll(&poller, GC_REQUEST_EMBEDDER);
  cr_assert_eq(pthread_join(thread, NULL), 0);
}
