// jdk.internal.vm.Continuation: frames that can leave a thread's stack, and go on later on any thread's.
#pragma once

#include "vm/virtual_threads/saved_stack.h"

// A continuation while it runs on a thread.
typedef struct RunningContinuation {
  struct RunningContinuation *outer;
  Handle object;
  StackPart part;
  uint32_t pin_count; // Of Continuation.pin.
  bool is_virtual_thread;
} RunningContinuation;

// Why a continuation cannot yield, as Continuation.pinnedReason reads it.
typedef enum { NOT_PINNED, PINNED_BY_REQUEST = 2, PINNED_BY_C_FRAME = 3, PINNED_BY_MONITOR = 4 } PinReason;

// Readies the thread's innermost continuation for `saved_stack_store`, unless it is pinned. May collect.
PinReason continuation_prepare_to_yield(Thread *t);

// Takes its frames and lock records, which have been stored, off the thread. Returns false, for the caller to hand up
// to the interpreter as if it had thrown: unwinding then ends at once, at the call from C.
bool continuation_leave(Thread *t);

// The frames that a StackWalker sees: those of `continuation` if it holds any, else the thread's own, down to the
// innermost running continuation of `scope`. Either may be null.
JavaStack continuation_frames(const Thread *t, GcRef scope, GcRef continuation);
