// Java's monitors: thin locks in the mark word, which inflate to queues when threads contend. See monitor.c.
#pragma once

#include "vm/runtime/threads/thread.h"

// Changes the lock state from `from` to `to`, unless it is another or the mark word changes meanwhile.
static inline bool lock_state_change(GcRef object, GcTag from, GcTag to, memory_order order) {
  _Atomic GcMark *mark = gc_mark_word(object);
  GcMark expected = gc_mark_with_tag(gc_mark(object), from);
  return atomic_compare_exchange_strong_explicit(mark, &expected, gc_mark_with_tag(expected, to), order,
                                                 memory_order_relaxed);
}

static inline bool monitor_is_held(const Thread *t, GcRef object) {
  for (const LockRecord *record = t->locks.top; record != t->locks.base;)
    if ((--record)->object == object)
      return true;
  return false;
}

// The fast paths, for an object that is not null. They reach no safepoint. After false, call the function below.
static inline bool monitor_try_enter(Thread *t, GcRef object) {
  if (t->locks.top == t->locks.limit)
    return false;
  bool nested = gc_mark_tag(gc_mark(object)) != GC_TAG_UNLOCKED;
  if (nested ? !monitor_is_held(t, object)
             : !lock_state_change(object, GC_TAG_UNLOCKED, GC_TAG_THIN, memory_order_acquire))
    return false;
  *t->locks.top++ = (LockRecord){object, !nested};
  return true;
}

static inline bool monitor_try_exit(Thread *t, GcRef object) {
  LockRecord *top = t->locks.top;
  if (top == t->locks.base || top[-1].object != object)
    return false;
  if (top[-1].outermost && !lock_state_change(object, GC_TAG_THIN, GC_TAG_UNLOCKED, memory_order_release))
    return false;
  t->locks.top = top - 1;
  return true;
}

// These throw NullPointerException for null, and all but the first IllegalMonitorStateException for a monitor that
// the thread does not hold. `monitor_exit` collects only when it throws, and keeps a pending exception otherwise.
MUST_CHECK bool monitor_enter(Thread *t, Handle object);
MUST_CHECK bool monitor_exit(Thread *t, Handle object);
MUST_CHECK bool monitor_wait(Thread *t, Handle object, int64_t millis);
MUST_CHECK bool monitor_notify(Thread *t, Handle object, bool all);

// For the VM's own use of a monitor: the object is not null, and is held when it is unlocked.
void monitor_lock(Thread *t, Handle object);
void monitor_unlock(Thread *t, GcRef object);

// ---- The steps of the above, from which virtual threads make their own way of waiting. None collects.

// Locks the monitor if that takes no more than a short spin.
bool monitor_lock_soon(Thread *t, GcRef object);

// Takes a free monitor, with the tag that says others may be queued. The caller adds the record.
bool monitor_take_over(GcRef object);

// Gives a held monitor the tag that sends its owner to the queues when it leaves. Returns false if it is free.
bool monitor_inflate(GcRef object);

// Frees the monitor and wakes a successor. The thread keeps its records.
void monitor_release(Thread *t, GcRef object);

void lock_stack_push(LockStack *stack, LockRecord record);

// How many records the thread has besides its `first` oldest.
static inline uint32_t monitor_records_since(const Thread *t, uint32_t first) {
  uint32_t count = (uint32_t)(t->locks.top - t->locks.base);
  return count > first ? count - first : 0;
}

// ---- For a thread's end, and for tools

// Releases every monitor of a thread that is ending.
void monitor_unlock_all(Thread *t);

// The thread that holds the monitor, or NULL. The world is stopped.
Thread *monitor_owner(GcRef object);
