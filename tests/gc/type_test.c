// Types, their names and their owners.
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>
#include <stdio.h>

static GcTypeId died;
static size_t deaths;

static void note_deaths(GcHooks *self, const GcTypeId *ids, size_t count) {
  (void)self;
  deaths += count;
  died = count > 0 ? ids[0] : died;
}

static void name_type(GcHooks *self, GcTypeId id, GcName *name) {
  (void)self;
  snprintf(name->text, sizeof name->text, "Late%u", id);
}

static void start(void) {
  static GcHooks hooks = {.types_died = note_deaths, .name_type = name_type};
  test_start((GcConfig){.stress.poison = true}, true);
  gc_add_hooks(&hooks);
}

TestSuite(type, .init = start);

static GcTypeId define_owned(bool permanent) {
  GcTypeId id = gc_type_define(&(GcType){.size_bytes = 12, .permanent = permanent});
  gc_allocate_old(&mutator, node_type); // A gap, so that the owner moves.
  gc_type_set_owner(id, gc_allocate_old(&mutator, node_type));
  node(gc_type_owner(id))->value = id;
  return id;
}

Test(type, an_instance_keeps_the_owner_alive_and_the_id_is_reused_after_both_die) {
  GcTypeId id = define_owned(false);
  roots[0] = gc_allocate(&mutator, id);
  GcRef before = gc_type_owner(id);
  collect_full();
  cr_assert(deaths == 0 && gc_type_owner(id) != before && node(gc_type_owner(id))->value == id);
  roots[0] = GC_NULL;
  collect_full();
  cr_assert(deaths == 1 && died == id && gc_type_owner(id) == GC_NULL);
  gc_type_free(id);
  cr_assert_null(gc_type(id));
  cr_assert_eq(define_owned(false), id);
}

Test(type, a_permanent_owner_is_a_root) {
  GcTypeId id = define_owned(true);
  collect_full();
  cr_assert(deaths == 0 && node(gc_type_owner(id))->value == id);
}

Test(type, names_come_from_the_definition_or_else_from_a_hook) {
  GcName field = gc_field_name(node_type, offsetof(Node, other));
  GcName late = gc_type_name(define_owned(false));
  cr_assert_str_eq(field.text, "Node.other");
  cr_assert_str_eq(late.text, "Late4");
}

Test(type, refuses_a_reference_outside_the_instance, .exit_code = FATAL_STATUS) {
  expect_fatal("offset 16");
  gc_type_define(&(GcType){.size_bytes = 16, .reference_count = 1, .reference_offsets = (uint32_t[]){16}});
}
