// The tag in an object's mark word says whether its monitor is free (unlocked), held (thin), or held with threads
// queued for it (monitor). Who holds it, and how often, is written only in the owner's lock stack.
//
// The queues are in a fixed table, where an object's identity hash picks the bucket, so they are unaffected when it
// moves. They are made of the threads themselves: inflating allocates nothing, and a monitor with nobody queued has
// deflated already. Releasing wakes one thread and lets anyone take the monitor meanwhile. The woken thread sets the
// monitor tag again, for the sake of those still queued.
//
// Virtual threads that have left their carriers have queues of their own. Releasing wakes one of those as well.
#include "vm/runtime/threads/monitor.h"

#include "gc/base/lock.h"
#include "gc/base/memory.h"
#include "vm/base/clock.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/threads/park.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

typedef struct {
  Thread *first, *last;
} Queue;

typedef struct {
  Lock lock;
  Queue entering, waiting;
  bool virtual_first; // The two kinds of thread take turns at being notified.
} Bucket;

enum { BUCKET_COUNT = 256, FIRST_SPIN_PAUSES = 8, LAST_SPIN_PAUSES = 256 };

static Bucket buckets[BUCKET_COUNT] = {[0 ... BUCKET_COUNT - 1] = {.lock = LOCK_OF_RANK(MONITOR_QUEUE)}};

static Bucket *bucket_lock(Thread *t, GcRef object) {
  Bucket *bucket = &buckets[object_hash(t, object) % BUCKET_COUNT];
  lock_take(&bucket->lock);
  return bucket;
}

static void bucket_unlock(Bucket *bucket) { lock_release(&bucket->lock); }

static void queue_append(Queue *queue, Thread *thread, QueueState state) {
  thread->next_in_queue = NULL;
  *(queue->last ? &queue->last->next_in_queue : &queue->first) = thread;
  queue->last = thread;
  thread->queued = state;
}

// Removes the first thread that is queued for `object`, or only the thread `wanted`. Returns NULL if there is none.
static Thread *queue_take(Queue *queue, GcRef object, const Thread *wanted) {
  for (Thread *before = NULL, *each = queue->first; each; before = each, each = each->next_in_queue) {
    if (wanted ? each != wanted : each->blocker != object)
      continue;
    *(before ? &before->next_in_queue : &queue->first) = each->next_in_queue;
    if (queue->last == each)
      queue->last = before;
    return each;
  }
  return NULL;
}

static GcTag lock_state(GcRef object) { return gc_mark_tag(gc_mark(object)); }

bool monitor_inflate(GcRef object) {
  while (lock_state(object) != GC_TAG_MONITOR) {
    if (lock_state(object) == GC_TAG_UNLOCKED)
      return false;
    if (lock_state_change(object, GC_TAG_THIN, GC_TAG_MONITOR, memory_order_relaxed))
      break;
  }
  return true;
}

static bool try_acquire(GcRef object, GcTag tag) {
  return lock_state(object) == GC_TAG_UNLOCKED && lock_state_change(object, GC_TAG_UNLOCKED, tag, memory_order_acquire);
}

bool monitor_take_over(GcRef object) { return try_acquire(object, GC_TAG_MONITOR); }

static void relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined __aarch64__
  __asm__ volatile("isb" ::: "memory"); // Most cores take no time over `yield`.
#else
  atomic_signal_fence(memory_order_seq_cst);
#endif
}

// Looks ever more seldom, because each look takes the cache line from the owner.
static bool spin_to_acquire(GcRef object, GcTag tag) {
  for (int pauses = FIRST_SPIN_PAUSES; !try_acquire(object, tag); pauses *= 2) {
    if (pauses > LAST_SPIN_PAUSES)
      return false;
    for (int i = 0; i < pauses; i++)
      relax();
  }
  return true;
}

// Takes the monitor of the thread's blocker. The thread may be queued to enter already, or have been: `was_queued`.
static void acquire_blocker(Thread *t, bool was_queued) {
  for (;;) {
    while (t->queued == QUEUED_TO_ENTER)
      parker_wait(t, &t->vm_parker, DEADLINE_NEVER);
    if (spin_to_acquire(t->blocker, was_queued ? GC_TAG_MONITOR : GC_TAG_THIN))
      break;
    Bucket *bucket = bucket_lock(t, t->blocker);
    if (monitor_inflate(t->blocker)) {
      queue_append(&bucket->entering, t, QUEUED_TO_ENTER);
      was_queued = true;
    }
    bucket_unlock(bucket);
  }
}

static void stop_blocking(Thread *t) {
  t->blocker = t->previous_owner = GC_NULL;
  thread_set_status(t, THREAD_RUNNABLE);
}

void monitor_release(Thread *t, GcRef object) {
  while (lock_state(object) == GC_TAG_THIN)
    if (lock_state_change(object, GC_TAG_THIN, GC_TAG_UNLOCKED, memory_order_release))
      return;
  Bucket *bucket = bucket_lock(t, object);
  atomic_fetch_and_explicit(gc_mark_word(object), ~(GcMark)GC_MARK_TAG_MASK, memory_order_seq_cst);
  Thread *successor = queue_take(&bucket->entering, object, NULL);
  if (successor) {
    successor->previous_owner = t->current;
    successor->queued = QUEUED_NOWHERE;
  }
  bucket_unlock(bucket);
  if (successor)
    parker_signal(&successor->vm_parker);
  virtual_threads_wake(t, object);
}

static void lock_stack_grow(LockStack *stack) {
  size_t count = (size_t)(stack->top - stack->base), capacity = 2 * count + 8;
  stack->base = memory_resize(stack->base, capacity, sizeof *stack->base);
  stack->top = stack->base + count;
  stack->limit = stack->base + capacity;
}

void lock_stack_push(LockStack *stack, LockRecord record) {
  if (stack->top == stack->limit)
    lock_stack_grow(stack);
  *stack->top++ = record;
}

// A virtual thread does not spin behind a queue, since it can leave its carrier in less time.
bool monitor_lock_soon(Thread *t, GcRef object) {
  if (t->locks.top == t->locks.limit)
    lock_stack_grow(&t->locks);
  if (monitor_try_enter(t, object))
    return true;
  TRY(!(t->continuation && lock_state(object) == GC_TAG_MONITOR) && spin_to_acquire(object, GC_TAG_THIN));
  *t->locks.top++ = (LockRecord){object, true};
  return true;
}

void monitor_lock(Thread *t, Handle object) {
  if (monitor_lock_soon(t, handle_get(object)))
    return;
  int64_t start_nanos = clock_monotonic_nanos();
  t->blocked_count++;
  t->blocker = handle_get(object);
  thread_set_status(t, THREAD_BLOCKED);
  acquire_blocker(t, false);
  *t->locks.top++ = (LockRecord){t->blocker, true};
  vm_events_monitor_entered(t, t->blocker, start_nanos, t->previous_owner);
  stop_blocking(t);
}

void monitor_unlock(Thread *t, GcRef object) {
  LockRecord *record = t->locks.top - 1;
  while (record->object != object)
    record--;
  if (record->outermost)
    monitor_release(t, object);
  t->locks.top--;
  memmove(record, record + 1, (size_t)(t->locks.top - record) * sizeof *record);
}

void monitor_unlock_all(Thread *t) {
  while (t->locks.top != t->locks.base)
    monitor_unlock(t, t->locks.top[-1].object);
}

bool monitor_enter(Thread *t, Handle object) {
  if (handle_is_null(object))
    return throw_null_pointer(t);
  monitor_lock(t, object);
  return true;
}

static bool check_owner(Thread *t, Handle object) {
  if (handle_is_null(object))
    return throw_null_pointer(t);
  return monitor_is_held(t, handle_get(object)) ||
         throw_new(t, JDK_ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner");
}

bool monitor_exit(Thread *t, Handle object) {
  TRY(check_owner(t, object));
  monitor_unlock(t, handle_get(object));
  return true;
}

// Returns whether a notification ended the wait, and so moved the thread to the queue for entering.
static bool await_notification(Thread *t, Deadline deadline) {
  while (t->queued == QUEUED_FOR_NOTIFY && !thread_is_interrupted(t) && !deadline_has_passed(deadline))
    parker_wait(t, &t->vm_parker, deadline);
  if (t->queued != QUEUED_FOR_NOTIFY)
    return true;
  Bucket *bucket = bucket_lock(t, t->blocker);
  bool notified = !queue_take(&bucket->waiting, t->blocker, t);
  if (!notified) {
    t->queued = QUEUED_NOWHERE;
    thread_set_status(t, THREAD_BLOCKED);
  }
  bucket_unlock(bucket);
  return notified;
}

bool monitor_wait(Thread *t, Handle object, int64_t millis) {
  if (millis < 0)
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative");
  TRY(check_owner(t, object));
  bool notified = false;
  if (!thread_is_interrupted(t)) {
    t->waited_count++;
    t->blocker = handle_get(object);
    thread_set_status(t, millis ? THREAD_WAITING_TIMED : THREAD_WAITING);
    Bucket *bucket = bucket_lock(t, t->blocker);
    queue_append(&bucket->waiting, t, QUEUED_FOR_NOTIFY);
    bucket_unlock(bucket);
    monitor_release(t, t->blocker);
    notified = await_notification(t, millis ? deadline_after_millis(millis) : DEADLINE_NEVER);
    acquire_blocker(t, notified);
    stop_blocking(t);
  }
  // A notified thread returns normally, or the notification would be lost (JLS 17.2.4).
  return notified || !thread_take_interrupt(t) || throw_new(t, JDK_INTERRUPTED_EXCEPTION, NULL);
}

static bool notify_queued(Bucket *bucket, GcRef object) {
  Thread *waiter = queue_take(&bucket->waiting, object, NULL);
  TRY(waiter);
  monitor_inflate(object);
  waiter->blocked_count++;
  thread_set_status(waiter, THREAD_BLOCKED);
  queue_append(&bucket->entering, waiter, QUEUED_TO_ENTER);
  return true;
}

static bool notify_next(Bucket *bucket, GcRef object) {
  bucket->virtual_first = !bucket->virtual_first;
  return (bucket->virtual_first && virtual_threads_notify(object)) || notify_queued(bucket, object) ||
         virtual_threads_notify(object);
}

bool monitor_notify(Thread *t, Handle object, bool all) {
  TRY(check_owner(t, object));
  GcRef ref = handle_get(object);
  if (gc_mark_hash(gc_mark(ref)) == 0)
    return true; // Waiting would have given it a hash.
  Bucket *bucket = bucket_lock(t, ref);
  while (notify_next(bucket, ref) && all)
    continue;
  bucket_unlock(bucket);
  return true;
}

Thread *monitor_owner(GcRef object) {
  if (lock_state(object) == GC_TAG_UNLOCKED)
    return NULL;
  Thread *each = threads_first();
  while (each && (each->blocker == object || !monitor_is_held(each, object)))
    each = each->next;
  return each;
}
