#include "tests/profiler/leaks/toy_heap.h"

#include "profiler/leaks/sampler.h"

#include <sys/resource.h>

enum { ITEMS = 4000, DATA_BYTES = 1024, ITEM_BYTES = NODE_BYTES + DATA_BYTES, CHURN_BYTES = 8192 };

static void start_sampling(void) {
  toy_start();
  sampler_start(SAMPLER_DENSE, NULL);
}

TestSuite(finder, .init = start_sampling, .fini = sampler_stop);

static void leak_into(GcRef *root) {
  for (int i = 0; i < ITEMS; i++) {
    toy_push(root, DATA_BYTES);
    toy_churn(CHURN_BYTES);
  }
}

static const Holder *largest_holder(VerdictKind verdict) {
  const Findings *found = toy_search();
  cr_assert_null(found->search.problem);
  cr_assert_gt(found->count, 0);
  cr_assert_eq(found->holders->verdict, verdict, "%s", found->holders->reason);
  return found->holders;
}

Test(finder, names_a_growing_list_with_its_exact_size) {
  leak_into(&toy.globals[0]);
  const Holder *leak = largest_holder(VERDICT_GROWING);
  cr_assert_eq(leak->retained_bytes, (uint64_t)ITEMS * ITEM_BYTES);
  cr_assert_eq(leak->objects, 2 * ITEMS);
  cr_assert_str_eq(toy_chain(leak, 0), "global 0 Node.next Node.data");
}

Test(finder, tells_a_leak_from_a_larger_table_built_first) {
  for (int i = 0; i < 2 * ITEMS; i++)
    toy_push(&toy.globals[1], DATA_BYTES);
  leak_into(&toy.globals[0]);
  const Holder *holders = largest_holder(VERDICT_STEADY);
  cr_assert_eq(holders[0].retained_bytes, (uint64_t)2 * ITEMS * ITEM_BYTES);
  cr_assert_eq(holders[1].verdict, VERDICT_GROWING);
  cr_assert_eq(holders[1].retained_bytes, (uint64_t)ITEMS * ITEM_BYTES);
}

Test(finder, calls_a_ring_buffer_steady) {
  toy.globals[0] = gc_allocate_array(&toy.mutator, toy.array, ITEMS);
  for (int i = 0; i < 10 * ITEMS; i++) {
    GcRef data = toy_bytes(DATA_BYTES);
    gc_store((GcRef *)gc_array_elements(toy.globals[0]) + i % ITEMS, data);
  }
  cr_assert_str_eq(toy_chain(largest_holder(VERDICT_STEADY), 0), "global 0 element");
}

Test(finder, does_not_take_the_slow_renewal_of_an_older_table_for_growth) {
  sampler_stop();
  toy.globals[0] = gc_allocate_array(&toy.mutator, toy.array, 4 * ITEMS);
  for (int i = 0; i < 6 * ITEMS; i++) {
    if (i == 4 * ITEMS)
      sampler_start(SAMPLER_DENSE, NULL);
    GcRef data = toy_bytes(DATA_BYTES);
    gc_store((GcRef *)gc_array_elements(toy.globals[0]) + i % (4 * ITEMS), data);
  }
  cr_assert_gt(largest_holder(VERDICT_STEADY)->retained_bytes, (uint64_t)4 * ITEMS * DATA_BYTES);
}

Test(finder, calls_a_queue_that_falls_behind_growing) {
  toy.globals[0] = gc_allocate_array(&toy.mutator, toy.array, 10 * ITEMS);
  for (int i = 0; i < 10 * ITEMS; i++) {
    GcRef data = toy_bytes(DATA_BYTES), *slots = gc_array_elements(toy.globals[0]);
    gc_store(slots + i * 3 / 4, GC_NULL);
    gc_store(slots + i, data);
  }
  cr_assert_str_eq(toy_chain(largest_holder(VERDICT_GROWING), 0), "global 0 element");
}

Test(finder, prefers_a_lasting_root_to_a_nearer_local_variable) {
  leak_into(&toy.globals[2]);
  toy.local = toy.globals[2];
  for (int i = 0; i < ITEMS / 10; i++)
    toy.local = *gc_field(toy.local, NODE_NEXT);
  const Holder *leak = largest_holder(VERDICT_GROWING);
  cr_assert_str_eq(toy_chain(leak, 0), "global 2 Node.next Node.data");
  cr_assert_str_eq(toy_chain(leak, 1), "local", "the second holder is named too");
  cr_assert_eq(leak->retained_bytes, (uint64_t)ITEMS * ITEM_BYTES);
}

Test(finder, leaves_out_of_the_size_what_something_else_holds) {
  leak_into(&toy.globals[0]);
  toy.globals[1] = *gc_field(toy.globals[0], NODE_DATA);
  cr_assert_eq(largest_holder(VERDICT_GROWING)->retained_bytes, (uint64_t)ITEMS * ITEM_BYTES - DATA_BYTES);
}

static void hold_only_through(GcTypeId reference) {
  leak_into(&toy.local);
  toy.globals[0] = gc_allocate(&toy.mutator, reference);
  gc_store(gc_field(toy.globals[0], REFERENT), toy.local);
  toy.local = GC_NULL;
}

Test(finder, does_not_follow_a_weak_reference) {
  hold_only_through(toy.weak);
  const Findings *found = toy_search();
  cr_assert_eq(found->count, 0);
  cr_assert_eq(found->search.live_objects, 1);
}

Test(finder, does_not_call_softly_held_data_a_leak) {
  hold_only_through(toy.soft);
  cr_assert_eq(largest_holder(VERDICT_STEADY)->retained_bytes, (uint64_t)ITEMS * ITEM_BYTES);
}

Test(finder, follows_an_object_to_the_owner_of_its_type) {
  GcTypeId plugin = gc_type_define(&(GcType){.size_bytes = 8, .name = "Plugin"});
  gc_type_set_owner(plugin, gc_allocate_old(&toy.mutator, toy.node));
  toy.globals[0] = gc_allocate(&toy.mutator, plugin);
  leak_into(&toy.local);
  gc_store(gc_field(gc_type_owner(plugin), NODE_DATA), toy.local);
  toy.local = GC_NULL;
  cr_assert_str_eq(toy_chain(largest_holder(VERDICT_GROWING), 0), "global 0 class Node.next Node.data");
}

Test(finder, folds_a_list_of_millions) {
  enum { LENGTH = 2 * 1000 * 1000 };
  for (int i = 0; i < LENGTH; i++)
    toy_push(&toy.globals[0], 0);
  const Holder *leak = largest_holder(VERDICT_GROWING);
  cr_assert_eq(leak->objects, LENGTH);
  cr_assert_str_eq(toy_chain(leak, 0), "global 0 Node.next");
  cr_assert_gt(leak->chains.items->steps.items[1].repeats, LENGTH * 0.99);
}

Test(finder, measures_without_the_sampler_but_gives_no_verdict) {
  gc_stop_world(&toy.mutator);
  sampler_stop();
  gc_resume_world();
  leak_into(&toy.globals[3]);
  const Holder *holder = largest_holder(VERDICT_UNDECIDED);
  cr_assert_eq(holder->retained_bytes, (uint64_t)ITEMS * ITEM_BYTES);
  cr_assert_str_eq(toy_chain(holder, 0), "global 3 Node.next Node.data");
}

// Gives every array a hash and a lock, and returns a digest of their whole mark words.
static uint64_t hash_lock_and_digest(void) {
  uint64_t digest = 0;
  for (GcRef node = toy.globals[0]; node != GC_NULL; node = *gc_field(node, NODE_NEXT)) {
    GcRef data = *gc_field(node, NODE_DATA);
    if (gc_mark_hash(gc_mark(data)) == 0) {
      gc_identity_hash(&toy.mutator, data);
      gc_set_mark(data, gc_mark_with_tag(gc_mark(data), GC_TAG_THIN));
    }
    digest = digest * 31 + gc_mark(data);
  }
  return digest;
}

Test(finder, leaves_hashes_locks_and_ages_as_they_were) {
  leak_into(&toy.globals[0]);
  uint64_t before = hash_lock_and_digest();
  cr_assert_gt(largest_holder(VERDICT_GROWING)->samples, 10);
  cr_assert_eq(hash_lock_and_digest(), before);
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) // They cannot live under such a limit.
Test(finder, says_so_and_changes_nothing_when_the_system_has_no_memory) {
  if (getenv("EMULATOR"))
    cr_skip_test("qemu-user ignores the limit");
  leak_into(&toy.globals[0]);
  uint64_t before = hash_lock_and_digest();

  struct rlimit usual;
  cr_assert_eq(getrlimit(RLIMIT_AS, &usual), 0);
  cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){0, usual.rlim_max}), 0);
  const Findings *found = toy_search();
  cr_assert_eq(setrlimit(RLIMIT_AS, &usual), 0);
  cr_assert_not_null(found->search.problem);
  cr_assert_eq(hash_lock_and_digest(), before);
}
#endif
