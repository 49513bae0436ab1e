// Even a single-threaded program has the Reference Handler, the Finalizer and the Cleaner beside it, and they allocate
// and change references. If the program stands still whenever they have work, they do it at the same point of every
// run. The wait is bounded, because a finalizer may do anything.
#include "vm/runtime/threads/replay.h"

#include "vm/base/options.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/threads/park.h"

#include <sched.h>

enum { LONGEST_WAIT_MILLIS = 500 };

// They are daemons, and each is of a subclass of Thread that is private to the JDK.
static bool is_housekeeper(const Thread *thread) {
  TRY(thread->daemon && thread->object != GC_NULL);
  const Class *class = class_of(thread->object);
  return class_is_in(class, JDK_REFERENCE_PACKAGE) || class->well_known == JDK_INNOCUOUS_THREAD;
}

static bool all_asleep(void) {
  threads_lock();
  const Thread *each = threads_first();
  while (each && (!is_housekeeper(each) || parker_is_asleep(&each->vm_parker) || parker_is_asleep(&each->java_parker)))
    each = each->next;
  threads_unlock();
  return !each;
}

void replay_settle(Thread *t) {
  if (options.stress_seed == 0 || is_housekeeper(t))
    return;
  Deadline deadline = deadline_after_millis(LONGEST_WAIT_MILLIS);
  // One thread may wake another that has just been seen asleep, so it takes two looks in a row.
  for (int looks = 0; looks < 2 && !deadline_has_passed(deadline); looks = all_asleep() ? looks + 1 : 0) {
    thread_enter_native(t);
    sched_yield();
    thread_leave_native(t);
  }
}
