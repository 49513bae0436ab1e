// A call from C pushes a frame with no code, which stands for the C caller, and then the callee's. Returning or
// unwinding into that frame ends the run of the interpreter.
#include "vm/classfile/descriptor.h"
#include "vm/interpreter/code_cache.h"
#include "vm/interpreter/interpreter.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/heap/handle.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <sys/param.h>

static void pass_arguments(const Method *method, const Value *arguments, Slot *registers) {
  if (!(method->flags & ACC_STATIC))
    (registers++)->bits = handle_get((arguments++)->l);
  for (ParameterWalker p = parameter_walker_start(method_descriptor(method)); parameter_walker_next(&p); arguments++) {
    uint32_t slots = type_slot_count(p.type);
    registers->j = p.type == TYPE_REFERENCE ? handle_get(arguments->l) : slots == 2 ? arguments->j : arguments->i;
    registers += slots;
  }
}

bool call_method(Thread *t, Method *method, const Value *arguments, Value *result) {
  ASSERT(!thread_has_exception(t), "a call with an exception pending");
  JavaStack *stack = &t->stack;
  Slot *registers =
      stack->top->registers + MAX(stack->top->code ? stack->top->code->register_count : 0, 2); // One for each frame.
  if (registers > stack->limit || (uintptr_t)__builtin_frame_address(0) < stack->c_stack_limit)
    return throw_stack_overflow(t);
  const Code *code;
  TRY(code_cache_get(t, method, &code));
  pass_arguments(method, arguments, registers);
  java_stack_push(stack, NULL, registers);
  stack->top->ip = interpreter_return_to_c;
  java_stack_push(stack, code, registers);
  stack->top->ip = code->instructions;
  interpreter_run(t);
  stack->top--;
  if (thread_has_exception(t))
    return false;
  if (!result || method->result_type == TYPE_VOID)
    return true;
  if (method->result_type == TYPE_REFERENCE)
    handle_set(result->l, registers->ref);
  else
    result->j = registers->j;
  return true;
}

bool call_virtual(Thread *t, Method *method, const Value *arguments, Value *result) {
  if (handle_is_null(arguments[0].l))
    return throw_null_pointer(t);
  TRY(class_select_method_or_throw(t, class_of(handle_get(arguments[0].l)), method->holder, method, &method));
  return call_method(t, method, arguments, result);
}
