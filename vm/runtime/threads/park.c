// A parker is one futex word. Parking, sleeping and the monitors' queues are all loops around it.
//
// Putting a processor to sleep and waking it takes tens of microseconds, which is longer than threads that hand work to
// each other usually wait. So a thread first watches the word for a while, yielding to any other thread that wants the
// processor. That is wasted if the wait is long, and on a busy machine a yield can cost a whole time slice. So each
// wait earns a little credit, a spin that runs over is charged its time, and only a parker in credit spins.
#include "vm/runtime/threads/park.h"

#include "vm/base/clock.h"
#include "vm/runtime/throw.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NO_PERMIT, PERMIT, ASLEEP };
enum {
  SPIN_NANOS = 100000,
  CREDIT_PER_WAIT_NANOS = 5000,
  MAX_CREDIT_NANOS = 2 * SPIN_NANOS,
  MAX_DEBT_NANOS = 20000000
};

Deadline deadline_after_nanos(int64_t nanos) {
  Deadline deadline;
  return __builtin_add_overflow(clock_monotonic_nanos(), nanos, &deadline.nanos) ? DEADLINE_NEVER : deadline;
}

Deadline deadline_after_millis(int64_t millis) {
  int64_t nanos;
  return __builtin_mul_overflow(millis, NANOS_PER_MILLI, &nanos) ? DEADLINE_NEVER : deadline_after_nanos(nanos);
}

static bool deadline_is_never(Deadline deadline) { return deadline.nanos == DEADLINE_NEVER.nanos; }

bool deadline_has_passed(Deadline deadline) {
  return !deadline_is_never(deadline) && clock_monotonic_nanos() >= deadline.nanos;
}

static bool take_permit(Parker *parker) { return atomic_exchange(&parker->state, NO_PERMIT) == PERMIT; }

static void sleep_for_permit(Parker *parker, Deadline deadline) {
  uint32_t expected = NO_PERMIT;
  struct timespec until = {deadline.nanos / NANOS_PER_SECOND, deadline.nanos % NANOS_PER_SECOND};
  if (atomic_compare_exchange_strong(&parker->state, &expected, ASLEEP))
    syscall(SYS_futex, &parker->state, FUTEX_WAIT_BITSET_PRIVATE, ASLEEP, deadline_is_never(deadline) ? NULL : &until,
            NULL, FUTEX_BITSET_MATCH_ANY);
}

static void spin_for_permit(Parker *parker, Deadline deadline) {
  if (parker->spin_credit_nanos < MAX_CREDIT_NANOS)
    parker->spin_credit_nanos += CREDIT_PER_WAIT_NANOS;
  if (parker->spin_credit_nanos < SPIN_NANOS)
    return;
  int64_t start_nanos = clock_monotonic_nanos(), spun_nanos = 0;
  while (parker->state == NO_PERMIT && spun_nanos < SPIN_NANOS && start_nanos + spun_nanos < deadline.nanos) {
    sched_yield();
    spun_nanos = clock_monotonic_nanos() - start_nanos;
  }
  if (spun_nanos >= SPIN_NANOS)
    parker->spin_credit_nanos -= spun_nanos < MAX_DEBT_NANOS ? (int32_t)spun_nanos : MAX_DEBT_NANOS;
}

void parker_wait(Thread *t, Parker *parker, Deadline deadline) {
  thread_enter_native(t);
  spin_for_permit(parker, deadline);
  sleep_for_permit(parker, deadline);
  take_permit(parker);
  thread_leave_native(t);
}

void parker_signal(Parker *parker) {
  if (atomic_exchange(&parker->state, PERMIT) == ASLEEP)
    syscall(SYS_futex, &parker->state, FUTEX_WAKE_PRIVATE, 1);
}

bool parker_is_asleep(const Parker *parker) { return parker->state == ASLEEP; }

static _Atomic bool *interrupt_flag(const Thread *t) { return jdk_field_address(t->object, JDK_THREAD_INTERRUPTED); }

bool thread_is_interrupted(const Thread *t) { return t->object != GC_NULL && atomic_load(interrupt_flag(t)); }
bool thread_take_interrupt(Thread *t) { return thread_is_interrupted(t) && atomic_exchange(interrupt_flag(t), false); }

void thread_park(Thread *t, bool absolute, int64_t time) {
  if (take_permit(&t->java_parker) || thread_is_interrupted(t) || time < 0)
    return;
  Deadline deadline = DEADLINE_NEVER;
  if (absolute) {
    int64_t millis = time - clock_epoch_nanos() / NANOS_PER_MILLI;
    if (millis <= 0)
      return;
    deadline = deadline_after_millis(millis);
  } else if (time > 0) {
    deadline = deadline_after_nanos(time);
  }
  t->waited_count++;
  thread_set_status(t, time ? THREAD_PARKED_TIMED : THREAD_PARKED);
  parker_wait(t, &t->java_parker, deadline);
  thread_set_status(t, THREAD_RUNNABLE);
}

// These two need no lock against the thread's end: a Thread's memory is only ever reused for another, and every wait
// allows for a wake-up that was not meant for it.
void thread_unpark(GcRef thread_object) {
  Thread *target = thread_object == GC_NULL ? NULL : thread_from_object(thread_object);
  if (target)
    parker_signal(&target->java_parker);
}

void thread_interrupt(GcRef thread_object) {
  Thread *target = thread_from_object(thread_object);
  if (target) {
    parker_signal(&target->java_parker);
    parker_signal(&target->vm_parker);
  }
}

bool thread_sleep(Thread *t, Deadline deadline) {
  t->waited_count++;
  thread_set_status(t, THREAD_SLEEPING);
  while (!thread_is_interrupted(t) && !deadline_has_passed(deadline))
    parker_wait(t, &t->vm_parker, deadline);
  thread_set_status(t, THREAD_RUNNABLE);
  return !thread_take_interrupt(t) || throw_new(t, JDK_INTERRUPTED_EXCEPTION, "sleep interrupted");
}
