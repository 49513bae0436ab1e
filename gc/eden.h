// The room that all mutators allocate from, within the limits of the policy. Nothing here collects.
#pragma once

#include "gc/blocks.h"
#include "gc/inspect.h"

typedef struct {
  size_t least_bytes, most_bytes;
  bool old;
  // A mutator's spent buffer, or NULL. What is left of it is taken back, if it can be, and it is emptied.
  GcSpace *spent;
  // Until a full collection has been tried, the old generation's limit holds; after one, only the heap's.
  bool after_full;
} GcDemand;

// Returns room that is not yet zeroed, or an empty space. A large demand gets whole blocks to itself.
GcSpace gc_eden_take(GcDemand demand);

// The world is stopped. Eden ends with a young collection; the room for old objects, with a full one. Returns
// the bytes of its large objects.
size_t gc_eden_close(bool old_too);

// Visits a copy of the reference of each young object made since the last collection. The world is stopped.
void gc_eden_visit(GcFieldVisitor *visit, void *state);

// The blocks of its large arrays of references. The world is stopped.
size_t gc_eden_reference_blocks(void);

// Whether a young collection has left eden enough to go on with.
bool gc_eden_has_room(void);

// The bytes of objects in each part of the heap.
typedef struct {
  _Atomic size_t eden, survivor, old;
} GcUsedBytes;

extern GcUsedBytes gc_used_bytes;
