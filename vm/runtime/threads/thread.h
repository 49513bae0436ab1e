// A Java thread: a POSIX thread with a Java stack, handles and locks.
//
// A thread is either *in the VM*, where it may touch objects and must poll, or *in native code*, where it may block
// for as long as it likes and a collection goes on without it.
#pragma once

#include "gc/base/list.h"
#include "gc/base/lock.h"
#include "vm/base/types.h"
#include "vm/runtime/threads/java_stack.h"

#include <jni.h>
#include <stdatomic.h>

typedef struct HandleChunk HandleChunk;

// The thread's local handles, JNI's local references among them. See handle.h.
typedef struct {
  GcRef *top, *limit; // [top, limit) is the free part of `chunk`.
  HandleChunk *chunk;
  HandleChunk *spare; // Saves a malloc when scopes open and close at a chunk's edge.
} HandleStack;

// One acquisition of a monitor that is still held. Leaving the outermost one releases the monitor.
typedef struct {
  GcRef object;
  bool outermost;
} LockRecord;

// The only record of who owns which monitor. [base, top) holds the records, oldest first. A thread keeps its
// records during Object.wait, but never owns its `blocker`. See monitor.h.
typedef struct {
  LockRecord *top, *limit, *base;
  uint32_t floor; // While a virtual thread runs here, its records are those from this one on.
} LockStack;

// The objects that the thread's running native calls have pinned. See vm/jni/pins.h.
// Pinned objects do not move, so these are not roots.
typedef LIST_OF(GcRef) PinStack;

// Each reason to sleep has its own permit, so that one cannot use up another's wake-up. See park.h.
typedef struct {
  _Atomic uint32_t state;
  int32_t spin_credit_nanos;
} Parker;

// What a thread waits for in the queue of a monitor.
typedef enum { QUEUED_NOWHERE, QUEUED_TO_ENTER, QUEUED_FOR_NOTIFY } QueueState;

// The values of Thread.threadStatus: JVMTI's thread state bits.
typedef enum {
  THREAD_NEW = 0,
  THREAD_TERMINATED = 0x002,
  THREAD_RUNNABLE = 0x005,
  THREAD_SLEEPING = 0x0e1,
  THREAD_WAITING = 0x191,
  THREAD_WAITING_TIMED = 0x1a1,
  THREAD_PARKED = 0x291,
  THREAD_PARKED_TIMED = 0x2a1,
  THREAD_BLOCKED = 0x401,
} ThreadStatus;

static inline bool thread_status_waits(ThreadStatus status) { return status & 0x080; }

enum { MAX_MACHINE_ARGUMENTS = 80 }; // The JDK's elliptic curves pass up to 38 longs in their hottest calls.

// What machine code keeps in its thread. See vm/compiler/frames.c.
typedef struct {
  uintptr_t limit;        // Of the C stack.
  struct MachineRun *run; // The innermost, or NULL.
  const Thread *self;
  uintptr_t *in_leaf;    // The frame that is in a leaf which may touch a mapped file, or NULL.
  const Slot *registers; // Of the frame that is entering.
  uint32_t random;       // For -XX:+ExitALot.
  Slot result, arguments[MAX_MACHINE_ARGUMENTS];
} MachineState;

struct Thread {
  GcMutator mutator;
  JavaStack stack;
  GcRef exception; // The pending exception, or GC_NULL.
  GcRef object;    // Its java.lang.Thread. GC_NULL early in the boot and while attaching.
  GcRef current;   // What Thread.currentThread gives: the same, or a virtual thread that it carries.
  LockStack locks;
  struct RunningContinuation *continuation; // The innermost, or NULL.
  MachineState machine;
  HandleStack handles;
  JNIEnv env;
  struct LocalFrame *local_frame; // The innermost frame of JNI local references.
  PinStack pins;
  _Atomic uint64_t pins_taken, pins_released; // Written only by the thread itself.

  GcRef blocker;               // The object whose monitor it waits to enter or waits on, or GC_NULL.
  GcRef previous_owner;        // While it has a blocker: the Thread object of whoever last woke it, or GC_NULL.
  _Atomic QueueState queued;   // Changes under the lock of the blocker's queue.
  Thread *next_in_queue;       // Guarded by the same lock.
  Parker vm_parker;            // For monitors and sleep.
  Parker java_parker;          // For LockSupport.
  _Atomic ThreadStatus status; // Mirrored in the Thread object.
  uint64_t blocked_count;      // How often it had to queue for a monitor.
  uint64_t waited_count;       // How often it waited, slept or parked.
  int64_t unscoped_nanos;      // When it was last seen outside ScopedMemoryAccess.
  // While `threads_are_timed`: how long it has done each, before its present status began.
  _Atomic int64_t blocked_nanos, waited_nanos, status_start_nanos;

  uint64_t serial;       // Counts threads from 1; never reused.
  _Atomic int32_t os_id; // The kernel's thread id, or 0 until it runs.
  size_t stack_bytes;
  const char *service_name; // Of a hidden thread.
  bool daemon;
  bool has_old_frames;       // When they were last visited, none referred to a young object.
  bool hidden;               // One of the VM's own, which Java code does not list.
  struct ThreadBirth *birth; // What a recording has noted of its parent, until it runs.
  void (*body)(Thread *t);   // What a thread that the VM started runs.
  Thread *next, *previous;   // In the list of threads.
};

typedef struct JNINativeInterface_ JniFunctions;

// The jni.h of the build may be of a release that lacks the last functions.
typedef union {
  JniFunctions named;
  struct {
    uint8_t older[offsetof(JniFunctions, GetModule) + sizeof(void *)];
    jboolean (*is_virtual_thread)(JNIEnv *env, jobject object);
    jlong (*get_string_utf_length_as_long)(JNIEnv *env, jstring string);
  } newer;
} JniTable;

// What every `env` points to. vm/jni/ fills it in before the first thread attaches.
extern JniTable jni_functions;

extern _Thread_local Thread *attached_thread;

// The calling thread, or NULL if it is not attached to the VM. Safe in a signal handler.
static inline Thread *thread_current(void) { return attached_thread; }

static inline Thread *thread_from_env(JNIEnv *env) { return (Thread *)((char *)env - offsetof(Thread, env)); }
static inline Handle thread_object(Thread *t) { return (Handle){&t->object}; }
static inline bool thread_has_exception(const Thread *t) { return t->exception != GC_NULL; }

// Brackets anything that can block. In between, the thread must not touch objects or handles; they may move.
static inline void thread_enter_native(Thread *t) { gc_enter_native(&t->mutator); }
static inline void thread_leave_native(Thread *t) { gc_leave_native(&t->mutator); }

// Takes a lock that other threads may hold across a safepoint. May collect.
void thread_take_lock(Thread *t, Lock *lock);

// Waits on a condition, letting collections go on meanwhile. `lock` must be one that is taken with
// `thread_take_lock`.
void thread_wait_condition(Thread *t, pthread_cond_t *condition, Lock *lock);

// Call when `gc_poll_requested`: stops for a safepoint and takes a requested sample. Never throws.
void thread_poll(Thread *t);

// Makes `target` sample its own stack at its next poll. The caller holds the list of threads.
void thread_request_sample(Thread *target);

extern _Atomic bool threads_are_timed;

void thread_set_status(Thread *t, ThreadStatus status);

// The list of live threads. It may be read while the world is stopped, or between `threads_lock` and
// `threads_unlock`, where the caller must not reach a safepoint. A listed thread is not freed meanwhile.
//
//   for (Thread *each = threads_first(); each; each = each->next)
void threads_lock(void);
void threads_unlock(void);
Thread *threads_first(void);

// The live thread of a java.lang.Thread, or NULL. It may end at once unless the caller holds the list, or has stopped
// the world.
Thread *thread_from_object(GcRef object);

// The object that has the priority, status, group, stack size and daemon flag of a java.lang.Thread: itself, or its
// holder. Null for null, for a virtual thread, and until the constructor has made the holder.
GcRef thread_fields(GcRef object);

// A stopped thread divided at its floors, for tools: Threads that have only an `object`, `blocker`, `status`, frames
// and lock records. The second is of use only if there is a floor.
Thread thread_own_part(const Thread *thread);
Thread thread_virtual_part(const Thread *thread);

// The name of a thread as UTF-8, for the caller to free. The caller is in the VM, or has stopped the world.
char *thread_name(const Thread *thread);

// Gives the calling thread's name to the kernel, for tools such as `top`.
void thread_name_for_kernel(const Thread *t);

// The result of Thread.getId(), or 0 if the thread has no object yet. The caller is as for `thread_name`.
int64_t thread_java_id(const Thread *thread);

// Whether Java code that lists threads sees this one: it is alive, has its id, and is not hidden.
bool thread_is_listed(const Thread *thread);

typedef struct {
  uint32_t live, daemons, peak; // Hidden threads are not counted.
  uint64_t started;
} ThreadCounts;

ThreadCounts threads_count(void);
void threads_reset_peak(void);

// Stops every other thread at a safepoint or in native code, until `threads_resume`. May collect first.
void threads_stop(Thread *t);
void threads_resume(Thread *t);

// Makes the calling POSIX thread a listed thread in the VM, with no Thread object yet. Returns NULL if there is no
// room for its stack.
Thread *thread_attach(bool daemon);

// Undoes that for the calling thread.
void thread_detach(Thread *t);

// Starts a POSIX thread for a new java.lang.Thread, which is alive from now on. It runs `body` in the VM, and then
// detaches. Never collects. Returns 0, or an error number if the system has no room.
MUST_CHECK int thread_spawn(Thread *t, GcRef object, void (*body)(Thread *t));

// Makes `object` the thread's live java.lang.Thread, or marks the one it has as terminated.
void thread_bind_object(Thread *t, GcRef object);
void thread_unbind_object(Thread *t);

// Waits until no thread but `t` keeps the VM alive.
void threads_await_last(Thread *t);

// Starts a hidden daemon thread that has a Java stack and no Thread object, and runs `body` in the VM state. It must
// enter native code to block. The caller is in the VM. Returns false if the system has no room for a thread.
MUST_CHECK bool thread_start_service(const char *name, void (*body)(Thread *t));
