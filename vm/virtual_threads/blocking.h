// Monitors that give the carrier back while a virtual thread waits. upcalls.h has the ways in.
#pragma once

#include "vm/runtime/library/well_known.h"

// The values of VirtualThread.state that the VM reads or writes, in a release where `blocking_can_yield`.
typedef enum {
  VIRTUAL_NEW = 0,
  VIRTUAL_RUNNING = 2,
  VIRTUAL_PARKED = 4,
  VIRTUAL_PINNED = 5,
  VIRTUAL_TIMED_PARKED = 7,
  VIRTUAL_TIMED_PINNED = 8,
  VIRTUAL_BLOCKING = 12,
  VIRTUAL_BLOCKED = 13,
  VIRTUAL_WAITING = 15,
  VIRTUAL_WAIT = 16,
  VIRTUAL_TIMED_WAITING = 17,
  VIRTUAL_TIMED_WAIT = 18,
  VIRTUAL_TERMINATED = 99,
  VIRTUAL_SUSPENDED = 1 << 8, // A flag, while another thread reads its stack.
} VirtualState;

static inline _Atomic int32_t *virtual_state(GcRef thread) {
  return jdk_field_address(thread, JDK_VIRTUAL_THREAD_STATE);
}

// Whether this release's VirtualThread has the states for it.
static inline bool blocking_can_yield(void) { return jdk_field_offset(JDK_VIRTUAL_THREAD_NOTIFIED) != 0; }

// For a virtual thread that is being run again, before its stack is loaded: takes the waiter's monitor. Returns false
// if the thread must stay blocked, and has told Java so. Never collects.
bool blocking_try_again(GcRef waiter);

// Then, with the stack loaded, completes the top frame's instruction. Throws InterruptedException.
MUST_CHECK bool blocking_finish(Thread *t, GcRef waiter);
