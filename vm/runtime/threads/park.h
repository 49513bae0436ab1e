// Sleeping, parking and interrupts.
#pragma once

#include "vm/runtime/threads/thread.h"

// A moment on the monotonic clock.
typedef struct {
  int64_t nanos;
} Deadline;

#define DEADLINE_NEVER ((Deadline){INT64_MAX})

Deadline deadline_after_nanos(int64_t nanos);
Deadline deadline_after_millis(int64_t millis);
bool deadline_has_passed(Deadline deadline);

// Takes the parker's permit, waiting for it until the deadline at most. May return early, and may collect.
void parker_wait(Thread *t, Parker *parker, Deadline deadline);

// Gives the permit. A signal handler may call it.
void parker_signal(Parker *parker);

bool parker_is_asleep(const Parker *parker);

// Unsafe.park: `time` is milliseconds since the epoch if `absolute`, else nanoseconds from now, 0 meaning for ever.
void thread_park(Thread *t, bool absolute, int64_t time);

// Unsafe.unpark. Does nothing for null, or for a thread that is not alive.
void thread_unpark(GcRef thread_object);

// Thread.sleep. Throws InterruptedException.
MUST_CHECK bool thread_sleep(Thread *t, Deadline deadline);

// Wakes a thread whose `interrupted` field Java code has just set.
void thread_interrupt(GcRef thread_object);

// Read the thread's `interrupted` field. The second clears it.
bool thread_is_interrupted(const Thread *t);
bool thread_take_interrupt(Thread *t);
