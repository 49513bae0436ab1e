// Reading the heap, for tools. The caller has stopped the world, or is a hook that sees the heap whole.
#pragma once

#include "gc/hooks.h"
#include "gc/value.h"

// Visits every strong root: the hooks', the owners of permanent types, pins and the pending list. It leaves out slots
// that hold no object. The visitor must not change a slot.
void gc_visit_roots(GcRootVisitor *visitor);

typedef void GcFieldVisitor(void *state, const GcRef *slot);

// Visits the fields or elements of `object` that hold something strongly. The edge to its type's owner is not among
// them. Returns the slot of a referent that is not held strongly and is not null, or else NULL. It is inlined so that
// `visit` can be too.
static inline __attribute__((always_inline)) const GcRef *gc_visit_fields(GcRef object, GcFieldVisitor *visit,
                                                                          void *state) {
  const GcType *type = gc_type(gc_type_id(object));
  if (type->kind == GC_KIND_REFERENCE_ARRAY) {
    const GcRef *elements = (const GcRef *)gc_array_elements(object), *end = elements + gc_array_length(object);
    for (const GcRef *slot = elements + gc_fixed_length(type); slot < end; slot++)
      if (gc_is_object(*slot))
        visit(state, slot);
  }
  const GcRef *referent = gc_kind_has_referent(type->kind) ? gc_field(object, type->referent_offset) : NULL;
  for (uint32_t i = 0; i < type->reference_count; i++) {
    const GcRef *slot = gc_field(object, type->reference_offsets[i]);
    if (gc_is_object(*slot) && slot != referent)
      visit(state, slot);
  }
  if (referent == NULL || !gc_is_object(*referent))
    return NULL;
  if (type->kind != GC_KIND_FINAL || *gc_field(object, type->inactive_offset) == GC_NULL)
    return referent;
  visit(state, referent);
  return NULL;
}

typedef struct GcObjectVisitor {
  void (*visit)(struct GcObjectVisitor *self, GcRef object);
} GcObjectVisitor;

// Visits once each object that the roots reach by any edge, referents and owners included. The same heap gives the
// same order. Nothing moves. Returns false, having visited none, if the system has no memory for it.
bool gc_walk_heap(GcObjectVisitor *visitor);

// The same, and also the garbage made since the last collection, with all that it reaches. Older garbage cannot be
// found. It is not for a collection's hooks.
bool gc_walk_heap_and_garbage(GcObjectVisitor *visitor);

// Every object lies in [first, end), so a tool can keep a bit for each reference. Much of the range may be unused.
typedef struct {
  GcRef first, end;
} GcRange;
GcRange gc_heap_range(void);

// Traces the heap and checks every header, reference and card on the way.
typedef struct {
  bool sound;
  char damage[1024];     // What is wrong, if it is not sound.
  uint64_t object_count; // Of the strongly reachable objects.
  uint64_t fingerprint;  // Of their graph and contents, whatever their addresses and ages.
} GcVerdict;
GcVerdict gc_verify(void);
