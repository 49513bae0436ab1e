// Leaves that fill, copy and compare arrays.
//
// One leaf serves all the overloads of a method, and learns the element type from the array.

#include "vm/jdk/leaves/leaf_support.h"

#include <wchar.h>

static uint32_t shift_of(GcRef array) { return type_size_shift(class_of(array)->element_type); }

static bool fill(GcRef array, int64_t start, int64_t end, Slot value) {
  int64_t count = end - start;
  TRY(array_has_range(array, start, count));
  const Class *class = class_of(array);
  bool stores_object = class->element_type == TYPE_REFERENCE && value.ref != GC_NULL;
  TRY(!stores_object || object_is_instance(value.ref, class->component));
  void *first = array_bytes(array) + (start << shift_of(array));
  release_references();
  switch (shift_of(array)) {
  case 0: memset(first, value.i, count); break;
  case 1:
    for (int64_t i = 0; i < count; i++)
      ((int16_t *)first)[i] = (int16_t)value.i;
    break;
  case 2: wmemset(first, value.i, count); break;
  default:
    for (int64_t i = 0; i < count; i++)
      ((int64_t *)first)[i] = value.j;
  }
  if (stores_object)
    gc_write_barrier_range(first, count);
  return true;
}

LEAF(fill_all) {
  return arguments[0].ref != GC_NULL && fill(arguments[0].ref, 0, gc_array_length(arguments[0].ref), arguments[1]);
}

LEAF(fill_range) { return fill(arguments[0].ref, arguments[1].i, arguments[2].i, arguments[3]); }

static bool copy(GcRef array, int64_t start, int64_t end, Slot *result) {
  TRY(array_has_range(array, start, 0) && start <= end);
  GcRef copy = leaf_try_new_array(class_of(array), (int32_t)(end - start));
  if (copy != GC_NULL)
    array_move(copy, 0, array, start, (int32_t)((end < gc_array_length(array) ? end : gc_array_length(array)) - start));
  return leaf_return_new(result, copy);
}

LEAF(copy_of) { return copy(arguments[0].ref, 0, arguments[1].i, result); }
LEAF(copy_of_range) { return copy(arguments[0].ref, arguments[1].i, arguments[2].i, result); }

LEAF(clone_object) {
  GcRef object = arguments[0].ref;
  const Class *class = class_of(object);
  if (class_is_array(class))
    return copy(object, 0, gc_array_length(object), result);
  GcRef twin = object_is_cloneable(object) && !class->has_finalizer ? leaf_try_new(class) : GC_NULL;
  if (twin != GC_NULL)
    object_copy_contents(twin, object);
  return leaf_return_new(result, twin);
}

LEAVES(object, RELEASES(17, 25), "java/lang/Object", {"clone", NULL, clone_object});

// clang-format off
#define FILL_AND_COPY(type) \
  {"fill", "([" type type ")V", fill_all}, {"fill", "([" type "II" type ")V", fill_range}, \
  {"copyOf", "([" type "I)[" type, copy_of}, {"copyOfRange", "([" type "II)[" type, copy_of_range}

LEAVES(arrays, RELEASES(17, 25), "java/util/Arrays",
       FILL_AND_COPY("Z"), FILL_AND_COPY("B"), FILL_AND_COPY("C"), FILL_AND_COPY("S"), FILL_AND_COPY("I"),
       FILL_AND_COPY("J"), FILL_AND_COPY("F"), FILL_AND_COPY("D"), FILL_AND_COPY("Ljava/lang/Object;"));
// clang-format on

// vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int log2ElementSize) gives the index
// of the first difference, or else the complement of the number of elements that it has not looked at.
LEAF(mismatch) {
  const uint8_t *a = (uint8_t *)((uintptr_t)gc_address(arguments[0].ref) + arguments[1].j);
  const uint8_t *b = (uint8_t *)((uintptr_t)gc_address(arguments[3].ref) + arguments[4].j);
  int32_t shift = arguments[7].i;
  int64_t size_bytes = (int64_t)arguments[6].i * (1 << shift), i = 0;
  while (i + 32 <= size_bytes && memcmp(a + i, b + i, 32) == 0)
    i += 32;
  while (i < size_bytes && a[i] == b[i])
    i++;
  result->i = i < size_bytes ? (int32_t)(i >> shift) : ~0;
  return true;
}

LEAVES(support, RELEASES(17, 25), "jdk/internal/util/ArraysSupport", {"vectorizedMismatch", NULL, mismatch});
