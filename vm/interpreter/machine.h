// The interpreter's state while a handler runs, and the vocabulary in which semantics.h is written.
//
// All of this is inlined into each handler. The Machine then dissolves into machine registers, and since `form` is a
// constant there, each operand costs one load or none.
#pragma once

#include "vm/code/code.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/threads/thread.h"

typedef struct {
  const Instruction *ip;
  Slot *registers;
  Thread *t;
  uint64_t accumulator;
  double double_accumulator;
  Form form;
  bool fleeting;
  Handler *next; // Where to go, once a step has said LEAVE.
} Machine;

typedef enum { LEAVE, GO_ON } Flow;

#define INLINE static inline __attribute__((always_inline))

// The handlers that instructions fall back on. interpreter.c defines them.
// The compiler must neither inline them nor change their parameters, or the fast paths would pay for it.
#if __has_attribute(noipa)
__attribute__((noipa))
#else
__attribute__((noinline))
#endif
static Handler handle_slowly,
    handle_poll, handle_enter, handle_exception, handle_exit, handle_type_check, handle_array_store, handle_receiver;

// One for each of the first cases of a switch. interpreter.c says why.
enum { CASE_HANDLERS = 32 };
static Handler *const case_handlers[CASE_HANDLERS];

INLINE Slot operand_a(const Machine *m) {
  if (form_is_static(m->form))
    return (Slot){.bits = gc_type_owner((GcTypeId)m->ip->x)};
  return m->form == FORM_A || m->form == FORM_AI ? (Slot){.bits = m->accumulator} : m->registers[m->ip->a];
}

// For the operations whose immediate is all of `wide`.
INLINE Slot operand_wide_b(const Machine *m) {
  if (form_has_immediate(m->form))
    return (Slot){.j = m->ip->wide};
  if (form_has_index(m->form))
    return (Slot){.bits = m->ip->b};
  return m->form == FORM_B || m->form == FORM_SB ? (Slot){.bits = m->accumulator} : m->registers[m->ip->b];
}

// For those whose immediate is x.
INLINE Slot operand_b(const Machine *m) {
  return form_has_immediate(m->form) ? (Slot){.j = m->ip->x} : operand_wide_b(m);
}

INLINE Slot operand_d(const Machine *m) {
  if (form_has_value(m->form))
    return (Slot){.j = m->ip->y};
  return m->form == FORM_D || m->form == FORM_ND ? (Slot){.bits = m->accumulator} : m->registers[m->ip->d];
}

INLINE double double_a(const Machine *m) {
  return m->form == FORM_A || m->form == FORM_AI ? m->double_accumulator : m->registers[m->ip->a].d;
}

INLINE double double_wide_b(const Machine *m) {
  if (form_has_immediate(m->form))
    return (Slot){.j = m->ip->wide}.d;
  return m->form == FORM_B ? m->double_accumulator : m->registers[m->ip->b].d;
}

INLINE double double_b(const Machine *m) { return form_has_immediate(m->form) ? m->ip->x_float : double_wide_b(m); }

// Whether operand a is a null reference. A mirror never is.
INLINE bool a_is_null(const Machine *m) { return !form_is_static(m->form) && UNLIKELY(operand_a(m).ref == GC_NULL); }

// Comes before an access that may be to a mapped file. See lost_page.h.
INLINE void prepare_for_fault(const Machine *m) {
  m->t->stack.top->ip = m->ip;
  atomic_signal_fence(memory_order_seq_cst);
}

// ---- The ways in which a step ends.

INLINE Flow go_on(Machine *m) {
  m->ip++;
  return GO_ON;
}

// Registers are always written whole: a wide load after a narrow store would stall the processor.
INLINE Flow give(Machine *m, uint64_t bits) {
  m->accumulator = bits;
  if (!m->fleeting)
    m->registers[m->ip->d].bits = bits;
  return go_on(m);
}

INLINE Flow give_double(Machine *m, double value) {
  m->double_accumulator = value;
  m->accumulator = (Slot){.d = value}.bits;
  if (!m->fleeting)
    m->registers[m->ip->d].d = value;
  return go_on(m);
}

// For 64 bits that may be a long or a double.
INLINE Flow give_both(Machine *m, uint64_t bits) {
  m->double_accumulator = (Slot){.bits = bits}.d;
  return give(m, bits);
}

INLINE Flow give_float(Machine *m, float value) { return give(m, (Slot){.f = value}.ref); }

// Leaves the instruction, untouched, to another handler.
INLINE Flow defer(Machine *m, Handler *handler) {
  m->next = handler;
  return LEAVE;
}

INLINE Flow dispatch(Machine *m, const Instruction *ip) {
  m->ip = ip;
  return defer(m, __atomic_load_n(&ip->handler, __ATOMIC_ACQUIRE));
}

// Every taken branch and every call polls, so nothing runs long without reaching a safepoint.
INLINE Flow jump(Machine *m, const Instruction *target) {
  m->ip = target;
  return UNLIKELY(gc_poll_requested(&m->t->mutator)) ? defer(m, handle_poll) : dispatch(m, target);
}

INLINE Flow branch(Machine *m, bool taken) { return taken ? jump(m, instruction_target(m->ip)) : go_on(m); }

INLINE Flow call(Machine *m, const Method *callee) {
  const Code *code = atomic_load_explicit(&callee->code, memory_order_acquire);
  Slot *registers = m->registers + m->ip->a;
  if (UNLIKELY(!code || registers > m->t->stack.limit))
    return defer(m, handle_slowly);
  m->t->stack.top->ip = m->ip;
  java_stack_push(&m->t->stack, code, registers);
  m->registers = registers;
  return jump(m, code->instructions);
}

// Makes the caller's call instruction the current one.
INLINE void pop_frame(Machine *m) {
  const Frame *caller = --m->t->stack.top;
  m->ip = caller->ip;
  m->registers = caller->registers;
}

INLINE Flow return_value(Machine *m, uint64_t bits) {
  pop_frame(m);
  give(m, bits);
  return dispatch(m, m->ip);
}
