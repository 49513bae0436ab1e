// The loads, stores and atomic updates of jdk.internal.misc.Unsafe, all as leaves.
//
// Each takes the Unsafe, an object and an offset, in slots 0 to 3, and then its operands. A null object is address 0,
// so the offset is then an absolute address. Plain accesses may be unaligned; the others may not.
#include "vm/runtime/library/leaves.h"

#include <string.h>

enum { OPERAND = 4 };

static void *address_of(const Slot *arguments) {
  return (void *)((uintptr_t)gc_address(arguments[1].ref) + (uintptr_t)arguments[2].j);
}

static void no_barrier(const Slot *arguments) { (void)arguments; }

static void write_barrier(const Slot *arguments) {
  if (arguments[1].ref != GC_NULL)
    gc_write_barrier(address_of(arguments));
}

// Defines get, put, getVolatile and putVolatile for a C type that a Slot holds in `member`.
#define ACCESSORS(name, Type, member, barrier) \
  LEAF(get_##name) { \
    Type value; \
    memcpy(&value, address_of(arguments), sizeof value); \
    result->member = value; \
    return true; \
  } \
  LEAF(put_##name) { \
    Type value = (Type)arguments[OPERAND].member; \
    memcpy(address_of(arguments), &value, sizeof value); \
    barrier(arguments); \
    return true; \
  } \
  LEAF(get_volatile_##name) { \
    result->member = __atomic_load_n((Type *)address_of(arguments), __ATOMIC_SEQ_CST); \
    return true; \
  } \
  LEAF(put_volatile_##name) { \
    __atomic_store_n((Type *)address_of(arguments), (Type)arguments[OPERAND].member, __ATOMIC_SEQ_CST); \
    barrier(arguments); \
    return true; \
  }

// Defines compareAndSet, compareAndExchange, getAndSet and putRelease.
#define ATOMICS(name, Type, member, barrier) \
  static bool exchange_if_##name(const Slot *arguments, Type expected[static 1]) { \
    *expected = arguments[OPERAND].member; \
    Type value = arguments[OPERAND + sizeof(Type) / 4].member; \
    bool exchanged = __atomic_compare_exchange_n((Type *)address_of(arguments), expected, value, false, \
                                                 __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    barrier(arguments); \
    return exchanged; \
  } \
  LEAF(compare_and_set_##name) { \
    Type found; \
    result->i = exchange_if_##name(arguments, &found); \
    return true; \
  } \
  LEAF(compare_and_exchange_##name) { \
    Type found; \
    exchange_if_##name(arguments, &found); \
    result->member = found; \
    return true; \
  } \
  LEAF(get_and_set_##name) { \
    Type found = __atomic_exchange_n((Type *)address_of(arguments), arguments[OPERAND].member, __ATOMIC_SEQ_CST); \
    barrier(arguments); \
    result->member = found; \
    return true; \
  } \
  LEAF(put_release_##name) { \
    __atomic_store_n((Type *)address_of(arguments), arguments[OPERAND].member, __ATOMIC_RELEASE); \
    barrier(arguments); \
    return true; \
  }

// NOLINTBEGIN(bugprone-signed-char-misuse, cert-str34-c): a Java byte is signed.
ACCESSORS(byte, int8_t, i, no_barrier)
// NOLINTEND(bugprone-signed-char-misuse, cert-str34-c)
ACCESSORS(short, int16_t, i, no_barrier)
ACCESSORS(char, uint16_t, i, no_barrier)
ACCESSORS(int, int32_t, i, no_barrier)
ACCESSORS(long, int64_t, j, no_barrier)
ACCESSORS(reference, GcRef, ref, write_barrier)
ATOMICS(int, int32_t, i, no_barrier)
ATOMICS(long, int64_t, j, no_barrier)
ATOMICS(reference, GcRef, ref, write_barrier)

// Memory may hold any byte where Java expects 0 or 1.
LEAF(get_boolean) {
  result->i = __atomic_load_n((uint8_t *)address_of(arguments), __ATOMIC_SEQ_CST) != 0;
  return true;
}

LEAF(get_and_add_int) {
  result->i = __atomic_fetch_add((int32_t *)address_of(arguments), arguments[OPERAND].i, __ATOMIC_SEQ_CST);
  return true;
}

LEAF(get_and_add_long) {
  result->j = __atomic_fetch_add((int64_t *)address_of(arguments), arguments[OPERAND].j, __ATOMIC_SEQ_CST);
  return true;
}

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
  {"getAndSet" Name, NULL, get_and_set_##name}, {"put" Name "Release", NULL, put_release_##name}

LEAVES(unsafe, "jdk/internal/misc/Unsafe",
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
