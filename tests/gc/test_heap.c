// The fixture of the collector's tests.
#include "tests/gc/test_heap.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

GcMutator mutator;
GcRef roots[TEST_ROOTS], weak_roots[TEST_ROOTS];
GcTypeId node_type, bytes_type, array_type;
GcCollection last_young, last_full;

static void visit_all(GcRef *slots, GcRootVisitor *visitor) {
  for (size_t i = 0; i < TEST_ROOTS; i++)
    visitor->visit(visitor, &slots[i], &(GcRoot){.kind = GC_ROOT_GLOBAL, .name = "test"});
}

static void visit_roots(GcHooks *self, GcRootVisitor *visitor) {
  (void)self;
  visit_all(roots, visitor);
}

static void visit_weak_roots(GcHooks *self, GcRootVisitor *visitor) {
  (void)self;
  visit_all(weak_roots, visitor);
}

static void remember(GcHooks *self, const GcCollection *collection) {
  (void)self;
  *(collection->scope == GC_FULL ? &last_full : &last_young) = *collection;
}

void test_start(GcConfig config, bool verify) {
  static GcHooks hooks = {
      .visit_roots = visit_roots, .visit_weak_roots = visit_weak_roots, .after_collection = remember};
  static const char *const names[] = {"next", "other"};
  config.max_heap_bytes = config.max_heap_bytes != 0 ? config.max_heap_bytes : (size_t)64 * MB;
  config.stress.verify_after = verify;
  const char *error = gc_start(&config);
  CHECK(error == NULL, "%s", error);
  gc_add_hooks(&hooks);
  gc_attach(&mutator, 7);
  node_type = gc_type_define(&(GcType){.name = "Node",
                                       .size_bytes = sizeof(Node),
                                       .reference_count = 2,
                                       .reference_offsets = (uint32_t[]){offsetof(Node, next), offsetof(Node, other)},
                                       .reference_names = names});
  bytes_type = gc_type_define(&(GcType){.name = "Bytes", .kind = GC_KIND_DATA_ARRAY});
  array_type = gc_type_define(&(GcType){.name = "Array", .kind = GC_KIND_REFERENCE_ARRAY});
}

static GcRef allocated(GcRef object) {
  CHECK(object != GC_NULL, "out of memory");
  return object;
}

GcRef new_node(uint64_t value) {
  GcRef object = allocated(gc_allocate(&mutator, node_type));
  node(object)->value = value;
  return object;
}

GcRef new_bytes(int32_t length) { return allocated(gc_allocate_array(&mutator, bytes_type, length)); }
GcRef new_array(int32_t length) { return allocated(gc_allocate_array(&mutator, array_type, length)); }

GcTypeId define_reference(GcKind kind) {
  uint32_t offsets[] = {offsetof(Reference, pending), offsetof(Reference, inactive)};
  return gc_type_define(&(GcType){.kind = kind,
                                  .size_bytes = sizeof(Reference),
                                  .reference_count = 2,
                                  .reference_offsets = offsets,
                                  .referent_offset = offsetof(Reference, referent),
                                  .pending_offset = offsets[0],
                                  .inactive_offset = offsets[1]});
}

void grow_list(GcRef *root, size_t count) {
  for (size_t i = 0; i < count; i++) {
    GcRef head = new_node(*root != GC_NULL ? node(*root)->value + 1 : 1);
    gc_store(&node(head)->next, *root);
    *root = head;
  }
}

uint64_t checked_length(GcRef list) {
  uint64_t length = list != GC_NULL ? node(list)->value : 0;
  uint64_t expected = length;
  for (; list != GC_NULL && node(list)->value == expected; list = node(list)->next)
    expected--;
  CHECK(list == GC_NULL && expected == 0, "the list is broken at %zu", (size_t)expected);
  return length;
}

void collect_young(void) { gc_collect(&mutator, GC_YOUNG, GC_CAUSE_EXPLICIT); }
void collect_full(void) { gc_collect(&mutator, GC_FULL, GC_CAUSE_EXPLICIT); }

static const char *expected_words;

static void exit_if_expected(const char *message) {
  if (strstr(message, expected_words) != NULL)
    _exit(FATAL_STATUS);
  fprintf(stderr, "unexpected: %s\n", message);
}

void expect_fatal(const char *words) {
  expected_words = words;
  gc_set_fatal_handler(exit_if_expected);
}
