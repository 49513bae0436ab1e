// Reading the heap, for tools. The caller has stopped the world, or is a hook that sees the heap whole.
#pragma once

#include "gc/hooks.h"

// Visits every strong root: the hooks', the owners of permanent types, pins and the pending list. It leaves out null
// slots. The visitor must not change a slot.
void gc_visit_roots(GcRootVisitor *visitor);

typedef struct GcFieldVisitor {
  // `is_referent` marks the slot that a soft, weak, phantom or active final reference does not hold strongly.
  void (*visit)(struct GcFieldVisitor *self, GcRef object, GcRef *slot, bool is_referent);
} GcFieldVisitor;

// Visits the fields or elements of `object` that are not null. The edge to its type's owner is not among them.
void gc_visit_fields(GcRef object, GcFieldVisitor *visitor);

typedef struct GcObjectVisitor {
  void (*visit)(struct GcObjectVisitor *self, GcRef object);
} GcObjectVisitor;

// Visits once each object that the roots reach by any edge, referents and owners included. The same heap gives the
// same order. Nothing moves.
void gc_walk_heap(GcObjectVisitor *visitor);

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
