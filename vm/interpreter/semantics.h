// What each operation does: one `step_` function apiece, from which interpreter.c builds the handlers of all its forms
// and of the fused sequences that it is in.
//
// A step does the common case. For anything else (an exception, a full allocation buffer, a method with no code yet)
// it changes nothing and defers to slow_path.c.
#pragma once

#include "vm/interpreter/machine.h"
#include "vm/interpreter/receiver_rows.h"
#include "vm/runtime/heap/typed_access.h"
#include "vm/runtime/library/method_handle.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/upcalls.h"

#include <math.h>

#define STEP(name) INLINE Flow step_##name(Machine *m)

STEP(EXIT) { return defer(m, handle_exit); }
STEP(MOVE) { return give(m, operand_a(m).bits); }
STEP(CONSTANT) { return give(m, (uint64_t)m->ip->wide); }

// ---- Arithmetic. Unsigned types wrap as Java's do.

#define UNARY_STEP(name, Type, expression) \
  STEP(name) { \
    Type a = (Type)operand_a(m).bits; \
    return give(m, (uint64_t)(expression)); \
  }
#define BINARY_STEP(name, Type, expression) \
  STEP(name) { \
    Type a = (Type)operand_a(m).bits; \
    Type b = (Type)operand_wide_b(m).bits; \
    return give(m, (uint64_t)(expression)); \
  }
// The one quotient that overflows, MIN / -1, traps in C.
#define DIVISION_STEP(name, Type, expression, by_minus_one) \
  STEP(name) { \
    Type a = (Type)operand_a(m).bits; \
    Type b = (Type)operand_wide_b(m).bits; \
    if (UNLIKELY(b == 0)) \
      return defer(m, handle_slowly); \
    return give(m, UNLIKELY(b == -1) ? (by_minus_one) : (uint64_t)(expression)); \
  }

INLINE int64_t quotient_of(const Machine *m, int64_t a) { return (a * (uint32_t)m->ip->x >> m->ip->b) + (a < 0); }

// clang-format off
BINARY_STEP(ADD, uint64_t, a + b)
BINARY_STEP(SUBTRACT, uint64_t, a - b)
BINARY_STEP(MULTIPLY, uint64_t, a * b)
BINARY_STEP(AND, uint64_t, a & b)
BINARY_STEP(OR, uint64_t, a | b)
BINARY_STEP(XOR, uint64_t, a ^ b)
UNARY_STEP(NEGATE, uint64_t, -a)

DIVISION_STEP(INT_DIVIDE, int32_t, (uint32_t)(a / b), -(uint64_t)a)
DIVISION_STEP(INT_REMAINDER, int32_t, (uint32_t)(a % b), 0)
UNARY_STEP(INT_QUOTIENT, int32_t, quotient_of(m, a))
UNARY_STEP(INT_RESIDUE, int32_t, a - quotient_of(m, a) * m->ip->y)
BINARY_STEP(INT_SHIFT_LEFT, uint32_t, a << (b & 31))
BINARY_STEP(INT_SHIFT_RIGHT, int32_t, (uint32_t)(a >> (b & 31)))
BINARY_STEP(INT_SHIFT_UNSIGNED, uint32_t, a >> (b & 31))
BINARY_STEP(INT_ROTATE_LEFT, uint32_t, a << (b & 31) | a >> (-b & 31))
BINARY_STEP(INT_MINIMUM, int32_t, (uint32_t)(a < b ? a : b))
BINARY_STEP(INT_MAXIMUM, int32_t, (uint32_t)(a > b ? a : b))
UNARY_STEP(INT_ABSOLUTE, uint32_t, (int32_t)a < 0 ? -a : a)
UNARY_STEP(INT_LEADING_ZEROS, uint32_t, a ? __builtin_clz(a) : 32)
UNARY_STEP(INT_TRAILING_ZEROS, uint32_t, a ? __builtin_ctz(a) : 32)
UNARY_STEP(INT_BIT_COUNT, uint32_t, __builtin_popcount(a))
DIVISION_STEP(LONG_DIVIDE, int64_t, a / b, -(uint64_t)a)
DIVISION_STEP(LONG_REMAINDER, int64_t, a % b, 0)
UNARY_STEP(LONG_QUOTIENT, int64_t, ((a + (int64_t)((__int128)a * m->ip->wide >> 64)) >> m->ip->b) + (a < 0))
BINARY_STEP(LONG_SHIFT_LEFT, uint64_t, a << (b & 63))
BINARY_STEP(LONG_SHIFT_RIGHT, int64_t, a >> (b & 63))
BINARY_STEP(LONG_SHIFT_UNSIGNED, uint64_t, a >> (b & 63))
BINARY_STEP(LONG_ROTATE_LEFT, uint64_t, a << (b & 63) | a >> (-b & 63))
UNARY_STEP(LONG_LEADING_ZEROS, uint64_t, a ? __builtin_clzll(a) : 64)
UNARY_STEP(LONG_TRAILING_ZEROS, uint64_t, a ? __builtin_ctzll(a) : 64)
UNARY_STEP(LONG_BIT_COUNT, uint64_t, __builtin_popcountll(a))
BINARY_STEP(LONG_MULTIPLY_HIGH, int64_t, (int64_t)(b * (__int128)a >> 64))
BINARY_STEP(LONG_COMPARE, int64_t, (a > b) - (a < b))

UNARY_STEP(INT_TO_BYTE, int8_t, a)
UNARY_STEP(INT_TO_SHORT, int16_t, a)
UNARY_STEP(INT_TO_LONG, int32_t, a)
// clang-format on

// -1, 0 or 1, and `unordered` if either is NaN.
INLINE Flow give_order(Machine *m, double a, double b, int32_t unordered) {
  return give(m, (uint32_t)(isunordered(a, b) ? unordered : (a > b) - (a < b)));
}

// Java's remainder is C's fmod, which in some C libraries goes a bit at a time. While the quotient is a whole number
// that a double can hold, one fused step gives the same exactly; rounding can only have made that quotient one too
// large.
static inline double remainder_of(double a, double b) {
  double quotient = fabs(a / b);
  if (!(quotient < 0x1p52) || isinf(b))
    return fmod(a, b);
  double rest = fma(-(double)(int64_t)quotient, fabs(b), fabs(a));
  return copysign(rest < 0 ? rest + fabs(b) : rest, a);
}

STEP(FLOAT_ADD) { return give_float(m, operand_a(m).f + operand_b(m).f); }
STEP(FLOAT_SUBTRACT) { return give_float(m, operand_a(m).f - operand_b(m).f); }
STEP(FLOAT_MULTIPLY) { return give_float(m, operand_a(m).f * operand_b(m).f); }
STEP(FLOAT_DIVIDE) { return give_float(m, operand_a(m).f / operand_b(m).f); }
STEP(FLOAT_REMAINDER) { return give_float(m, (float)remainder_of(operand_a(m).f, operand_b(m).f)); }
STEP(FLOAT_COMPARE_LOW) { return give_order(m, operand_a(m).f, operand_b(m).f, -1); }
STEP(FLOAT_COMPARE_HIGH) { return give_order(m, operand_a(m).f, operand_b(m).f, 1); }
STEP(DOUBLE_ADD) { return give_double(m, double_a(m) + double_wide_b(m)); }
STEP(DOUBLE_SUBTRACT) { return give_double(m, double_a(m) - double_wide_b(m)); }
STEP(DOUBLE_MULTIPLY) { return give_double(m, double_a(m) * double_wide_b(m)); }
STEP(DOUBLE_DIVIDE) { return give_double(m, double_a(m) / double_wide_b(m)); }
STEP(DOUBLE_REMAINDER) { return give_double(m, remainder_of(double_a(m), double_wide_b(m))); }
STEP(DOUBLE_SQUARE_ROOT) { return give_double(m, sqrt(double_a(m))); }
STEP(DOUBLE_COMPARE_LOW) { return give_order(m, double_a(m), double_wide_b(m), -1); }
STEP(DOUBLE_COMPARE_HIGH) { return give_order(m, double_a(m), double_wide_b(m), 1); }

STEP(INT_TO_FLOAT) { return give_float(m, (float)operand_a(m).i); }
STEP(INT_TO_DOUBLE) { return give_double(m, operand_a(m).i); }
STEP(LONG_TO_FLOAT) { return give_float(m, (float)operand_a(m).j); }
STEP(LONG_TO_DOUBLE) { return give_double(m, (double)operand_a(m).j); }
STEP(FLOAT_TO_DOUBLE) { return give_double(m, operand_a(m).f); }
STEP(DOUBLE_TO_FLOAT) { return give_float(m, (float)double_a(m)); }

// Rounds toward zero; NaN gives 0, and what is out of range the nearer end of it.
INLINE Flow give_integer(Machine *m, double value, int64_t minimum) {
  if (LIKELY(fabs(value) < -(double)minimum))
    return give(m, (uint64_t)(int64_t)value);
  return give(m, isnan(value) ? 0 : (uint64_t)(value < 0 ? minimum : ~minimum));
}

STEP(DOUBLE_TO_INT) { return give_integer(m, double_a(m), INT32_MIN); }
STEP(DOUBLE_TO_LONG) { return give_integer(m, double_a(m), INT64_MIN); }

// ---- Branches

#define CONDITION_STEPS(prefix, relation, condition) \
  STEP(prefix##_##relation) { return branch(m, condition); } \
  STEP(prefix##_NOT_##relation) { return branch(m, !(condition)); }

CONDITION_STEPS(IF, EQUAL, operand_a(m).i == operand_b(m).i)
CONDITION_STEPS(IF, LESS, operand_a(m).i < operand_b(m).i)
CONDITION_STEPS(IF, GREATER, operand_a(m).i > operand_b(m).i)
CONDITION_STEPS(IF_LONG, EQUAL, operand_a(m).j == operand_b(m).j)
CONDITION_STEPS(IF_LONG, LESS, operand_a(m).j < operand_b(m).j)
CONDITION_STEPS(IF_LONG, GREATER, operand_a(m).j > operand_b(m).j)
CONDITION_STEPS(IF_DOUBLE, EQUAL, double_a(m) == double_b(m))
CONDITION_STEPS(IF_DOUBLE, LESS, double_a(m) < double_b(m))
CONDITION_STEPS(IF_DOUBLE, GREATER, double_a(m) > double_b(m))
CONDITION_STEPS(IF_DOUBLE, AT_MOST, double_a(m) <= double_b(m))
CONDITION_STEPS(IF_DOUBLE, AT_LEAST, double_a(m) >= double_b(m))

INLINE bool a_has_class_x(const Machine *m) { return gc_type_id(operand_a(m).ref) == (GcTypeId)m->ip->x; }

STEP(GOTO) { return branch(m, true); }
STEP(GUARD_CLASS) { return branch(m, a_is_null(m) || UNLIKELY(!a_has_class_x(m))); }

STEP(GUARD_METHOD) {
  return branch(m, a_is_null(m) ||
                       UNLIKELY(class_of(operand_a(m).ref)->vtable[m->ip->b]->holder->id != (GcTypeId)m->ip->x));
}

STEP(TABLE_SWITCH) {
  const Instruction *cases = m->ip + 1;
  uint32_t index = (uint32_t)operand_a(m).i - (uint32_t)cases[0].x, count = (uint32_t)m->ip->y;
  index = index < count ? index : count;
  return index < CASE_HANDLERS ? defer(m, case_handlers[index]) : jump(m, instruction_target(&cases[index]));
}

STEP(LOOKUP_SWITCH) {
  const Instruction *candidate = m->ip + 1, *otherwise = candidate + m->ip->y;
  int32_t key = operand_a(m).i;
  for (uint32_t count = (uint32_t)m->ip->y; count > 1; count -= count / 2)
    candidate = candidate[count / 2].x <= key ? candidate + count / 2 : candidate;
  return jump(m, instruction_target(candidate->x == key ? candidate : otherwise));
}

// ---- Fields and arrays.

INLINE Flow give_typed(Machine *m, const uint8_t *address, BasicType type, int order) {
  uint64_t bits = load_typed(address, type, order);
  return type_size_shift(type) == 3 ? give_both(m, bits) : give(m, bits);
}

INLINE uint8_t *address_in_a(const Machine *m, uint64_t offset_bytes) {
  return (uint8_t *)((uintptr_t)gc_address(operand_a(m).ref) + offset_bytes);
}

INLINE Flow get_field(Machine *m, BasicType type, int order) {
  return a_is_null(m) ? defer(m, handle_slowly) : give_typed(m, address_in_a(m, (uint32_t)m->ip->y), type, order);
}

INLINE Flow put_field(Machine *m, BasicType type, int order) {
  if (a_is_null(m))
    return defer(m, handle_slowly);
  store_typed(address_in_a(m, (uint32_t)m->ip->y), type, operand_b(m), order);
  return go_on(m);
}

STEP(GET_BYTE) { return get_field(m, TYPE_BYTE, __ATOMIC_RELAXED); }
STEP(GET_CHAR) { return get_field(m, TYPE_CHAR, __ATOMIC_RELAXED); }
STEP(GET_SHORT) { return get_field(m, TYPE_SHORT, __ATOMIC_RELAXED); }
STEP(GET_32) { return get_field(m, TYPE_INT, __ATOMIC_RELAXED); }
STEP(GET_64) { return get_field(m, TYPE_LONG, __ATOMIC_RELAXED); }
STEP(GET_VOLATILE_32) { return get_field(m, TYPE_INT, __ATOMIC_SEQ_CST); }
STEP(GET_VOLATILE) { return get_field(m, (BasicType)m->ip->b, __ATOMIC_SEQ_CST); }
STEP(PUT_8) { return put_field(m, TYPE_BYTE, __ATOMIC_RELAXED); }
STEP(PUT_16) { return put_field(m, TYPE_CHAR, __ATOMIC_RELAXED); }
STEP(PUT_32) { return put_field(m, TYPE_INT, __ATOMIC_RELAXED); }
STEP(PUT_64) { return put_field(m, TYPE_LONG, __ATOMIC_RELAXED); }
STEP(PUT_REFERENCE) { return put_field(m, TYPE_REFERENCE, __ATOMIC_RELAXED); }
STEP(PUT_VOLATILE) { return put_field(m, (BasicType)m->ip->d, __ATOMIC_SEQ_CST); }

INLINE bool has_element(const Machine *m) {
  return !a_is_null(m) && LIKELY((uint32_t)operand_b(m).i < (uint32_t)gc_array_length(operand_a(m).ref));
}

INLINE uint8_t *element_address(const Machine *m, BasicType type) {
  return address_in_a(m, GC_ARRAY_ELEMENTS_OFFSET + ((uint64_t)(uint32_t)operand_b(m).i << type_size_shift(type)));
}

INLINE Flow load_element(Machine *m, BasicType type) {
  return has_element(m) ? give_typed(m, element_address(m, type), type, __ATOMIC_RELAXED) : defer(m, handle_slowly);
}

INLINE Flow store_element(Machine *m, BasicType type, Slot value) {
  if (!has_element(m))
    return defer(m, handle_slowly);
  store_typed(element_address(m, type), type, value, __ATOMIC_RELAXED);
  return go_on(m);
}

STEP(ARRAY_LENGTH) {
  return a_is_null(m) ? defer(m, handle_slowly) : give(m, (uint32_t)gc_array_length(operand_a(m).ref));
}
STEP(LOAD_BYTE) { return load_element(m, TYPE_BYTE); }
STEP(LOAD_CHAR) { return load_element(m, TYPE_CHAR); }
STEP(LOAD_SHORT) { return load_element(m, TYPE_SHORT); }
STEP(LOAD_32) { return load_element(m, TYPE_INT); }
STEP(LOAD_64) { return load_element(m, TYPE_LONG); }
STEP(STORE_16) { return store_element(m, TYPE_CHAR, operand_d(m)); }
STEP(STORE_32) { return store_element(m, TYPE_INT, operand_d(m)); }
STEP(STORE_64) { return store_element(m, TYPE_LONG, operand_d(m)); }

// bastore keeps only the lowest bit in a boolean[]. The translator has seen to that for a constant.
STEP(STORE_8) {
  bool to_boolean = !form_has_value(m->form) && !a_is_null(m) && a_has_class_x(m);
  return store_element(m, TYPE_BYTE, (Slot){.bits = operand_d(m).bits & (to_boolean ? 1 : UINT8_MAX)});
}

STEP(STORE_REFERENCE) {
  GcRef value = operand_d(m).ref;
  if (!has_element(m))
    return defer(m, handle_slowly);
  if (!a_has_class_x(m) && value != GC_NULL && UNLIKELY(class_of(operand_a(m).ref)->component != class_of(value)))
    return defer(m, handle_array_store);
  return store_element(m, TYPE_REFERENCE, operand_d(m));
}

INLINE UnsafePlace unsafe_place(const Machine *m) {
  prepare_for_fault(m);
  return (UnsafePlace){operand_a(m).ref, operand_b(m).bits, (BasicType)m->ip->y};
}

INLINE Flow put_unsafely(Machine *m, UnsafePlace place, int order) {
  unsafe_put(place, operand_d(m), order);
  return go_on(m);
}

STEP(UNSAFE_GET_VOLATILE) { return give(m, unsafe_get(unsafe_place(m), __ATOMIC_SEQ_CST)); }
STEP(UNSAFE_PUT_VOLATILE) { return put_unsafely(m, unsafe_place(m), __ATOMIC_SEQ_CST); }

STEP(UNSAFE_GET) {
  UnsafePlace place = unsafe_place(m);
  return unsafe_is_aligned(place) ? give(m, unsafe_get(place, __ATOMIC_RELAXED)) : defer(m, handle_slowly);
}

STEP(UNSAFE_PUT) {
  UnsafePlace place = unsafe_place(m);
  return unsafe_is_aligned(place) ? put_unsafely(m, place, __ATOMIC_RELEASE) : defer(m, handle_slowly);
}

STEP(UNSAFE_COMPARE_AND_SET) {
  Slot expected = m->registers[m->ip->pair[0]];
  return give(m, unsafe_compare_and_exchange(unsafe_place(m), &expected, m->registers[m->ip->pair[1]]));
}

// ---- Objects

INLINE Flow give_new(Machine *m, GcRef object) { return object == GC_NULL ? defer(m, handle_slowly) : give(m, object); }

STEP(MIRROR) { return give(m, gc_type_owner((GcTypeId)m->ip->x)); }
STEP(CLASS_CONSTANT) { return give(m, class_constant(class_table[m->ip->x], m->ip->y)); }
STEP(CLASS_OF) { return a_is_null(m) ? defer(m, handle_slowly) : give(m, class_mirror(class_of(operand_a(m).ref))); }
STEP(CURRENT_THREAD) { return give(m, m->t->current); }
STEP(NEW) { return give_new(m, gc_try_allocate(&m->t->mutator, (GcTypeId)m->ip->x, (uint32_t)m->ip->y)); }
STEP(NEW_MULTI_ARRAY) { return defer(m, handle_slowly); }

// A negative length counts as two thousand million or more, which no allocation buffer holds.
STEP(NEW_ARRAY) {
  int32_t length = operand_a(m).i;
  size_t size_bytes = gc_array_size_bytes(length, (uint32_t)m->ip->y);
  return give_new(m, gc_try_allocate_array(&m->t->mutator, (GcTypeId)m->ip->x, size_bytes, length));
}

INLINE bool a_is_displayed(const Machine *m) {
  return class_of(operand_a(m).ref)->display[m->ip->b] == class_table[m->ip->y];
}

STEP(CONSTRUCTED) { return UNLIKELY(class_of(operand_a(m).ref)->has_finalizer) ? defer(m, handle_slowly) : go_on(m); }
STEP(NULL_CHECK) { return a_is_null(m) ? defer(m, handle_slowly) : go_on(m); }
STEP(KEEP_ALIVE) { return go_on(m); }
STEP(CAST) { return a_is_null(m) || LIKELY(a_has_class_x(m)) ? go_on(m) : defer(m, handle_type_check); }
STEP(CAST_BY_DISPLAY) { return a_is_null(m) || LIKELY(a_is_displayed(m)) ? go_on(m) : defer(m, handle_slowly); }
STEP(INSTANCE_OF) {
  return a_is_null(m) ? give(m, false) : a_has_class_x(m) ? give(m, true) : defer(m, handle_type_check);
}
STEP(INSTANCE_OF_FINAL) { return give(m, !a_is_null(m) && a_has_class_x(m)); }
STEP(INSTANCE_OF_BY_DISPLAY) { return give(m, !a_is_null(m) && a_is_displayed(m)); }

STEP(MONITOR_ENTER) {
  return !a_is_null(m) && LIKELY(monitor_try_enter(m->t, operand_a(m).ref)) ? go_on(m) : defer(m, handle_slowly);
}

STEP(MONITOR_EXIT) {
  return !a_is_null(m) && LIKELY(monitor_try_exit(m->t, operand_a(m).ref)) ? go_on(m) : defer(m, handle_slowly);
}

STEP(THROW) { return defer(m, handle_slowly); }

STEP(CATCH) {
  GcRef exception = m->t->exception;
  m->t->exception = GC_NULL;
  return give(m, exception);
}

// ---- Calls

INLINE Flow call_found(Machine *m, const Method *callee) {
  return LIKELY(callee) ? call(m, callee) : defer(m, handle_slowly);
}
INLINE Method *linked_member(const Machine *m) { return member_name_method(m->registers[m->ip->a + m->ip->b - 1].ref); }

STEP(CALL_STATIC) { return call(m, m->ip->method); }
STEP(CALL_INSTANCE) { return a_is_null(m) ? defer(m, handle_slowly) : call(m, m->ip->method); }
STEP(CALL_VIRTUAL) {
  return a_is_null(m) ? defer(m, handle_slowly) : call(m, class_of(operand_a(m).ref)->vtable[m->ip->x]);
}

STEP(INVOKE_BASIC) { return a_is_null(m) ? defer(m, handle_slowly) : call(m, method_handle_entry(operand_a(m).ref)); }
STEP(LINK_TO_STATIC) { return call(m, linked_member(m)); }
STEP(LINK_TO_SPECIAL) { return a_is_null(m) ? defer(m, handle_slowly) : call(m, linked_member(m)); }

STEP(LINK_TO_VIRTUAL) {
  return call_found(m, a_is_null(m) ? NULL : class_select_method(class_of(operand_a(m).ref), linked_member(m)));
}

STEP(CALL_INTERFACE) {
  if (a_is_null(m))
    return defer(m, handle_slowly);
  const Class *receiver = class_of(operand_a(m).ref);
  if (UNLIKELY(m->ip->x != m->ip->y) && !class_find_interface(receiver, class_table[m->ip->y]))
    return defer(m, handle_slowly);
  const ItableEntry *entry = class_find_interface(receiver, class_table[m->ip->x]);
  return call_found(m, entry ? atomic_load_explicit(&entry->methods[m->ip->b], memory_order_relaxed) : NULL);
}

STEP(CALL_PRIVATE) {
  bool implements = !a_is_null(m) && class_find_interface(class_of(operand_a(m).ref), m->ip->method->holder);
  return implements ? call(m, m->ip->method) : defer(m, handle_slowly);
}

// The load is spelled out, because gcc's is not atomic where the pointer is only called.
INLINE bool run_leaf(Machine *m, Slot *arguments) {
  prepare_for_fault(m);
  return atomic_load_explicit(&m->ip->method->leaf, memory_order_relaxed)(arguments, &m->t->stack.result);
}

STEP(CALL_LEAF) {
  const Method *callee = m->ip->method;
  if (!(callee->flags & ACC_STATIC) && a_is_null(m))
    return defer(m, handle_slowly);
  if (!run_leaf(m, &m->registers[m->ip->a]))
    return call(m, m->ip->method);
  give(m, java_stack_result(&m->t->stack, m->ip->method->result_type));
  return dispatch(m, m->ip);
}

STEP(RETURN) { return return_value(m, operand_wide_b(m).bits); }

STEP(RETURN_VOID) {
  pop_frame(m);
  return dispatch(m, m->ip + 1);
}

STEP(RUN_LEAF) {
  if (!run_leaf(m, m->registers))
    return dispatch(m, m->ip + 1);
  return return_value(m, java_stack_result(&m->t->stack, m->ip->method->result_type));
}

STEP(RUN_NATIVE) {
  m->t->stack.top->ip = m->ip;
  Slot *result = &m->registers[m->ip->d];
  if (!native_invoke(m->t, m->ip->method, m->registers, result))
    return defer(m, handle_exception);
  m->accumulator = result->bits;
  return dispatch(m, m->ip + 1);
}

STEP(MAIN_RETURNING) { return defer(m, handle_slowly); }

// ---- Profiling. Threads may race on the counter, and lose a few counts.

INLINE Flow count_down(Machine *m, Handler *when_spent) {
  int32_t *counter = (int32_t *)&m->ip->x, left = LOAD(int32_t, counter, __ATOMIC_RELAXED);
  if (UNLIKELY(left <= 0))
    return defer(m, when_spent);
  STORE(int32_t, counter, left - 1, __ATOMIC_RELAXED);
  return go_on(m);
}

STEP(COUNT_DOWN) { return count_down(m, handle_slowly); }
STEP(ENTER) { return count_down(m, handle_enter); }

STEP(TALLY) {
  uint16_t count = LOAD(uint16_t, m->ip->tally, __ATOMIC_RELAXED);
  if (UNLIKELY(count > m->ip->b))
    return defer(m, handle_slowly);
  STORE(uint16_t, m->ip->tally, count + (count < UINT16_MAX), __ATOMIC_RELAXED);
  return go_on(m);
}

STEP(PROFILE) { return receiver_rows_try_count(m->ip->rows, operand_a(m).ref) ? go_on(m) : defer(m, handle_receiver); }
STEP(PROFILE_EXACTLY) { return receiver_rows_owner(m->ip->rows) == m->t ? step_PROFILE(m) : defer(m, handle_receiver); }
