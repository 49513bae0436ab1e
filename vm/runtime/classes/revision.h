// What a version of a class has if an agent made it or replaced it. vm/agents/ makes these; a class without one has
// only its first file.
#pragma once

#include "gc/base/list.h"
#include "vm/runtime/classes/class.h"

typedef struct Revision {
  uint32_t serial;                // 0 in a first file.
  ClassFile *older;               // The next version that is not freed yet. The list ends with the first file.
  Bytes original;                 // What a retransformation starts from.
  const uint32_t *member_offsets; // Of a later file's fields and then its methods, in the class's order.
  bool kept;                      // Something other than a frame may name its obsolete methods.

  // Indices of `class_constant`: those that a later file has added, and in a first file those that are free again.
  LIST_OF(int32_t) constants;
  // In a first file, or NULL: the constants that later annotations have added to its pool. Java reads an annotation
  // long after it was given the bytes, so those of every version name constants by their place in this longer pool.
  ClassFile *added_pool;
} Revision;

// The version with this serial number, or NULL if it has been freed.
const ClassFile *revision_find(const Class *class, uint32_t serial);

// Where reflection finds the constant at `index`.
ClassFile *revision_pool(const Class *class, uint32_t index);

// Frees a later version that is out of its class's list and has no code left. The world is stopped.
void revision_free(ClassFile *file);

// Frees all that agents have added to a class that is unloading.
void revisions_free(Class *class);
