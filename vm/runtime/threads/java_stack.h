// A thread's Java stack: its registers, its frames, and the one walker that reads them.
#pragma once

#include "vm/base/types.h"

#include <setjmp.h>

typedef struct Instruction Instruction;

// One activation of translated code. With inlining it stands for several Java methods.
typedef struct {
  const Code *code;      // NULL in the frame that marks a call from C.
  const Instruction *ip; // Saved before anything that can collect, throw or call.
  Slot *registers;
  uintptr_t *machine; // If machine code runs it, its place on the C stack; the registers hold nothing then. Else NULL.
} Frame;

typedef struct {
  Frame *top;  // Frames fill (base, top].
  Slot *limit; // No frame starts above it. There is room beyond for the largest frame.
  Frame *base;
  Frame *floor; // While a virtual thread runs here, its frames are those above this one. Else NULL.
  size_t mapped_bytes;
  uintptr_t c_stack_limit; // Calls from C throw StackOverflowError below this address. Set by the thread's owner.
  sigjmp_buf *landing;     // Of the innermost run of the interpreter. See lost_page.h.
  Slot result;             // Where a Leaf puts its result.
} JavaStack;

// Maps a stack of `size_bytes`. Returns false if the system has no room.
MUST_CHECK bool java_stack_create(JavaStack *stack, size_t size_bytes);
void java_stack_destroy(JavaStack *stack);

// The caller has checked `registers` against the limit.
static inline void java_stack_push(JavaStack *stack, const Code *code, Slot *registers) {
  Frame *frame = ++stack->top;
  frame->code = code;
  frame->registers = registers;
}

// Reads a Leaf's result no wider than it was written, which would stall the processor.
static inline uint64_t java_stack_result(const JavaStack *stack, BasicType type) {
  return type_slot_count(type) == 2 ? stack->result.bits : stack->result.ref;
}

// Visits the Java methods on a stack, innermost first, inlined and native ones included. The stack is the caller's
// own, or its thread is stopped. A walk of one's own stack stays valid across collections and calls. It ends at the
// floor, if there is one.
//
//   for (FrameWalker w = frame_walker_start(&t->stack); frame_walker_next(&w);)
//     use(w.method, w.bci);
typedef struct {
  Method *method;
  uint32_t bci; // 0 in a native method.
  const Frame *frame, *base;
  int32_t scope;
} FrameWalker;

FrameWalker frame_walker_start(const JavaStack *stack);
bool frame_walker_next(FrameWalker *walker);

// What a root is: a register of `method`, or the mirror of a class whose code is running. The second kind is a copy:
// it keeps the class loaded, and needs no update.
typedef struct StackRootVisitor {
  void (*visit)(struct StackRootVisitor *self, GcRef *slot, const Method *method);
} StackRootVisitor;

// Visits only the second kind, for one frame that has code.
void java_stack_visit_classes(const Frame *frame, StackRootVisitor *visitor);

// Visits every reference in the frames of a stopped thread, each once, from the outermost frame inward.
void java_stack_visit_roots(JavaStack *stack, StackRootVisitor *visitor);
