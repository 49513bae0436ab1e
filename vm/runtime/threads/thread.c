// The list of threads, and how a thread joins and leaves it.
//
// Only threads in the VM change the list, and they reach no safepoint meanwhile, so a collection reads it without the
// lock. A new thread is listed by its parent, which makes its Thread object a root before it runs. The memory of a
// thread that has ended is kept for the next one, and a few such keep their Java stacks too, which saves mapping them.
#include "vm/runtime/threads/thread.h"

#include "vm/base/clock.h"
#include "vm/base/options.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/upcalls.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
  REQUEST_SAMPLE = GC_REQUEST_EMBEDDER,
  KEPT_STACKS = 4,
  SMALLEST_JAVA_STACK_BYTES = 128 << 10,
  SMALLEST_C_STACK_BYTES = 1 << 20,
  C_STACK_RESERVE_BYTES = 128 << 10, // For native code, some of which keeps 64 KB buffers on the stack.
};

static struct {
  Lock lock;
  pthread_cond_t user_thread_ended;
  Thread *first, *last;
  Thread *spare_with_stack, *spare; // Linked through `next`.
  uint32_t kept_stacks;
  uint64_t serial;
  ThreadCounts counts;
} threads = {.lock = LOCK_OF_RANK(THREADS), .user_thread_ended = PTHREAD_COND_INITIALIZER};

_Thread_local Thread *attached_thread;
JniTable jni_functions;

void threads_lock(void) { lock_take(&threads.lock); }
void threads_unlock(void) { lock_release(&threads.lock); }
Thread *threads_first(void) { return threads.first; }
void threads_stop(Thread *t) { gc_stop_world(&t->mutator); }

void threads_resume(Thread *) { gc_resume_world(); }

void thread_take_lock(Thread *t, Lock *lock) {
  if (lock_try(lock))
    return;
  thread_enter_native(t);
  lock_take(lock);
  thread_leave_native(t);
}

void thread_wait_condition(Thread *t, pthread_cond_t *condition, Lock *lock) {
  thread_enter_native(t);
  pthread_cond_wait(condition, &lock->mutex);
  thread_leave_native(t);
}

void thread_poll(Thread *t) {
  if (gc_poll(&t->mutator) & REQUEST_SAMPLE)
    vm_events_sample(t);
}

void thread_request_sample(Thread *target) { gc_request_poll(&target->mutator, REQUEST_SAMPLE); }

// ---- The Thread object

GcRef thread_fields(GcRef object) {
  bool has_holder = object != GC_NULL && jdk_field_offset(JDK_THREAD_HOLDER) != 0;
  return has_holder ? field_get_reference((Handle){&object}, JDK_THREAD_HOLDER) : object;
}

_Atomic bool threads_are_timed;

static void account_for_status(Thread *t) {
  int64_t now_nanos = clock_monotonic_nanos(),
          spent_nanos = now_nanos - atomic_exchange(&t->status_start_nanos, now_nanos);
  if (thread_status_waits(t->status) || t->status == THREAD_BLOCKED)
    *(t->status == THREAD_BLOCKED ? &t->blocked_nanos : &t->waited_nanos) += spent_nanos;
}

void thread_set_status(Thread *t, ThreadStatus status) {
  if (atomic_load_explicit(&threads_are_timed, memory_order_relaxed))
    account_for_status(t);
  atomic_store_explicit(&t->status, status, memory_order_relaxed);
  GcRef fields = thread_fields(t->object);
  if (fields != GC_NULL)
    __atomic_store_n((int32_t *)jdk_field_address(fields, JDK_THREAD_STATUS), (int32_t)status, __ATOMIC_RELEASE);
}

// Thread.eetop names the thread, and tells Thread.isAlive that there is one.
static Thread *_Atomic *back_pointer(GcRef object) { return jdk_field_address(object, JDK_THREAD_EETOP); }

Thread *thread_from_object(GcRef object) { return *back_pointer(object); }

void thread_bind_object(Thread *t, GcRef object) {
  t->object = t->current = object;
  thread_set_status(t, THREAD_RUNNABLE);
  *back_pointer(object) = t;
}

void thread_unbind_object(Thread *t) {
  thread_set_status(t, THREAD_TERMINATED);
  *back_pointer(t->object) = NULL;
}

char *thread_name(const Thread *thread) {
  GcRef name = thread->object == GC_NULL ? GC_NULL : *(GcRef *)jdk_field_address(thread->object, JDK_THREAD_NAME);
  return name != GC_NULL ? string_to_utf8(name) : memory_format("%s", thread->hidden ? thread->service_name : "");
}

void thread_name_for_kernel(const Thread *t) {
  AUTO_FREE char *name = thread_name(t);
  prctl(PR_SET_NAME, name); // It takes the first 15 bytes.
}

int64_t thread_java_id(const Thread *thread) {
  return thread->object == GC_NULL ? 0 : *(int64_t *)jdk_field_address(thread->object, JDK_THREAD_TID);
}

bool thread_is_listed(const Thread *thread) {
  return !thread->hidden && thread_java_id(thread) != 0 && thread->status != THREAD_TERMINATED;
}

// ---- A carrier's stack has its own frames and lock records, and above the floors those of its virtual thread

static LockRecord *lock_floor(const Thread *thread) {
  const LockStack *locks = &thread->locks;
  return locks->top - locks->base > locks->floor ? locks->base + locks->floor : locks->top;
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

// ---- The list

static Thread *pop(Thread **list) {
  Thread *first = *list;
  if (first)
    *list = first->next;
  return first;
}

static void push(Thread **list, Thread *thread) {
  thread->next = *list;
  *list = thread;
}

// Returns NULL if there is no room for the stack.
static Thread *thread_new(size_t stack_bytes) {
  stack_bytes = MAX(stack_bytes, SMALLEST_JAVA_STACK_BYTES);
  threads_lock();
  bool has_stack = threads.spare_with_stack && threads.spare_with_stack->stack_bytes == stack_bytes;
  threads.kept_stacks -= has_stack;
  uint64_t serial = ++threads.serial;
  Thread *thread = pop(has_stack ? &threads.spare_with_stack : &threads.spare);
  threads_unlock();
  if (!thread)
    thread = memory_allocate(1, sizeof *thread);
  *thread = (Thread){.stack = thread->stack, .stack_bytes = stack_bytes, .env = &jni_functions.named, .serial = serial};
  thread->status = THREAD_RUNNABLE;
  if (has_stack || java_stack_create(&thread->stack, stack_bytes))
    return thread;
  threads_lock();
  push(&threads.spare, thread);
  threads_unlock();
  return NULL;
}

// The thread is off the list, and nothing runs on it.
static void thread_recycle(Thread *thread) {
  handle_stack_destroy(&thread->handles);
  free(thread->locks.base);
  free(thread->pins.items);
  threads_lock();
  bool keeps_stack = threads.kept_stacks < KEPT_STACKS && thread->stack_bytes == options.stack_bytes;
  threads.kept_stacks += keeps_stack;
  if (!keeps_stack)
    java_stack_destroy(&thread->stack);
  push(keeps_stack ? &threads.spare_with_stack : &threads.spare, thread);
  threads_unlock();
}

// The caller holds the list.
static void list_add(Thread *thread) {
  thread->previous = threads.last;
  *(threads.last ? &threads.last->next : &threads.first) = thread;
  threads.last = thread;
  if (!thread->hidden) {
    threads.counts.started++;
    threads.counts.daemons += thread->daemon;
    threads.counts.live++;
    threads.counts.peak = MAX(threads.counts.peak, threads.counts.live);
  }
}

static void list_remove(Thread *thread) {
  threads_lock();
  *(thread->previous ? &thread->previous->next : &threads.first) = thread->next;
  *(thread->next ? &thread->next->previous : &threads.last) = thread->previous;
  if (!thread->hidden) {
    threads.counts.live--;
    threads.counts.daemons -= thread->daemon;
    if (threads.counts.live - threads.counts.daemons <= 1)
      pthread_cond_broadcast(&threads.user_thread_ended);
  }
  threads_unlock();
}

ThreadCounts threads_count(void) {
  threads_lock();
  ThreadCounts counts = threads.counts;
  threads_unlock();
  return counts;
}

void threads_reset_peak(void) {
  threads_lock();
  threads.counts.peak = threads.counts.live;
  threads_unlock();
}

void threads_await_last(Thread *t) {
  thread_enter_native(t);
  threads_lock();
  while (threads.counts.live - threads.counts.daemons > (t->daemon ? 0U : 1U))
    pthread_cond_wait(&threads.user_thread_ended, &threads.lock.mutex);
  threads_unlock();
  thread_leave_native(t);
}

// ---- POSIX threads

static uintptr_t c_stack_limit(void) {
  pthread_attr_t attributes;
  void *lowest = NULL;
  size_t size_bytes = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size_bytes);
    pthread_attr_destroy(&attributes);
  }
  return (uintptr_t)lowest + MIN(size_bytes / 2, C_STACK_RESERVE_BYTES);
}

static void become(Thread *t) {
  t->stack.c_stack_limit = c_stack_limit();
  t->os_id = gettid();
  gc_attach(&t->mutator, 0);
  t->mutator.id = (uint64_t)thread_java_id(t);
  attached_thread = t;
}

Thread *thread_attach(bool daemon) {
  Thread *t = thread_new(options.stack_bytes);
  if (!t)
    return NULL;
  t->daemon = daemon;
  become(t);
  threads_lock();
  list_add(t);
  threads_unlock();
  return t;
}

void thread_detach(Thread *t) {
  list_remove(t);
  attached_thread = NULL;
  gc_detach(&t->mutator);
  thread_recycle(t);
}

static void *run_thread(void *argument) {
  Thread *t = argument;
  become(t);
  thread_name_for_kernel(t);
  if (!t->hidden)
    vm_events_thread_began(t, t->birth);
  t->body(t);
  thread_detach(t);
  return NULL;
}

// Lists the thread and starts it, in one step for those who read the list. The caller is in the VM, so no
// collection comes between.
static int launch(Thread *thread) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, MAX(thread->stack_bytes, SMALLEST_C_STACK_BYTES));
  threads_lock();
  int error = pthread_create(&(pthread_t){0}, &attributes, run_thread, thread);
  if (!error)
    list_add(thread);
  threads_unlock();
  pthread_attr_destroy(&attributes);
  return error;
}

int thread_spawn(Thread *t, GcRef object, void (*body)(Thread *t)) {
  int64_t wanted_bytes = *(int64_t *)jdk_field_address(thread_fields(object), JDK_THREAD_STACK_SIZE);
  Thread *thread = thread_new(wanted_bytes > 0 ? (size_t)wanted_bytes : options.stack_bytes);
  if (!thread)
    return ENOMEM;
  thread->body = body;
  thread->daemon = *(bool *)jdk_field_address(thread_fields(object), JDK_THREAD_DAEMON);
  thread_bind_object(thread, object);
  thread->birth = vm_events_thread_starting(t, thread);
  int error = launch(thread);
  if (error) {
    vm_events_thread_not_started(thread);
    thread_unbind_object(thread);
    thread_set_status(thread, THREAD_NEW);
    thread_recycle(thread);
  }
  return error;
}

bool thread_start_service(const char *name, void (*body)(Thread *t)) {
  Thread *thread = thread_new(options.stack_bytes);
  TRY(thread);
  thread->body = body;
  thread->service_name = name;
  thread->daemon = thread->hidden = true;
  if (launch(thread) == 0)
    return true;
  thread_recycle(thread);
  return false;
}
