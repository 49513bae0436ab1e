// Loads and stores of a Java value of any type. Java allows races, so they are atomic, which costs nothing. `order` is
// one of gcc's __ATOMIC_*. With a constant type and order each comes to one instruction, and the write barrier.
#pragma once

#include "vm/base/types.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Processors order the use of a reference after its load. ThreadSanitizer knows that only of an acquire.
#ifdef __SANITIZE_THREAD__
#define LOAD(Type, address, order) \
  __atomic_load_n((const Type *)(address), \
                  (order) == __ATOMIC_RELAXED && sizeof(Type) == sizeof(GcRef) ? __ATOMIC_ACQUIRE : (order))
#else
#define LOAD(Type, address, order) __atomic_load_n((const Type *)(address), order)
#endif
#define STORE(Type, address, value, order) __atomic_store_n((Type *)(address), (Type)(value), order)

// A byte or a short is extended with its sign, and all else with zeros.
ALWAYS_INLINE uint64_t load_typed(const void *address, BasicType type, int order) {
  if (LIKELY(type_size_shift(type) == 2))
    return LOAD(uint32_t, address, order);
  if (LIKELY(type_size_shift(type) == 3))
    return LOAD(uint64_t, address, order);
  if (type_size_shift(type) == 0)
    return (uint64_t)LOAD(int8_t, address, order);
  return type == TYPE_CHAR ? LOAD(uint16_t, address, order) : (uint64_t)LOAD(int16_t, address, order);
}

// A reference is stored with at least a release, so that whoever reads it finds the object's header and final fields.
ALWAYS_INLINE void store_typed(void *address, BasicType type, Slot value, int order) {
  if (type == TYPE_REFERENCE) {
    STORE(GcRef, address, value.ref, order == __ATOMIC_RELAXED ? __ATOMIC_RELEASE : order);
    gc_write_barrier(address);
  } else if (type_size_shift(type) == 2) {
    STORE(uint32_t, address, value.bits, order);
  } else if (type_size_shift(type) == 3) {
    STORE(uint64_t, address, value.bits, order);
  } else if (type_size_shift(type) == 0) {
    STORE(uint8_t, address, value.bits, order);
  } else {
    STORE(uint16_t, address, value.bits, order);
  }
}

// The same promise for references that are stored in bulk: call it first, and `gc_write_barrier_range` afterwards.
ALWAYS_INLINE void release_references(void) { __atomic_thread_fence(__ATOMIC_RELEASE); }

// ---- Unsafe

// The heap has no base, so an offset from null is an absolute address, just as Unsafe defines it.
typedef struct {
  GcRef object;
  uint64_t offset_bytes;
  BasicType type;
} UnsafePlace;

ALWAYS_INLINE void *unsafe_address(UnsafePlace place) {
  return (void *)((uintptr_t)gc_address(place.object) + place.offset_bytes);
}

// Only a plain access may be unaligned.
ALWAYS_INLINE bool unsafe_is_aligned(UnsafePlace place) {
  return LIKELY((place.offset_bytes & ((1U << type_size_shift(place.type)) - 1)) == 0);
}

ALWAYS_INLINE bool unsafe_needs_barrier(UnsafePlace place) {
  return place.type == TYPE_REFERENCE && place.object != GC_NULL;
}

ALWAYS_INLINE uint64_t unsafe_get(UnsafePlace place, int order) {
  if (order == __ATOMIC_SEQ_CST || unsafe_is_aligned(place))
    return load_typed(unsafe_address(place), place.type, order);
  uint64_t copy = 0;
  return load_typed(memcpy(&copy, unsafe_address(place), 1U << type_size_shift(place.type)), place.type, order);
}

ALWAYS_INLINE void unsafe_put(UnsafePlace place, Slot value, int order) {
  BasicType type = place.type == TYPE_REFERENCE && !unsafe_needs_barrier(place) ? TYPE_INT : place.type;
  if (order == __ATOMIC_SEQ_CST || unsafe_is_aligned(place))
    store_typed(unsafe_address(place), type, value, order);
  else
    memcpy(unsafe_address(place), &value, 1U << type_size_shift(type));
}

// For an int, a long or a reference. Returns whether it stored `wanted`, and leaves what it found in `expected`.
ALWAYS_INLINE bool unsafe_compare_and_exchange(UnsafePlace place, Slot *expected, Slot wanted) {
  void *address = unsafe_address(place);
  if (place.type == TYPE_LONG)
    return __atomic_compare_exchange_n((uint64_t *)address, &expected->bits, wanted.bits, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
  bool done = __atomic_compare_exchange_n((GcRef *)address, &expected->ref, wanted.ref, false, __ATOMIC_SEQ_CST,
                                          __ATOMIC_SEQ_CST);
  if (unsafe_needs_barrier(place))
    gc_write_barrier(address);
  return done;
}
