// A continuation runs on the stack of the thread that enters it, above a frame that marks a call from C, in a run of
// the interpreter of its own. To yield it copies what is above that frame to the heap, and ends that run. Any further
// call from C in between has state that cannot be moved, and so pins it.
//
// A saved stack stops at an instruction that pauses: the call of `doYield`, a MONITOR_ENTER, or the native method of
// Object.wait. It goes on after that instruction as any frame would, and so finds the retreats of withdrawn code.
#include "vm/virtual_threads/continuation.h"

#include "vm/code/code.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/slow_path.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"
#include "vm/virtual_threads/blocking.h"
#include "vm/virtual_threads/shape.h"

// ---- Yielding

// A release that cannot take a blocked virtual thread off its carrier needs the owners of monitors to keep theirs.
static PinReason pin_reason(const Thread *t, const RunningContinuation *running, const Frame *top) {
  if (running->pin_count > 0)
    return PINNED_BY_REQUEST;
  if (monitor_records_since(t, running->part.lock_base) > 0 && !(running->is_virtual_thread && blocking_can_yield()))
    return PINNED_BY_MONITOR;
  for (const Frame *frame = top; frame > running->part.base; frame--)
    if (!frame->code && !compiler_is_bridge(t, frame))
      return PINNED_BY_C_FRAME;
  return NOT_PINNED;
}

PinReason continuation_prepare_to_yield(Thread *t) {
  PinReason reason = pin_reason(t, t->continuation, t->stack.top);
  return reason != NOT_PINNED || compiler_dissolve(t, t->continuation->part.base) ? reason : PINNED_BY_C_FRAME;
}

bool continuation_leave(Thread *t) {
  t->stack.top = t->continuation->part.base;
  t->locks.top -= monitor_records_since(t, t->continuation->part.lock_base);
  return false;
}

BUILTIN(yield) {
  PinReason reason = continuation_prepare_to_yield(t);
  result->i = (int32_t)reason;
  if (reason != NOT_PINNED)
    return true;
  TRY(saved_stack_store(t, t->continuation->object, t->continuation->part, t->stack.top - 1, handle_null()));
  return continuation_leave(t);
}

// ---- Entering

static bool start(Thread *t, Handle continuation) {
  return call_method(t, jdk_loaded_method(JDK_CONTINUATION_ENTER), (Value[]){{.l = continuation}, {.i = false}}, NULL);
}

static bool resume(Thread *t, Handle continuation) {
  JavaStack *stack = &t->stack;
  Slot *registers = stack->top->registers + stack->top->code->register_count;
  if (!saved_stack_fits(t, handle_get(continuation), registers))
    return throw_stack_overflow(t);
  GcRef waiter = saved_stack_waiter(handle_get(continuation));
  if (waiter != GC_NULL && !blocking_try_again(waiter))
    return true;
  java_stack_push(stack, NULL, registers);
  stack->top->ip = interpreter_return_to_c;
  saved_stack_load(t, handle_get(continuation));
  saved_stack_discard(continuation);
  Frame *top = stack->top;
  if (waiter == GC_NULL)
    top->registers[top->ip->d].bits = NOT_PINNED;
  if (waiter == GC_NULL || blocking_finish(t, waiter))
    top->ip++;
  else
    slow_path_unwind(t);
  interpreter_run(t);
  stack->top--;
  return !thread_has_exception(t);
}

// enterSpecial(Continuation continuation, boolean isContinue, boolean isVirtualThread)
BUILTIN(enter) {
  StackPart part = {t->stack.top + 1, monitor_records_since(t, 0)};
  RunningContinuation running = {t->continuation, builtin_handle(arguments), part, 0, arguments[2].i};
  StackPart outer = {t->stack.floor, t->locks.floor};
  t->continuation = &running;
  if (running.is_virtual_thread) {
    t->stack.floor = part.base;
    t->locks.floor = part.lock_base;
  }
  bool succeeded = (arguments[1].i ? resume : start)(t, running.object);
  while (running.is_virtual_thread && monitor_records_since(t, part.lock_base) > 0) // Native code left them locked.
    monitor_unlock(t, t->locks.top[-1].object);
  t->continuation = running.outer;
  t->stack.floor = outer.base;
  t->locks.floor = outer.lock_base;
  return succeeded;
}

// ---- The rest

static const RunningContinuation *find_running(const Thread *t, GcRef scope) {
  const RunningContinuation *running = t->continuation;
  while (running && field_get_reference(running->object, JDK_CONTINUATION_SCOPE) != scope)
    running = running->outer;
  return running;
}

JavaStack continuation_frames(const Thread *t, GcRef scope, GcRef continuation) {
  if (continuation != GC_NULL)
    return saved_stack_exists(continuation) ? saved_stack_frames(continuation)
                                            : (JavaStack){.base = t->stack.base, .top = t->stack.base};
  const RunningContinuation *running = find_running(t, scope);
  return running ? (JavaStack){.base = running->part.base, .top = t->stack.top} : t->stack;
}

BUILTIN(is_pinned) {
  const RunningContinuation *last = find_running(t, arguments[0].ref), *end = last ? last->outer : NULL;
  const Frame *top = t->stack.top;
  result->i = NOT_PINNED;
  for (const RunningContinuation *each = t->continuation; each != end && !result->i; each = each->outer) {
    result->i = (int32_t)pin_reason(t, each, top);
    top = each->part.base - 1;
  }
  return true;
}

BUILTIN(pin) {
  if (!t->continuation)
    return true;
  if (t->continuation->pin_count == UINT32_MAX)
    return throw_new(t, JDK_ILLEGAL_STATE_EXCEPTION, "pin overflow");
  t->continuation->pin_count++;
  return true;
}

BUILTIN(unpin) {
  if (!t->continuation)
    return true;
  if (t->continuation->pin_count == 0)
    return throw_new(t, JDK_ILLEGAL_STATE_EXCEPTION, "not pinned");
  t->continuation->pin_count--;
  return true;
}

BUILTIN(prepare) {
  shapes_start();
  return true;
}

BUILTINS_IN(continuation, SINCE(21), "jdk/internal/vm/Continuation", {"registerNatives", NULL, prepare},
            {"enterSpecial", NULL, enter}, {"doYield", NULL, yield}, {"isPinned0", NULL, is_pinned}, {"pin", NULL, pin},
            {"unpin", NULL, unpin});

JVM_EXPORT jboolean JVM_IsContinuationsSupported(void) { return true; }
