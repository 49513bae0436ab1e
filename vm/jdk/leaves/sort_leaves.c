// The sorting of int[], long[] and double[].
//
// The JDK's quicksort calls itself for each part of the array, and the leaf takes over once a part is small enough not
// to hold up a safepoint. Java has set NaNs and negative zeros aside by then. The part is copied out as unsigned keys
// of the same order, which a radix sort puts in order in linear time, a byte at a time from the lowest.
#include "vm/jdk/leaves/leaf_support.h"

#include <stdlib.h>

enum { MAX_COUNT = 1 << 18, MAX_INSERTED = 48 };

#define SIGN (UINT64_C(1) << 63)

static uint64_t key_at(const void *elements, BasicType type, size_t i) {
  if (type == TYPE_INT)
    return ((const uint32_t *)elements)[i] ^ SIGN >> 32;
  uint64_t bits = ((const uint64_t *)elements)[i];
  return type == TYPE_DOUBLE && (bits & SIGN) ? ~bits : bits ^ SIGN;
}

static void store_key(void *elements, BasicType type, size_t i, uint64_t key) {
  if (type == TYPE_INT)
    ((uint32_t *)elements)[i] = (uint32_t)(key ^ SIGN >> 32);
  else
    ((uint64_t *)elements)[i] = type == TYPE_DOUBLE && !(key & SIGN) ? ~key : key ^ SIGN;
}

static uint64_t *insertion_sort(uint64_t *keys, size_t count) {
  for (size_t i = 1; i < count; i++) {
    uint64_t key = keys[i];
    size_t place = i;
    for (; place > 0 && keys[place - 1] > key; place--)
      keys[place] = keys[place - 1];
    keys[place] = key;
  }
  return keys;
}

// Returns whichever of the two buffers ends up with the result.
static uint64_t *radix_sort(uint64_t *keys, uint64_t *spare, size_t count) {
  uint64_t varying = 0;
  for (size_t i = 1; i < count; i++)
    varying |= keys[i] ^ keys[0];
  for (uint32_t shift = 0; shift < 64; shift += 8) {
    if ((uint8_t)(varying >> shift) == 0)
      continue;
    uint32_t places[1 + 256] = {0};
    for (size_t i = 0; i < count; i++)
      places[1 + (uint8_t)(keys[i] >> shift)]++;
    for (size_t digit = 1; digit < 256; digit++)
      places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++)
      spare[places[(uint8_t)(keys[i] >> shift)]++] = keys[i];
    uint64_t *sorted = spare;
    spare = keys;
    keys = sorted;
  }
  return keys;
}

// sort(Sorter parallel, T[] array, int depth, int start, int end)
LEAF(sort) {
  GcRef array = arguments[1].ref;
  int64_t start = arguments[3].i, end = arguments[4].i;
  size_t count = end - start;
  bool suits = array_has_range(array, start, end - start) && count > 0 && count <= MAX_COUNT;
  uint64_t *keys = suits ? malloc(2 * count * sizeof *keys) : NULL;
  TRY(keys);
  BasicType type = class_of(array)->element_type;
  void *elements = array_bytes(array) + (start << type_size_shift(type));
  for (size_t i = 0; i < count; i++)
    keys[i] = key_at(elements, type, i);
  const uint64_t *sorted = count <= MAX_INSERTED ? insertion_sort(keys, count) : radix_sort(keys, keys + count, count);
  for (size_t i = 0; i < count; i++)
    store_key(elements, type, i, sorted[i]);
  free(keys);
  return true;
}

#define SORT(type) \
  { "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[" type "III)V", sort }

LEAVES(quicksort, RELEASES(17, 25), "java/util/DualPivotQuicksort", SORT("I"), SORT("J"), SORT("D"));
