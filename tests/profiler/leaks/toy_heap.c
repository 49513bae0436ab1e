#include "tests/profiler/leaks/toy_heap.h"

#include "profiler/text.h"

Toy toy;

static void visit_roots(GcHooks *hooks, GcRootVisitor *visitor) {
  (void)hooks;
  static const char *const names[TOY_ROOTS] = {"global 0", "global 1", "global 2", "global 3"};
  visitor->visit(visitor, &toy.local, &(GcRoot){.kind = GC_ROOT_STACK, .name = "local"});
  for (size_t i = 0; i < TOY_ROOTS; i++)
    visitor->visit(visitor, &toy.globals[i], &(GcRoot){.kind = GC_ROOT_GLOBAL, .name = names[i]});
}

static GcTypeId define_reference(GcKind kind, const char *name) {
  static const uint32_t offsets[] = {REFERENT, REFERENT + 4};
  static const char *const names[] = {"referent", "pending"};
  return gc_type_define(&(GcType){.kind = kind,
                                  .size_bytes = 16,
                                  .reference_count = 2,
                                  .reference_offsets = offsets,
                                  .referent_offset = REFERENT,
                                  .pending_offset = REFERENT + 4,
                                  .name = name,
                                  .reference_names = names});
}

void toy_start(void) {
  static GcHooks hooks = {.visit_roots = visit_roots};
  static const uint32_t offsets[] = {NODE_NEXT, NODE_DATA};
  static const char *const names[] = {"next", "data"};
  cr_assert_null(gc_start(&(GcConfig){.max_heap_bytes = 256 << 20, .young_bytes = 4 << 20, .workers = 1}));
  toy.node = gc_type_define(&(GcType){.size_bytes = NODE_BYTES,
                                      .reference_count = 2,
                                      .reference_offsets = offsets,
                                      .name = "Node",
                                      .reference_names = names});
  toy.bytes = gc_type_define(&(GcType){.kind = GC_KIND_DATA_ARRAY, .name = "byte[]"});
  toy.array = gc_type_define(&(GcType){.kind = GC_KIND_REFERENCE_ARRAY, .name = "Node[]"});
  toy.weak = define_reference(GC_KIND_WEAK, "Weak");
  toy.soft = define_reference(GC_KIND_SOFT, "Soft");
  gc_add_hooks(&hooks);
  gc_attach(&toy.mutator, 1);
}

GcRef toy_bytes(int32_t length) { return gc_allocate_array(&toy.mutator, toy.bytes, length); }

void toy_churn(size_t size_bytes) {
  for (size_t done = 0; done < size_bytes; done += 1024)
    toy_bytes(1024 - GC_ARRAY_ELEMENTS_OFFSET);
}

void toy_push(GcRef *root, int32_t data_bytes) {
  GcRef node = gc_allocate(&toy.mutator, toy.node);
  gc_store(gc_field(node, NODE_NEXT), *root);
  *root = node;
  if (data_bytes > 0) {
    GcRef data = toy_bytes(data_bytes - GC_ARRAY_ELEMENTS_OFFSET);
    gc_store(gc_field(*root, NODE_DATA), data);
  }
}

const Findings *toy_search(void) {
  static Findings findings;
  gc_stop_world(&toy.mutator);
  leak_finder_search(&(LeakQuestion){.trigger = "in a test"}, &findings);
  gc_resume_world();
  return &findings;
}

const char *toy_chain(const Holder *holder, size_t index) {
  static Text text;
  cr_assert_lt(index, holder->chains.count);
  const Chain *chain = &holder->chains.items[index];
  text = text_format("%s", chain->steps.items[0].name);
  for (const ChainStep *step = chain->steps.items + 1; step < chain->steps.items + chain->steps.count; step++)
    text = text_format("%s %s", text.chars,
                       step->kind == STEP_CLASS     ? "class"
                       : step->kind == STEP_ELEMENT ? "element"
                                                    : step->name);
  return text.chars;
}
