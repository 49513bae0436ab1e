// A virtual thread that must wait for a monitor stores its stack with a waiter, queues the waiter, and leaves its
// carrier in a state that tells VirtualThread.afterYield why. Its lock records go with the stack, so it stays the owner
// of what it holds. If it is pinned, or there is no room for all that, its carrier waits as any thread does.
//
// Releasing a monitor wakes the first waiter, by handing its thread to the library's unblocker thread to schedule. As
// in monitor.c, whoever was woken takes the monitor with the tag that says others may be queued, or queues again. The
// library may also run a thread for no reason of ours, such as a timeout, and then its waiter is still queued.
#include "vm/virtual_threads/blocking.h"

#include "vm/base/clock.h"
#include "vm/code/instruction.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/park.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"
#include "vm/virtual_threads/continuation.h"
#include "vm/virtual_threads/waiters.h"

static _Atomic bool *flag_of(GcRef thread, JdkField field) { return jdk_field_address(thread, field); }

// ---- Leaving the carrier

static bool may_yield(const Thread *t) {
  return blocking_can_yield() && t->continuation->is_virtual_thread && t->current != t->object &&
         *virtual_state(t->current) == VIRTUAL_RUNNING;
}

static bool store_stack(Thread *t, Handle monitor, Handle waiter) {
  TRY(continuation_prepare_to_yield(t) == NOT_PINNED);
  if (waiter_new(t, monitor, waiter) &&
      saved_stack_store(t, t->continuation->object, t->continuation->part, t->stack.top, waiter))
    return true;
  exception_clear(t);
  return false;
}

// The waiter is counted before the tag is read, and an owner changes the tag before it reads the count.
static bool take_or_queue(GcRef waiter) {
  GcRef monitor = waiter_get(waiter, WAITER_MONITOR);
  while (!monitor_take_over(monitor)) {
    waiters_append(waiter);
    atomic_thread_fence(memory_order_seq_cst);
    if (monitor_inflate(monitor))
      return false;
    waiters_remove(waiter);
  }
  return true;
}

bool blocking_try_again(GcRef waiter) {
  waiters_lock();
  if (waiter_get(waiter, WAITER_AWAITS_NOTIFY) != GC_NULL) {
    waiters_remove(waiter);
    waiter_set(waiter, WAITER_AWAITS_NOTIFY, GC_NULL);
  }
  bool taken = waiter_get(waiter, WAITER_NEXT) == GC_NULL && take_or_queue(waiter);
  waiters_unlock();
  if (!taken)
    *virtual_state(waiter_get(waiter, WAITER_THREAD)) = VIRTUAL_BLOCKING;
  return taken;
}

// Java reads `timeout` only for a timed wait, so meanwhile it can say when the thread began to block.
bool virtual_thread_enter_monitor(Thread *t, Handle object) {
  if (handle_is_null(object) || !may_yield(t))
    return monitor_enter(t, object);
  if (monitor_lock_soon(t, handle_get(object)))
    return true;
  HANDLE_SCOPE(scope, t);
  Handle waiter = handle_new(&scope);
  if (!store_stack(t, object, waiter))
    return monitor_enter(t, object);
  field_set_long((Handle){&t->current}, JDK_VIRTUAL_THREAD_TIMEOUT, clock_monotonic_nanos());
  if (!blocking_try_again(handle_get(waiter)))
    return continuation_leave(t);
  saved_stack_discard(t->continuation->object);
  return blocking_finish(t, handle_get(waiter));
}

bool virtual_thread_wait(Thread *t, Handle object, int64_t millis) {
  HANDLE_SCOPE(scope, t);
  Handle waiter = handle_new(&scope);
  if (!may_yield(t) || !monitor_is_held(t, handle_get(object)) || thread_is_interrupted(t) ||
      !store_stack(t, object, waiter))
    return monitor_wait(t, object, millis);
  *flag_of(t->current, JDK_VIRTUAL_THREAD_NOTIFIED) = false;
  field_set_long((Handle){&t->current}, JDK_VIRTUAL_THREAD_TIMEOUT, millis);
  *virtual_state(t->current) = millis ? VIRTUAL_TIMED_WAITING : VIRTUAL_WAITING;
  waiter_set(handle_get(waiter), WAITER_AWAITS_NOTIFY, handle_get(object));
  waiters_lock();
  waiters_append(handle_get(waiter));
  waiters_unlock();
  monitor_release(t, handle_get(object));
  return continuation_leave(t);
}

// The carrier has the virtual thread's interrupt flag while it is mounted.
bool blocking_finish(Thread *t, GcRef waiter) {
  if (t->stack.top->ip->operation != DO_MONITOR_ENTER)
    return *flag_of(t->current, JDK_VIRTUAL_THREAD_NOTIFIED) || !thread_take_interrupt(t) ||
           throw_new(t, JDK_INTERRUPTED_EXCEPTION, NULL);
  GcRef monitor = waiter_get(waiter, WAITER_MONITOR);
  lock_stack_push(&t->locks, (LockRecord){monitor, true});
  vm_events_monitor_entered(t, monitor, field_get_long((Handle){&t->current}, JDK_VIRTUAL_THREAD_TIMEOUT),
                            waiter_get(waiter, WAITER_PREVIOUS_OWNER));
  return true;
}

// ---- Waking

// These are guarded by the waiters' lock.
static Handle to_unblock; // The first of a list of virtual threads.
static Thread *unblocker;

static Handle list_to_unblock(void) {
  if (!to_unblock.slot)
    to_unblock = global_handle_new(GLOBAL_VM, GC_NULL);
  return to_unblock;
}

void virtual_threads_wake(const Thread *t, GcRef object) {
  if (waiters_are_none())
    return;
  waiters_lock();
  GcRef waiter = waiters_take(object, false), thread = GC_NULL;
  if (waiter != GC_NULL) {
    waiter_set(waiter, WAITER_PREVIOUS_OWNER, t->current);
    thread = waiter_get(waiter, WAITER_THREAD);
  }
  Thread *woken = NULL;
  if (thread != GC_NULL && !atomic_exchange(flag_of(thread, JDK_VIRTUAL_THREAD_ON_WAITING_LIST), true)) {
    field_set_reference((Handle){&thread}, JDK_VIRTUAL_THREAD_NEXT, list_to_unblock());
    handle_set(to_unblock, thread);
    woken = unblocker;
  }
  waiters_unlock();
  if (woken)
    parker_signal(&woken->vm_parker);
}

// A thread that is still on its way off the carrier, or is suspended, finds its flag and changes its state itself.
bool virtual_threads_notify(GcRef object) {
  if (waiters_are_none())
    return false;
  waiters_lock();
  GcRef waiter = waiters_take(object, true);
  if (waiter != GC_NULL) {
    GcRef thread = waiter_get(waiter, WAITER_THREAD);
    waiter_set(waiter, WAITER_AWAITS_NOTIFY, GC_NULL);
    waiters_append(waiter);
    monitor_inflate(object);
    *flag_of(thread, JDK_VIRTUAL_THREAD_NOTIFIED) = true;
    int32_t state = *virtual_state(thread);
    if (state == VIRTUAL_WAIT || state == VIRTUAL_TIMED_WAIT)
      atomic_compare_exchange_strong(virtual_state(thread), &state, VIRTUAL_BLOCKED);
  }
  waiters_unlock();
  return waiter != GC_NULL;
}

BUILTIN(take_list_to_unblock) {
  for (;; parker_wait(t, &t->vm_parker, DEADLINE_NEVER)) {
    waiters_lock();
    unblocker = t;
    result->ref = handle_get(list_to_unblock());
    handle_set(to_unblock, GC_NULL);
    waiters_unlock();
    if (result->ref != GC_NULL)
      return true;
  }
}

BUILTINS_IN(unblocker, SINCE(25), "java/lang/VirtualThread",
            {"takeVirtualThreadListToUnblock", NULL, take_list_to_unblock});
