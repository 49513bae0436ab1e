// Walking the heap for tools. Dead objects leave no trace that could be parsed, so a walk follows references, with a
// bitmap of its own. It reads the types as they were defined, not the layouts that collections use.
#include "gc/inspect.h"

#include "gc/layout.h"

void gc_visit_fields(GcRef object, GcFieldVisitor *visitor) {
  const GcType *type = gc_type(gc_type_id(object));
  if (type->kind == GC_KIND_REFERENCE_ARRAY) {
    GcRef *elements = gc_array_elements(object);
    for (int32_t i = 0, length = gc_array_length(object); i < length; i++)
      if (elements[i] != GC_NULL)
        visitor->visit(visitor, object, &elements[i], false);
  }
  uint32_t referent_offset = gc_kind_has_referent(type->kind) ? type->referent_offset : 0;
  for (uint32_t i = 0; i < type->reference_count; i++) {
    GcRef *field = gc_field(object, type->reference_offsets[i]);
    if (*field != GC_NULL && type->reference_offsets[i] != referent_offset)
      visitor->visit(visitor, object, field, false);
  }
  if (referent_offset != 0 && *gc_field(object, referent_offset) != GC_NULL) {
    bool inactive = type->kind == GC_KIND_FINAL && *gc_field(object, type->inactive_offset) != GC_NULL;
    visitor->visit(visitor, object, gc_field(object, referent_offset), !inactive);
  }
}

typedef struct {
  GcRootVisitor roots;
  GcFieldVisitor fields;
  uint8_t *seen; // A bit for each reference.
  GcStack unvisited;
} Walk;

static void reach(Walk *walk, GcRef object) {
  if (object == GC_NULL || walk->seen[object / 8] >> object % 8 & 1)
    return;
  walk->seen[object / 8] |= (uint8_t)(1 << object % 8);
  gc_stack_push(&walk->unvisited, object);
}

// NOLINTBEGIN(readability-non-const-parameter): other visitors write through these signatures.
static void reach_root(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  (void)root;
  reach((Walk *)self, *slot);
}

static void reach_field(GcFieldVisitor *self, GcRef object, GcRef *slot, bool is_referent) {
  (void)object, (void)is_referent;
  reach(GC_CONTAINER(self, Walk, fields), *slot);
}
// NOLINTEND(readability-non-const-parameter)

void gc_walk_heap(GcObjectVisitor *visitor) {
  size_t seen_bytes = gc_heap_range().end / 8;
  Walk walk = {.roots = {.visit = reach_root}, .fields = {reach_field}, .seen = gc_table_map(seen_bytes)};
  gc_visit_roots(&walk.roots);
  while (!gc_stack_is_empty(&walk.unvisited)) {
    GcRef object = (GcRef)gc_stack_pop(&walk.unvisited);
    visitor->visit(visitor, object);
    reach(&walk, gc_type_owner(gc_type_id(object)));
    gc_visit_fields(object, &walk.fields);
  }
  gc_stack_free(&walk.unvisited);
  gc_table_unmap(walk.seen, seen_bytes);
}
