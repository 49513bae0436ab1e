// Reference objects. Each behaviour is shown for both kinds of collection.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>

static void start(void) { test_start((GcConfig){.max_heap_bytes = (size_t)16 * MB}, true); }

TestSuite(references, .init = start);

static void refer(GcRef *root, GcKind kind, const GcRef *referent) {
  *root = gc_allocate(&mutator, define_reference(kind));
  gc_store(&reference(*root)->referent, *referent);
}

static bool take_only_pending(GcRef expected) {
  return gc_take_pending_references() == expected && reference(expected)->pending == GC_NULL;
}

Test(references, a_weak_one_follows_its_referent_and_is_cleared_when_that_dies) {
  for (GcScope scope = GC_YOUNG; scope <= GC_FULL; scope++) {
    roots[0] = new_node(1);
    refer(&roots[1], GC_KIND_WEAK, &roots[0]);
    gc_collect(&mutator, scope, GC_CAUSE_EXPLICIT);
    cr_assert(reference(roots[1])->referent == roots[0] && !gc_has_pending_references());
    roots[0] = GC_NULL;
    gc_collect(&mutator, scope, GC_CAUSE_EXPLICIT);
    cr_assert(reference(roots[1])->referent == GC_NULL && take_only_pending(roots[1]));
  }
}

Test(references, a_soft_one_is_cleared_only_to_avoid_running_out) {
  roots[0] = new_bytes(10 * MB);
  refer(&roots[1], GC_KIND_SOFT, &roots[0]);
  roots[0] = GC_NULL;
  collect_young();
  collect_full();
  cr_assert_neq(reference(roots[1])->referent, GC_NULL);
  new_bytes(10 * MB);
  cr_assert(reference(roots[1])->referent == GC_NULL && take_only_pending(roots[1]));
}

Test(references, a_soft_one_is_cleared_even_for_a_request_that_could_never_fit) {
  roots[0] = new_node(1);
  refer(&roots[1], GC_KIND_SOFT, &roots[0]);
  roots[0] = GC_NULL;
  cr_assert_eq(gc_allocate_array(&mutator, array_type, INT32_MAX), GC_NULL);
  cr_assert_eq(reference(roots[1])->referent, GC_NULL);
}

Test(references, a_final_one_revives_its_referent_after_weak_ones_and_before_phantoms) {
  for (GcScope scope = GC_YOUNG; scope <= GC_FULL; scope++) {
    grow_list(&roots[0], 3);
    weak_roots[0] = roots[0];
    refer(&roots[1], GC_KIND_WEAK, &roots[0]);
    refer(&roots[2], GC_KIND_FINAL, &roots[0]);
    refer(&roots[3], GC_KIND_PHANTOM, &roots[0]);
    roots[0] = GC_NULL;

    gc_collect(&mutator, scope, GC_CAUSE_EXPLICIT);
    GcRef revived = reference(roots[2])->referent;
    cr_assert_eq(reference(roots[1])->referent, GC_NULL);
    cr_assert(checked_length(revived) == 3 && reference(roots[2])->inactive == roots[2]);
    cr_assert(reference(roots[3])->referent == revived && weak_roots[0] == revived);
    cr_assert(gc_take_pending_references() == roots[2] && reference(roots[2])->pending == roots[1]);

    reference(roots[2])->referent = GC_NULL;
    gc_collect(&mutator, scope, GC_CAUSE_EXPLICIT);
    cr_assert(take_only_pending(roots[3]) && weak_roots[0] == GC_NULL);
  }
}

Test(references, a_final_one_becomes_pending_once) {
  roots[0] = new_node(1);
  refer(&roots[1], GC_KIND_FINAL, &roots[0]);
  roots[0] = GC_NULL;
  collect_young();
  cr_assert(take_only_pending(roots[1]));
  collect_full();
  cr_assert(!gc_has_pending_references() && checked_length(reference(roots[1])->referent) == 1);
}

Test(references, the_pending_list_is_a_root) {
  roots[0] = new_node(1);
  refer(&roots[1], GC_KIND_WEAK, &roots[0]);
  roots[0] = GC_NULL;
  collect_young();
  weak_roots[0] = roots[1];
  roots[1] = GC_NULL;
  collect_young();
  collect_full();
  cr_assert(weak_roots[0] != GC_NULL && take_only_pending(weak_roots[0]));
}
