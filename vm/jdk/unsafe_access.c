// The loads, stores and atomic updates of jdk.internal.misc.Unsafe, all as leaves.
//
// Each takes the Unsafe, an object and an offset, in slots 0 to 3, and then its operands.
#include "vm/jdk/leaves/leaf_support.h"

enum { OPERAND = 4 };

#define PLACE_OF(type) ((UnsafePlace){arguments[1].ref, arguments[2].bits, type})

// Defines get, put, getVolatile and putVolatile. A plain put is a release too, as the interpreter's is.
#define ACCESSORS(name, type) \
  PURE_LEAF(get_##name, bits, unsafe_get(PLACE_OF(type), __ATOMIC_RELAXED)) \
  PURE_LEAF(get_volatile_##name, bits, unsafe_get(PLACE_OF(type), __ATOMIC_SEQ_CST)) \
  LEAF(put_##name) { \
    unsafe_put(PLACE_OF(type), arguments[OPERAND], __ATOMIC_RELEASE); \
    return true; \
  } \
  LEAF(put_volatile_##name) { \
    unsafe_put(PLACE_OF(type), arguments[OPERAND], __ATOMIC_SEQ_CST); \
    return true; \
  }

// Defines compareAndSet, compareAndExchange and getAndSet, for a type that a Slot holds in `member`.
#define ATOMICS(name, type, member) \
  LEAF(compare_and_set_##name) { \
    Slot found = {.member = arguments[OPERAND].member}; \
    result->i = unsafe_compare_and_exchange(PLACE_OF(type), &found, arguments[OPERAND + type_slot_count(type)]); \
    return true; \
  } \
  LEAF(compare_and_exchange_##name) { \
    result->member = arguments[OPERAND].member; \
    unsafe_compare_and_exchange(PLACE_OF(type), result, arguments[OPERAND + type_slot_count(type)]); \
    return true; \
  } \
  LEAF(get_and_set_##name) { \
    typeof(result->member) *address = unsafe_address(PLACE_OF(type)); \
    result->member = __atomic_exchange_n(address, arguments[OPERAND].member, __ATOMIC_SEQ_CST); \
    if (unsafe_needs_barrier(PLACE_OF(type))) \
      gc_write_barrier((GcRef *)address); \
    return true; \
  }

ACCESSORS(byte, TYPE_BYTE)
ACCESSORS(short, TYPE_SHORT)
ACCESSORS(char, TYPE_CHAR)
ACCESSORS(int, TYPE_INT)
ACCESSORS(long, TYPE_LONG)
ACCESSORS(reference, TYPE_REFERENCE)
ATOMICS(int, TYPE_INT, i)
ATOMICS(long, TYPE_LONG, j)
ATOMICS(reference, TYPE_REFERENCE, ref)

// Memory may hold any byte where Java expects 0 or 1.
PURE_LEAF(get_boolean, i, unsafe_get(PLACE_OF(TYPE_BYTE), __ATOMIC_SEQ_CST) != 0)
PURE_LEAF(get_and_add_int, i,
          __atomic_fetch_add((int32_t *)unsafe_address(PLACE_OF(TYPE_INT)), arguments[OPERAND].i, __ATOMIC_SEQ_CST))
PURE_LEAF(get_and_add_long, j,
          __atomic_fetch_add((int64_t *)unsafe_address(PLACE_OF(TYPE_LONG)), arguments[OPERAND].j, __ATOMIC_SEQ_CST))

#define FENCE(name, order) \
  LEAF(name) { \
    __atomic_thread_fence(order); \
    return true; \
  }

FENCE(load_fence, __ATOMIC_ACQUIRE)
FENCE(store_fence, __ATOMIC_RELEASE)
FENCE(full_fence, __ATOMIC_SEQ_CST)

// clang-format off
#define PLACE "(Ljava/lang/Object;J"
#define ACCESSOR_ROWS(Name, letter, getter, volatile_getter, name) \
  {"get" Name, PLACE ")" letter, getter}, {"put" Name, PLACE letter ")V", put_##name}, \
  {"get" Name "Volatile", NULL, volatile_getter}, {"put" Name "Volatile", NULL, put_volatile_##name}
#define ROWS(Name, letter, name) ACCESSOR_ROWS(Name, letter, get_##name, get_volatile_##name, name)
#define UNALIGNED_ROWS(Name, letter, name) \
  {"get" Name "Unaligned", PLACE ")" letter, get_##name}, {"put" Name "Unaligned", PLACE letter ")V", put_##name}
#define ATOMIC_ROWS(Name, name) \
  {"compareAndSet" Name, NULL, compare_and_set_##name}, {"compareAndExchange" Name, NULL, compare_and_exchange_##name}, \
  {"getAndSet" Name, NULL, get_and_set_##name}, {"put" Name "Release", NULL, put_##name}

LEAVES(unsafe, RELEASES(17, 25), "jdk/internal/misc/Unsafe",
       ACCESSOR_ROWS("Boolean", "Z", get_boolean, get_boolean, byte),
       ROWS("Byte", "B", byte), ROWS("Short", "S", short), ROWS("Char", "C", char), ROWS("Int", "I", int),
       ROWS("Long", "J", long), ROWS("Float", "F", int), ROWS("Double", "D", long),
       ROWS("Reference", "Ljava/lang/Object;", reference),
       UNALIGNED_ROWS("Short", "S", short), UNALIGNED_ROWS("Char", "C", char), UNALIGNED_ROWS("Int", "I", int),
       UNALIGNED_ROWS("Long", "J", long),
       ATOMIC_ROWS("Int", int), ATOMIC_ROWS("Long", long), ATOMIC_ROWS("Reference", reference),
       {"getAndAddInt", NULL, get_and_add_int}, {"getAndAddLong", NULL, get_and_add_long},
       {"loadFence", NULL, load_fence}, {"storeFence", NULL, store_fence}, {"fullFence", NULL, full_fence});
// clang-format on
