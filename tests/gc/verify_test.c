// Each test plants one kind of damage, and sees the verifier name it.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>
#include <string.h>

static void start(void) {
  test_start((GcConfig){0}, false);
  grow_list(&roots[0], 3);
  cr_assert(gc_verify().sound);
}

TestSuite(verify, .init = start);

static void assert_damage(const char *words) {
  GcVerdict verdict = gc_verify();
  cr_assert(!verdict.sound && strstr(verdict.damage, words) != NULL, "the verdict is: %s", verdict.damage);
}

Test(verify, catches_a_missed_write_barrier) {
  collect_full();
  GcRef young = new_node(1);
  node(roots[0])->other = young;
  assert_damage("Node.other");
  assert_damage("write barrier");
}

Test(verify, catches_a_reference_that_was_no_root_during_a_collection) {
  GcRef unrooted = new_node(1);
  collect_young();
  roots[1] = unrooted;
  assert_damage("free memory");
}

Test(verify, catches_a_stale_weak_root) {
  GcRef unrooted = new_node(1);
  collect_young();
  weak_roots[0] = unrooted;
  assert_damage("free memory");
}

Test(verify, catches_a_wild_reference) {
  node(roots[0])->other = UINT32_MAX;
  assert_damage("outside the heap");
}

Test(verify, catches_a_reference_into_an_object) {
  node(roots[0])->other = roots[0] + 1;
  assert_damage("inside another object");
}

Test(verify, catches_an_unknown_type) {
  gc_set_mark(roots[0], (GcMark)999 << GC_MARK_TYPE_SHIFT);
  assert_damage("no valid type");
}

Test(verify, catches_a_header_that_was_not_restored) {
  GcMark mark = gc_mark(roots[0]);
  gc_set_mark(roots[0], mark | GC_MARK_KEPT);
  assert_damage("still forwarded");
  gc_set_mark(roots[0], gc_mark_with_payload(mark, 1));
  assert_damage("still forwarded");
}

Test(verify, catches_a_wrong_array_length) {
  roots[2] = new_array(2);
  roots[1] = new_node(1);
  *gc_field(roots[2], GC_ARRAY_LENGTH_OFFSET) = 4;
  assert_damage("overlaps");
  *gc_field(roots[2], GC_ARRAY_LENGTH_OFFSET) = UINT32_MAX;
  assert_damage("negative length");
  roots[1] = GC_NULL;
  *gc_field(roots[2], GC_ARRAY_LENGTH_OFFSET) = INT32_MAX;
  assert_damage("overruns");
}

Test(verify, has_a_fingerprint_that_ignores_moves_but_not_data_edges_or_hashes) {
  uint64_t fingerprint = gc_verify().fingerprint;
  collect_young();
  collect_full();
  cr_assert_eq(gc_verify().fingerprint, fingerprint);
  cr_assert_eq(gc_verify().object_count, 3);

  node(roots[0])->value ^= 1;
  cr_assert_neq(gc_verify().fingerprint, fingerprint);
  node(roots[0])->value ^= 1;
  node(roots[0])->other = roots[0];
  cr_assert_neq(gc_verify().fingerprint, fingerprint);
  node(roots[0])->other = GC_NULL;
  cr_assert_eq(gc_verify().fingerprint, fingerprint);
  gc_identity_hash(&mutator, roots[0]);
  cr_assert_neq(gc_verify().fingerprint, fingerprint);
}

static GcRef neglected;

static void visit_unless_young_only(GcHooks *self, GcRootVisitor *visitor) {
  (void)self;
  if (!visitor->young_only)
    visitor->visit(visitor, &neglected, &(GcRoot){.name = "neglected"});
}

Test(verify_after, dies_when_a_collection_drops_a_root, .exit_code = FATAL_STATUS) {
  test_start((GcConfig){0}, true);
  gc_add_hooks(&(GcHooks){.visit_roots = visit_unless_young_only});
  neglected = new_node(1);
  expect_fatal("after GC(0): the root \"neglected\"");
  collect_young();
}

static void corrupt(GcHooks *self, GcRootVisitor *visitor) {
  (void)self;
  if (visitor->young_only)
    node(roots[0])->value++;
}

Test(verify_after, dies_when_a_collection_changes_an_object, .exit_code = FATAL_STATUS) {
  test_start((GcConfig){0}, true);
  gc_add_hooks(&(GcHooks){.visit_weak_roots = corrupt});
  roots[0] = new_node(1);
  expect_fatal("the graph changed");
  collect_young();
}
