// The uncommon cases of the instructions. A handler does not say why it gave up: the operands are all still in their
// registers, so the reason is found again here.
#include "vm/interpreter/slow_path.h"

#include "vm/interpreter/code_cache.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/linking.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/heap/typed_access.h"
#include "vm/runtime/library/method_handle.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/reference_map.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

// ---- Calls

// The method that an invokevirtual or invokeinterface runs for `receiver`.
static bool select_callee(Thread *t, const Frame *frame, const Class *receiver, Method **out) {
  Method *caller = code_method_at(frame->code, frame->ip), *resolved;
  const uint8_t *bytecode = caller->bytecode + code_position(frame->code, frame->ip).bci;
  uint32_t index = read_u2(bytecode + 1);
  Class *named;
  TRY(constant_pool_resolve_class(t, caller->file, constant_pool_member(caller->file, index).class_index, &named));
  TRY(constant_pool_resolve_method(t, caller, *bytecode, index, &resolved));
  return class_select_method_or_throw(t, receiver, named, resolved, out);
}

bool slow_path_find_callee(Thread *t, const Frame *frame, const Slot *arguments, Method **out) {
  Operation operation = frame->ip->operation;
  if (operation_is(operation, DIRECT)) {
    *out = frame->ip->method;
    return (*out)->flags & ACC_STATIC || arguments->ref != GC_NULL || throw_null_pointer(t);
  }
  // A method handle may lead to another of the operations that follow method handles.
  for (uint32_t count = frame->ip->b;;) {
    if (operation != DO_LINK_TO_STATIC && arguments->ref == GC_NULL)
      return throw_null_pointer(t);
    if (operation_is(operation, DISPATCHED))
      return select_callee(t, frame, class_of(arguments->ref), out);
    *out =
        operation == DO_INVOKE_BASIC ? method_handle_entry(arguments->ref) : member_name_method(arguments[--count].ref);
    if (operation == DO_LINK_TO_VIRTUAL)
      TRY(class_select_method_or_throw(t, class_of(arguments->ref), (*out)->holder, *out, out));
    if (!((*out)->traits & METHOD_SIGNATURE_POLYMORPHIC) || !linking_handle_operation(method_name(*out), &operation))
      return true;
  }
}

static bool enter_callee(Thread *t, const Frame *frame) {
  Method *callee = NULL;
  const Code *code;
  Slot *registers = frame->registers + frame->ip->a;
  TRY(slow_path_find_callee(t, frame, registers, &callee));
  TRY(code_cache_get(t, callee, &code));
  if (registers > t->stack.limit)
    return throw_stack_overflow(t);
  java_stack_push(&t->stack, code, registers);
  t->stack.top->ip = code->instructions;
  return true;
}

// ---- Other instructions

bool slow_path_allocate(Thread *t, const Instruction *ip, const Slot *lengths, Handle out) {
  Class *class = class_table[ip->x];
  if (ip->operation == DO_NEW)
    return object_new(t, class, out);
  if (ip->operation == DO_NEW_ARRAY)
    return array_new(t, class, lengths->i, out);
  int32_t dimensions[UINT8_MAX];
  for (uint32_t i = 0; i < ip->b; i++)
    dimensions[i] = lengths[i].i;
  return array_new_multi(t, class, ip->b, dimensions, out);
}

static bool allocate(Thread *t, const Instruction *ip, Slot *registers) {
  HANDLE_SCOPE(scope, t);
  Handle object = handle_new(&scope);
  TRY(slow_path_allocate(t, ip, &registers[ip->a], object));
  registers[ip->d].bits = handle_get(object);
  return true;
}

static bool throw_for_element(Thread *t, const Instruction *ip, const Slot *registers) {
  int32_t index = form_has_immediate(ip->form) ? ip->x : form_has_index(ip->form) ? ip->b : registers[ip->b].i;
  int32_t length = gc_array_length(registers[ip->a].ref);
  if (index < 0 || index >= length)
    return throw_array_index(t, index, length);
  return throw_new(t, JDK_ARRAY_STORE_EXCEPTION, "%s", class_of(registers[ip->d].ref)->binary_name);
}

// A cast may also stand before a call, to check its receiver.
static bool throw_for_cast(Thread *t, const Frame *frame, Class *class) {
  Class *wanted = class_table[frame->ip->y];
  Opcode opcode = code_method_at(frame->code, frame->ip)->bytecode[code_position(frame->code, frame->ip).bci];
  if (opcode == OP_INVOKESPECIAL)
    return throw_new(t, JDK_ILLEGAL_ACCESS_ERROR,
                     "Receiver class %s must be the current class or a subtype of interface %s", class->binary_name,
                     wanted->binary_name);
  return opcode == OP_INVOKEINTERFACE ? select_callee(t, frame, class, &(Method *){NULL})
                                      : throw_class_cast(t, class, wanted);
}

static void access_unaligned(const Instruction *ip, Slot *registers) {
  UnsafePlace place = {registers[ip->a].ref, registers[ip->b].bits, (BasicType)ip->y};
  if (ip->operation == DO_UNSAFE_PUT)
    unsafe_put(place, registers[ip->d], __ATOMIC_RELEASE);
  else
    registers[ip->d].bits = unsafe_get(place, __ATOMIC_RELAXED);
}

// Completes an instruction that is not a call.
static bool complete(Thread *t, const Instruction *ip, Slot *registers) {
  Handle a = {&registers[ip->a].ref};
  switch (ip->operation) {
  case DO_NEW:
  case DO_NEW_ARRAY:
  case DO_NEW_MULTI_ARRAY: return allocate(t, ip, registers);
  case DO_CONSTRUCTED: return object_register_finalizer(t, a);
  case DO_CAST:
  case DO_CAST_BY_DISPLAY: return throw_for_cast(t, t->stack.top, class_of(handle_get(a)));
  case DO_MONITOR_ENTER: return t->continuation ? virtual_thread_enter_monitor(t, a) : monitor_enter(t, a);
  case DO_MONITOR_EXIT: return monitor_exit(t, a);
  case DO_UNSAFE_GET:
  case DO_UNSAFE_PUT: access_unaligned(ip, registers); return true;
  case DO_MAIN_RETURNING: leaks_main_returning(t); return true;
  default: break;
  }
  if (operation_is(ip->operation, DIVIDES))
    return throw_new(t, JDK_ARITHMETIC_EXCEPTION, "/ by zero");
  if (handle_is_null(a))
    return throw_null_pointer(t);
  return ip->operation == DO_THROW ? throw_object(t, a) : throw_for_element(t, ip, registers);
}

void slow_path_run(Thread *t) {
  Frame *frame = t->stack.top;
  const Instruction *ip = frame->ip;
  if (ip->operation == DO_COUNT_DOWN || ip->operation == DO_TALLY) {
    // The instruction runs again, and if it is at a Crossing the frame goes over to the new code.
    Instruction *counter = (Instruction *)ip; // Any value of a count will do for those who read it meanwhile.
    if (ip->operation == DO_TALLY)
      RACING(counter->b = UINT16_MAX);
    else
      RACING(counter->x = INT32_MAX);
    code_cache_optimize((Code *)frame->code);
  } else if (operation_is(ip->operation, NEW_FRAME)) {
    if (!enter_callee(t, frame))
      slow_path_unwind(t);
  } else if (complete(t, ip, frame->registers)) {
    t->stack.top->ip++; // A yield that came to nothing may have moved the frame.
  } else {
    slow_path_unwind(t);
  }
}

// Whether the class that the instruction waits for is being initialized by this very thread.
static bool is_initializing(const Thread *t, const Linked *linked) {
  const Class *class = linked->field ? linked->field->holder : linked->method ? linked->method->holder : linked->class;
  return class->state == CLASS_INITIALIZING && class->initializing_thread == t;
}

bool slow_path_link(Thread *t) {
  const Frame *frame = t->stack.top;
  Instruction *ip = (Instruction *)frame->ip;
  Method body, *method = &body;                    // An agent may replace the original meanwhile.
  RACING(body = *code_method_at(frame->code, ip)); // Only fields that are not used here change.
  uint32_t bci = code_position(frame->code, ip).bci;
  Linked linked;
  RACING(linked = linking_fill(ip, method, bci)); // All write the same: see linking.c.
  if (linked.state == LINK_UNRESOLVED || (linked.state == LINK_UNINITIALIZED && !is_initializing(t, &linked))) {
    bool is_type_test = method->bytecode[bci] == OP_CHECKCAST || method->bytecode[bci] == OP_INSTANCEOF;
    if (is_type_test && frame->registers[ip->a].ref == GC_NULL)
      return true; // A test of null resolves nothing (JVMS 6.5), and the provisional operation gives the answer.

    TRY(linking_resolve(t, method, bci));
    RACING(linked = linking_fill(ip, method, bci));
    CHECK(linked.state != LINK_UNRESOLVED, "a symbol stayed unresolved");
  }
  if (linked.state == LINK_COMPLETE) {
    RACING(ip->unlinked = false);
    interpreter_set_handler(ip, interpreter_handler(ip));
  }
  return true;
}

// ---- Exceptions

// The handler in `frame` for the pending exception, or NULL. If a handler's class cannot be resolved, that error
// takes the exception's place.
static const Catch *find_catch(Thread *t, const Frame *frame) {
  const Catch *catches = frame->code->catches;
  for (uint32_t i = code_position(frame->code, frame->ip).first_catch; i != NO_CATCH; i = catches[i].next) {
    const Catch *catch = &catches[i];
    if (catch->catch_type == 0)
      return catch;
    Class *class = constant_pool_peek_class(catch->file, catch->catch_type);
    if (!class) {
      HANDLE_SCOPE(scope, t);
      Handle exception = handle_new(&scope);
      exception_take(t, exception);
      if (!constant_pool_resolve_class(t, catch->file, catch->catch_type, &class))
        continue;
      t->exception = handle_get(exception);
    }
    if (class_is_subtype(class_of(t->exception), class))
      return catch;
  }
  return NULL;
}

bool slow_path_may_catch(const Frame *frame, GcRef exception) {
  const Catch *catches = frame->code->catches;
  for (uint32_t i = code_position(frame->code, frame->ip).first_catch; i != NO_CATCH; i = catches[i].next) {
    const Class *class =
        catches[i].catch_type ? constant_pool_peek_class(catches[i].file, catches[i].catch_type) : NULL;
    if (!class || class_is_subtype(class_of(exception), class))
      return true;
  }
  return false;
}

void slow_path_unwind(Thread *t) {
  if (gc_poll_requested(&t->mutator))
    thread_poll(t);
  Frame *frame = t->stack.top;
  for (; frame->code; frame--) {
    const Catch *catch = find_catch(t, frame);
    if (catch) {
      frame->ip = &frame->code->instructions[catch->target];
      t->stack.top = frame;
      return;
    }
    if (linking_is_main(frame->code->method))
      leaks_main_returning(t);
    // The dead frame stays, empty, while its caller is searched: it tells a collection which registers it overwrote.
    frame->code = NULL;
    t->stack.top = frame;
  }
  frame->ip = &interpreter_return_to_c[1];
  t->stack.top = frame;
}

// ---- Crossing to a newer translation

static const Crossing *find_crossing(const Code *old, const Instruction *ip, const Code *new) {
  for (const Crossing *from = old->crossings; from < old->crossings + old->crossing_count; from++)
    if (&old->instructions[from->index] == ip)
      for (const Crossing *to = new->crossings; to < new->crossings + new->crossing_count; to++)
        if (to->bci == from->bci && !to->exit_only)
          return to;
  return NULL;
}

void slow_path_cross(Thread *t) {
  Frame *frame = t->stack.top;
  const Code *old = frame->code, *new = atomic_load_explicit(&old->method->code, memory_order_acquire);
  const Crossing *to = new &&new != old ? find_crossing(old, frame->ip, new) : NULL;
  if (!to) {
    interpreter_set_handler((Instruction *)frame->ip, interpreter_handler(frame->ip));
    return;
  }
  Frame arrived = {new, &new->instructions[to->index], frame->registers, NULL};
  if (to->bci != METHOD_ENTRY_BCI)
    reference_map_reconcile(frame, &arrived);
  *frame = arrived;
}
