// The frames and locks of a continuation that is not running, kept in ordinary objects that its Continuation holds.
#pragma once

#include "vm/runtime/heap/handle.h"

// The part of a thread that a running continuation has.
typedef struct {
  Frame *base;        // Its frames are above this one, which marks a call from C,
  uint32_t lock_base; // and its lock records are those from this one on.
} StackPart;

// Copies the part's frames up to `top` and its lock records into the continuation, with `waiter`, which may be null.
MUST_CHECK bool saved_stack_store(Thread *t, Handle continuation, StackPart part, const Frame *top, Handle waiter);

// Makes the continuation hold no stack.
void saved_stack_discard(Handle continuation);

bool saved_stack_exists(GcRef continuation);

// ---- These are for a continuation that holds a stack.

// Whether the thread's stack has room for the frames, starting at `registers`.
bool saved_stack_fits(const Thread *t, GcRef continuation, const Slot *registers);

// Pushes the frames, starting at the registers of the top one, and the lock records. Never collects.
void saved_stack_load(Thread *t, GcRef continuation);

GcRef saved_stack_waiter(GcRef continuation);

// The frames, without registers, for a walker. They last while the continuation holds this stack.
JavaStack saved_stack_frames(GcRef continuation);

// A copy of the lock records. The caller frees its `base`.
LockStack saved_stack_locks(GcRef continuation);

// Visits the object in each register, from the outermost frame inward, with the method that the register belongs to.
typedef void SavedRegisterVisitor(void *state, GcRef object, const Method *method);
void saved_stack_visit(GcRef continuation, SavedRegisterVisitor *visit, void *state);
