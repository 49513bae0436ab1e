// What the leaves share: checks of array ranges, and allocation that cannot collect.
//
// A leaf checks all that its Java body would fail on, even in private methods, and declines such calls. So a race or
// a misuse throws what it always did.
#pragma once

#include "vm/jdk/leaves.h"
#include "vm/runtime/object.h"

// Whether `array` is not null and has the `count` elements from `start`.
static inline bool array_has_range(GcRef array, int64_t start, int64_t count) {
  return array != GC_NULL && (start | count) >= 0 && start + count <= gc_array_length(array);
}

static inline uint8_t *array_bytes(GcRef array) { return gc_array_elements(array); }

// These take from the thread's allocation buffer, and give GC_NULL if it is spent. The leaf then declines, and the
// Java body allocates in the usual way; so collections, samples and errors all happen there. What they give is young.
static inline GcRef leaf_try_new(const Class *class) {
  return gc_try_allocate(&thread_current()->mutator, class->id, class->instance_size_bytes);
}

static inline GcRef leaf_try_new_array(const Class *array_class, int32_t length) {
  size_t size_bytes = gc_array_size_bytes(length, type_size_shift(array_class->element_type));
  return gc_try_allocate_array(&thread_current()->mutator, array_class->id, size_bytes, length);
}

// Stores such a result, and says whether there is one.
static inline bool leaf_return_new(Slot *result, GcRef object) {
  if (object != GC_NULL)
    result->ref = object;
  return object != GC_NULL;
}

// Defines a leaf that always has an answer.
#define PURE_LEAF(name, member, answer) \
  LEAF(name) { \
    result->member = answer; \
    return true; \
  }
