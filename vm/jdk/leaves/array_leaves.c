// Leaves of java.util.Arrays: filling, copying, comparing and hashing.
//
// One leaf serves all the overloads of a method, and learns the element type from the array.

#include "vm/jdk/leaves/leaf_support.h"

#include <wchar.h>

static uint32_t shift_of(GcRef array) { return type_size_shift(class_of(array)->element_type); }

static bool fill(GcRef array, int64_t start, int64_t end, Slot value) {
  int64_t count = end - start;
  if (!array_has_range(array, start, count))
    return false;
  const Class *class = class_of(array);
  bool holds_references = class->element_type == TYPE_REFERENCE;
  if (holds_references && value.ref != GC_NULL && !object_is_instance(value.ref, class->component))
    return false;
  void *first = array_bytes(array) + (start << shift_of(array));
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
  if (holds_references && value.ref != GC_NULL)
    gc_write_barrier_range(first, count);
  return true;
}

LEAF(fill_all) {
  return arguments[0].ref != GC_NULL && fill(arguments[0].ref, 0, gc_array_length(arguments[0].ref), arguments[1]);
}

LEAF(fill_range) { return fill(arguments[0].ref, arguments[1].i, arguments[2].i, arguments[3]); }

static bool copy(GcRef array, int64_t start, int64_t end, Slot *result) {
  if (!array_has_range(array, start, 0) || end < start)
    return false;
  GcRef copy = leaf_try_new_array(class_of(array), (int32_t)(end - start));
  if (copy != GC_NULL) {
    int64_t count = (end < gc_array_length(array) ? end : gc_array_length(array)) - start;
    memcpy(array_bytes(copy), array_bytes(array) + (start << shift_of(array)), count << shift_of(array));
  }
  return leaf_return_new(result, copy);
}

LEAF(copy_of) { return copy(arguments[0].ref, 0, arguments[1].i, result); }
LEAF(copy_of_range) { return copy(arguments[0].ref, arguments[1].i, arguments[2].i, result); }

LEAF(equals) {
  GcRef a = arguments[0].ref, b = arguments[1].ref;
  if (a == GC_NULL || b == GC_NULL)
    return false;
  result->i = gc_array_length(a) == gc_array_length(b) &&
              memcmp(array_bytes(a), array_bytes(b), (size_t)gc_array_length(a) << shift_of(a)) == 0;
  return true;
}

#define HASH_CODE(name, Type, hash_of_element) \
  LEAF(name) { \
    if (arguments[0].ref == GC_NULL) \
      return false; \
    uint32_t hash = 1; \
    const Type *each = gc_array_elements(arguments[0].ref); \
    for (int32_t left = gc_array_length(arguments[0].ref); left > 0; left--, each++) \
      hash = 31 * hash + (uint32_t)(hash_of_element); \
    result->i = (int32_t)hash; \
    return true; \
  }

HASH_CODE(hash_bytes, int8_t, *each)
HASH_CODE(hash_chars, uint16_t, *each)
HASH_CODE(hash_ints, int32_t, *each)
HASH_CODE(hash_longs, uint64_t, *each ^ *each >> 32)

// clang-format off
#define FILL_AND_COPY(type) \
  {"fill", "([" type type ")V", fill_all}, {"fill", "([" type "II" type ")V", fill_range}, \
  {"copyOf", "([" type "I)[" type, copy_of}, {"copyOfRange", "([" type "II)[" type, copy_of_range}

LEAVES(arrays, "java/util/Arrays",
       FILL_AND_COPY("Z"), FILL_AND_COPY("B"), FILL_AND_COPY("C"), FILL_AND_COPY("S"), FILL_AND_COPY("I"),
       FILL_AND_COPY("J"), FILL_AND_COPY("F"), FILL_AND_COPY("D"), FILL_AND_COPY("Ljava/lang/Object;"),
       {"equals", "([B[B)Z", equals}, {"equals", "([C[C)Z", equals}, {"equals", "([I[I)Z", equals},
       {"equals", "([J[J)Z", equals},
       {"hashCode", "([B)I", hash_bytes}, {"hashCode", "([C)I", hash_chars}, {"hashCode", "([I)I", hash_ints},
       {"hashCode", "([J)I", hash_longs});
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

LEAVES(support, "jdk/internal/util/ArraysSupport", {"vectorizedMismatch", NULL, mismatch});
