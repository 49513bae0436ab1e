// A thread waits for at most one lock, and a lock has at most one owner, so who waits for whom is a chain that either
// ends or runs into a cycle.
#include "vm/runtime/threads/deadlock.h"

#include "vm/runtime/heap/object.h"
#include "vm/runtime/threads/monitor.h"

GcRef deadlock_awaited_lock(Thread *thread) {
  bool parked = thread->status == THREAD_PARKED || thread->status == THREAD_PARKED_TIMED;
  return parked ? field_get_reference(thread_object(thread), JDK_THREAD_PARK_BLOCKER) : thread->blocker;
}

GcRef deadlock_synchronizer_owner(GcRef object) {
  return object_is_a(object, JDK_SYNCHRONIZER) ? field_get_reference((Handle){&object}, JDK_SYNCHRONIZER_OWNER)
                                               : GC_NULL;
}

GcRef deadlock_awaited_owner(Thread *thread) {
  if (thread->blocker == GC_NULL)
    return deadlock_synchronizer_owner(deadlock_awaited_lock(thread));
  const Thread *owner = monitor_owner(thread->blocker);
  return owner && owner != thread ? owner->object : GC_NULL;
}

Thread *deadlock_next(Thread *thread, bool monitors_only) {
  bool counts = thread && (thread->status == THREAD_BLOCKED || (!monitors_only && thread->blocker == GC_NULL));
  GcRef owner = counts ? deadlock_awaited_owner(thread) : GC_NULL;
  return owner == GC_NULL || owner == thread->object ? NULL : thread_from_object(owner);
}

// A walk that is twice as fast meets the slow one if they are led into a cycle. They meet at the start only if the
// start is in the cycle.
bool deadlock_includes(Thread *thread, bool monitors_only) {
  Thread *slow = thread, *fast = thread;
  do {
    slow = deadlock_next(slow, monitors_only);
    fast = deadlock_next(deadlock_next(fast, monitors_only), monitors_only);
  } while (fast && fast != slow);
  return fast == thread;
}
