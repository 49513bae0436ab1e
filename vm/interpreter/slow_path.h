// What the handlers leave to ordinary C. Each function works on the instruction at the top frame's `ip`, and leaves
// the stack as the interpreter should go on: at the next instruction, in a callee, or in an exception handler.
#pragma once

#include "vm/runtime/threads/java_stack.h"

// Does all that the instruction's handler would not, or throws.
void slow_path_run(Thread *t);

// Resolves the instruction's symbol and initializes its class. The caller then runs it.
MUST_CHECK bool slow_path_link(Thread *t);

// Finds the handler of the pending exception, popping frames as far as the latest call from C.
void slow_path_unwind(Thread *t);

// Moves the frame to the newest translation of its method.
void slow_path_cross(Thread *t);

// Two parts of `slow_path_run`, for operands that are not in the frame's registers: the method that the frame's call
// runs, and the object that an instruction allocates.
MUST_CHECK bool slow_path_find_callee(Thread *t, const Frame *frame, const Slot *arguments, Method **out);
MUST_CHECK bool slow_path_allocate(Thread *t, const Instruction *ip, const Slot *lengths, Handle out);

// False if no handler of the frame catches the exception, as far as that shows with nothing resolved.
bool slow_path_may_catch(const Frame *frame, GcRef exception);
