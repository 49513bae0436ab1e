// A carrier's stack has its own frames and lock records, and above the floors those of its virtual thread.
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/thread.h"

static LockRecord *lock_floor(const Thread *thread) {
  return thread->locks.top - monitor_records_since(thread, thread->locks.floor);
}

Thread thread_virtual_part(const Thread *thread) {
  return (Thread){.object = thread->current,
                  .blocker = thread->blocker,
                  .status = thread->status,
                  .stack = thread->stack,
                  .locks = {.base = lock_floor(thread), .top = thread->locks.top}};
}

Thread thread_own_part(const Thread *thread) {
  Frame *floor = thread->stack.floor;
  return (Thread){.object = thread->object,
                  .blocker = floor ? GC_NULL : thread->blocker,
                  .status = floor ? THREAD_WAITING : thread->status,
                  .stack = {.base = thread->stack.base, .top = floor ? floor - 1 : thread->stack.top},
                  .locks = {.base = thread->locks.base, .top = floor ? lock_floor(thread) : thread->locks.top}};
}
