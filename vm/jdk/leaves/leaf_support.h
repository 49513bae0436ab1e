// What the leaves share: checking and copying ranges of arrays, and allocation that cannot collect.
//
// A leaf checks all that its Java body would fail on, even in private methods, and declines such calls. So a race or
// a misuse throws what it always did.
#pragma once

#include "vm/runtime/heap/object.h"
#include "vm/runtime/heap/typed_access.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/leaves.h"

// Whether `array` is not null and has the `count` elements from `start`.
static inline bool array_has_range(GcRef array, int64_t start, int64_t count) {
  return array != GC_NULL && (start | count) >= 0 && start + count <= gc_array_length(array);
}

static inline uint8_t *array_bytes(GcRef array) { return gc_array_elements(array); }

// A racing thread must never see half of a reference, and memmove does not promise that. Volatile keeps the compiler
// from turning these loops into it.
static inline void move_references(volatile GcRef *to, const volatile GcRef *from, int32_t count) {
  typedef GcRef Group __attribute__((vector_size(16), aligned(sizeof(GcRef)), may_alias));
  enum { STEP = sizeof(Group) / sizeof(GcRef) };
  release_references();
  if (to <= from) {
    for (; count >= STEP; count -= STEP, to += STEP, from += STEP)
      *(volatile Group *)to = *(const volatile Group *)from;
    for (int32_t i = 0; i < count; i++)
      to[i] = from[i];
  } else {
    for (; count >= STEP; count -= STEP)
      *(volatile Group *)(to + count - STEP) = *(const volatile Group *)(from + count - STEP);
    while (count-- > 0)
      to[count] = from[count];
  }
}

// Copies between ranges that exist and may overlap, with no type check and no write barrier.
static inline void array_move(GcRef to, size_t to_start, GcRef from, size_t from_start, int32_t count) {
  BasicType type = class_of(from)->element_type;
  uint32_t shift = type_size_shift(type);
  if (type == TYPE_REFERENCE)
    move_references(array_references(to) + to_start, array_references(from) + from_start, count);
  else
    memmove(array_bytes(to) + (to_start << shift), array_bytes(from) + (from_start << shift), (size_t)count << shift);
}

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
