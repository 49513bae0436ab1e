// Java mounts a virtual thread by making it the carrier's current thread, and then enters its continuation.
#include "vm/virtual_threads/virtual_thread.h"

#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/virtual_threads/blocking.h"
#include "vm/virtual_threads/saved_stack.h"
#include "vm/virtual_threads/waiters.h"

LEAF(current_carrier) {
  result->ref = thread_current()->object;
  return true;
}

LEAF(set_current) {
  thread_current()->current = arguments[1].ref;
  return true;
}

LEAF(nothing) { return true; }

LEAVES(thread, RELEASES(21, 25), "java/lang/Thread", {"currentCarrierThread", NULL, current_carrier},
       {"setCurrentThread", NULL, set_current});

// These are for debuggers, and for an event that `thread_park` records.
LEAVES(virtual, RELEASES(21, 25), "java/lang/VirtualThread", {"registerNatives", NULL, nothing},
       {"notifyJvmtiMount", NULL, nothing}, {"notifyJvmtiUnmount", NULL, nothing});
LEAVES(virtual_21, RELEASES(21, 21), "java/lang/VirtualThread", {"notifyJvmtiHideFrames", NULL, nothing});
LEAVES(virtual_25, RELEASES(25, 25), "java/lang/VirtualThread", {"notifyJvmtiDisableSuspend", NULL, nothing},
       {"postPinnedEvent", NULL, nothing});

// ---- Views

GcRef virtual_thread_saved_continuation(GcRef object) {
  GcRef continuation = object_is_a(object, JDK_VIRTUAL_THREAD)
                           ? field_get_reference((Handle){&object}, JDK_VIRTUAL_THREAD_CONTINUATION)
                           : GC_NULL;
  return continuation != GC_NULL && saved_stack_exists(continuation) ? continuation : GC_NULL;
}

static ThreadStatus status_of(GcRef thread, const Thread *carrier) {
  switch (*virtual_state(thread) & ~VIRTUAL_SUSPENDED) {
  case VIRTUAL_NEW: return THREAD_NEW;
  case VIRTUAL_RUNNING: return carrier ? carrier->status : THREAD_RUNNABLE;
  case VIRTUAL_PARKED:
  case VIRTUAL_PINNED: return THREAD_PARKED;
  case VIRTUAL_TIMED_PARKED:
  case VIRTUAL_TIMED_PINNED: return THREAD_PARKED_TIMED;
  case VIRTUAL_BLOCKING:
  case VIRTUAL_BLOCKED: return THREAD_BLOCKED;
  case VIRTUAL_WAIT: return THREAD_WAITING;
  case VIRTUAL_TIMED_WAIT: return THREAD_WAITING_TIMED;
  case VIRTUAL_TERMINATED: return THREAD_TERMINATED;
  default: return THREAD_RUNNABLE;
  }
}

static Thread with_copy_of_locks(Thread part) {
  LockStack locks = {0};
  for (const LockRecord *record = part.locks.base; record != part.locks.top; record++)
    lock_stack_push(&locks, *record);
  part.locks = locks;
  return part;
}

Thread virtual_thread_view(GcRef object) {
  static Frame nothing_below;
  Thread view = {.stack = {.base = &nothing_below, .top = &nothing_below}, .status = THREAD_TERMINATED};
  if (!object_is_a(object, JDK_VIRTUAL_THREAD))
    return thread_from_object(object) ? with_copy_of_locks(thread_own_part(thread_from_object(object))) : view;
  GcRef continuation = virtual_thread_saved_continuation(object);
  GcRef carrier_object = field_get_reference((Handle){&object}, JDK_VIRTUAL_THREAD_CARRIER);
  const Thread *carrier = carrier_object == GC_NULL ? NULL : thread_from_object(carrier_object);
  if (continuation != GC_NULL) {
    view.stack = saved_stack_frames(continuation);
    view.locks = saved_stack_locks(continuation);
    GcRef waiter = saved_stack_waiter(continuation);
    view.blocker = waiter == GC_NULL ? GC_NULL : waiter_get(waiter, WAITER_MONITOR);
  } else if (carrier && carrier->stack.floor) {
    view = with_copy_of_locks(thread_virtual_part(carrier));
  }
  view.object = object;
  view.status = status_of(object, carrier);
  return view;
}
