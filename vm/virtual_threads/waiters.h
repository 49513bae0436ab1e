// The monitors' queues for virtual threads. They are in the heap, so a collection does not visit every waiter as a
// root.
#pragma once

#include "vm/runtime/heap/handle.h"

// A waiter is an Object[] with these elements.
typedef enum {
  WAITER_THREAD,
  WAITER_MONITOR,
  WAITER_AWAITS_NOTIFY,  // Not null while it wants a notification, and not yet the monitor.
  WAITER_PREVIOUS_OWNER, // The thread that woke it last.
  WAITER_NEXT,           // These two are null unless it is queued.
  WAITER_PREVIOUS,
  WAITER_PARTS,
} WaiterPart;

GcRef waiter_get(GcRef waiter, WaiterPart part);
void waiter_set(GcRef waiter, WaiterPart part, GcRef value);

// Makes a waiter for the thread's virtual thread, and room for it in the queues.
MUST_CHECK bool waiter_new(Thread *t, Handle monitor, Handle out);

// Whether no waiter is queued for any monitor.
bool waiters_are_none(void);

// The caller of the rest holds this lock, and reaches no safepoint meanwhile.
void waiters_lock(void);
void waiters_unlock(void);

// A waiter's queue is chosen by its monitor and by WAITER_AWAITS_NOTIFY, which must not change while it is in it.
void waiters_append(GcRef waiter);
void waiters_remove(GcRef waiter);

// Removes the first of a queue, or returns null.
GcRef waiters_take(GcRef monitor, bool awaits_notify);
