// The natives of ThreadMXBean: what threads have used, what they are doing, and which are deadlocked.
//
// Whatever must be consistent is copied out while the world is stopped, and made into Java objects afterwards.
#include "gc/base/memory.h"
#include "vm/base/clock.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/threads/deadlock.h"
#include "vm/runtime/threads/held_monitors.h"
#include "vm/runtime/throw.h"

enum { UNKNOWN = -1, IN_NATIVE = 0x400000 };

// The caller holds the list of threads, or has stopped the world.
static Thread *find_thread(int64_t id) {
  Thread *each = threads_first();
  while (each && !(thread_is_listed(each) && thread_java_id(each) == id))
    each = each->next;
  return each;
}

static int64_t *longs(GcRef array) { return gc_array_elements(array); }

// ---- Time and memory

typedef int64_t Measure(const Thread *thread);

// Linux makes the id of a CPU clock from a thread's id and these bits. Going by that id, and not by a pthread_t, is
// safe for a thread that attached and then ended without detaching.
enum { USER_TIME_CLOCK = 1, TOTAL_TIME_CLOCK = 2, CLOCK_OF_THREAD = 4, CLOCK_ID_SHIFT = 3 };

static int64_t cpu_nanos(const Thread *thread, uint32_t kind) {
  uint32_t id = (uint32_t)thread->os_id;
  return id == 0 ? 0 : clock_nanos((clockid_t)(~id << CLOCK_ID_SHIFT | CLOCK_OF_THREAD | kind));
}

static int64_t total_time(const Thread *thread) { return cpu_nanos(thread, TOTAL_TIME_CLOCK); }
static int64_t user_time(const Thread *thread) { return cpu_nanos(thread, USER_TIME_CLOCK); }
static int64_t allocation(const Thread *thread) { return (int64_t)gc_mutator_allocated_bytes(&thread->mutator); }

// Id 0 is the calling thread.
static int64_t measure(const Thread *t, int64_t id, Measure *how) {
  threads_lock();
  const Thread *thread = id == 0 ? t : find_thread(id);
  int64_t figure = thread ? how(thread) : UNKNOWN;
  threads_unlock();
  return figure;
}

// Defines the native for one id, and that for (long[] ids, long[] results).
#define MEASURES(how) \
  BUILTIN(how##_of_one) { \
    result->j = measure(t, arguments[0].j, how); \
    return true; \
  } \
  BUILTIN(how##_of_many) { \
    for (int32_t i = 0; i < gc_array_length(arguments[0].ref); i++) \
      longs(arguments[1].ref)[i] = measure(t, longs(arguments[0].ref)[i], how); \
    return true; \
  }

MEASURES(total_time)
MEASURES(user_time)
MEASURES(allocation)

PURE_BUILTIN(allocation_of_all, j, (int64_t)gc_allocated_bytes())

// The times start from nothing whenever it is switched on.
BUILTIN(time_contention) {
  threads_stop(t);
  threads_are_timed = arguments[0].i;
  for (Thread *each = threads_first(); each; each = each->next) {
    each->blocked_nanos = each->waited_nanos = 0;
    each->status_start_nanos = clock_monotonic_nanos();
  }
  threads_resume(t);
  return true;
}

BUILTIN(reset_peak) {
  threads_reset_peak();
  return true;
}

// ---- ThreadInfo

typedef struct {
  Handle thread, lock, owner; // `thread` has no slot if the thread is not alive.
  int32_t state;
  int64_t blocked_count, waited_count, blocked_millis, waited_millis;
  Trace trace;
  HandleList monitors, synchronizers;
  int32_t *monitor_depths;
} Snapshot;

typedef struct {
  GcObjectVisitor visitor;
  HandleScope *scope;
  LIST_OF(Snapshot) snapshots;
  uint32_t max_depth;
  bool with_monitors, with_synchronizers;
} Dump;

// Lists the innermost first. A monitor that a frame beyond the trace took has no depth.
static void list_monitors(HandleScope *scope, const Thread *thread, Snapshot *snapshot) {
  size_t count = thread->locks.top - thread->locks.base;
  AUTO_FREE int32_t *depths = held_monitor_depths(thread);
  snapshot->monitor_depths = memory_allocate(count, sizeof *depths);
  for (size_t i = count; i-- > 0;) {
    if (thread->locks.base[i].object == thread->blocker)
      continue;
    bool in_trace = depths[i] < (int32_t)snapshot->trace.count;
    snapshot->monitor_depths[snapshot->monitors.count] = in_trace ? depths[i] : UNKNOWN_FRAME;
    LIST_ADD(&snapshot->monitors, handle_of(scope, thread->locks.base[i].object));
  }
}

// With the spell that it is in now.
static int64_t millis_spent(const Thread *thread, int64_t earlier_nanos, bool goes_on) {
  int64_t nanos = earlier_nanos + (goes_on ? clock_monotonic_nanos() - thread->status_start_nanos : 0);
  return threads_are_timed ? nanos / NANOS_PER_MILLI : UNKNOWN;
}

static Snapshot take_snapshot(const Dump *dump, Thread *thread) {
  HandleScope *scope = dump->scope;
  Thread own = thread_own_part(thread);
  bool is_carrying = thread->stack.floor; // It is then said to wait for its virtual thread.
  FrameWalker top = frame_walker_start(&own.stack);
  bool in_native = thread != scope->thread && own.status == THREAD_RUNNABLE && frame_walker_next(&top) &&
                   (top.method->flags & ACC_NATIVE);
  Snapshot snapshot = {.thread = handle_of(scope, thread->object),
                       .lock = handle_of(scope, is_carrying ? thread->current : deadlock_awaited_lock(thread)),
                       .owner = handle_of(scope, is_carrying ? thread->current : deadlock_awaited_owner(thread)),
                       .state = own.status | (in_native ? IN_NATIVE : 0),
                       .blocked_count = thread->blocked_count,
                       .waited_count = thread->waited_count,
                       .blocked_millis = millis_spent(thread, thread->blocked_nanos, thread->status == THREAD_BLOCKED),
                       .waited_millis = millis_spent(thread, thread->waited_nanos, thread_status_waits(thread->status)),
                       .trace = stack_trace_capture(scope, &own, dump->max_depth)};
  if (dump->with_monitors)
    list_monitors(scope, &own, &snapshot);
  return snapshot;
}

static void note_synchronizer(GcObjectVisitor *visitor, GcRef object) {
  Dump *dump = (Dump *)visitor;
  GcRef owner = deadlock_synchronizer_owner(object);
  for (uint32_t i = 0; owner != GC_NULL && i < dump->snapshots.count; i++) {
    Snapshot *snapshot = &dump->snapshots.items[i];
    if (snapshot->thread.slot && handle_get(snapshot->thread) == owner)
      LIST_ADD(&snapshot->synchronizers, handle_of(dump->scope, object));
  }
}

// Null `ids` means all threads.
static void take_snapshots(Dump *dump, Handle ids) {
  threads_stop(dump->scope->thread);
  if (handle_is_null(ids)) {
    for (Thread *each = threads_first(); each; each = each->next)
      if (thread_is_listed(each))
        LIST_ADD(&dump->snapshots, take_snapshot(dump, each));
  } else {
    for (int32_t i = 0; i < gc_array_length(handle_get(ids)); i++) {
      Thread *thread = find_thread(longs(handle_get(ids))[i]);
      LIST_ADD(&dump->snapshots, thread ? take_snapshot(dump, thread) : (Snapshot){0});
    }
  }
  if (dump->with_synchronizers)
    gc_walk_heap(&dump->visitor);
  threads_resume(dump->scope->thread);
}

static bool thread_info_store(Thread *t, const Snapshot *snapshot, Handle infos, int32_t index) {
  HANDLE_SCOPE(scope, t);
  Handle info = handle_new(&scope), trace = handle_new(&scope), monitors = handle_new(&scope);
  Handle depths = handle_new(&scope), synchronizers = handle_new(&scope);
  TRY(stack_trace_elements_new(t, snapshot->trace.points, snapshot->trace.count, trace) &&
      array_of_handles(t, JDK_OBJECT, snapshot->monitors, monitors) &&
      array_of_handles(t, JDK_OBJECT, snapshot->synchronizers, synchronizers) &&
      array_new_primitive(t, TYPE_INT, (int32_t)snapshot->monitors.count, depths));
  for (uint32_t i = 0; i < snapshot->monitors.count; i++)
    ((int32_t *)gc_array_elements(handle_get(depths)))[i] = snapshot->monitor_depths[i];
  // clang-format off
  Value arguments[] = {{.l = info}, {.l = snapshot->thread}, {.i = snapshot->state}, {.l = snapshot->lock},
                       {.l = snapshot->owner}, {.j = snapshot->blocked_count}, {.j = snapshot->blocked_millis},
                       {.j = snapshot->waited_count}, {.j = snapshot->waited_millis}, {.l = trace}, {.l = monitors},
                       {.l = depths}, {.l = synchronizers}};
  // clang-format on
  TRY(jdk_construct(t, JDK_THREAD_INFO_NEW, arguments));
  array_set_reference(infos, index, info);
  return true;
}

// Fills `infos`, making the array first if it is null.
static bool dump_threads(Thread *t, Dump dump, Handle ids, Handle infos) {
  HANDLE_SCOPE(scope, t);
  dump.visitor.visit = note_synchronizer;
  dump.scope = &scope;
  take_snapshots(&dump, ids);
  int32_t count = (int32_t)dump.snapshots.count;
  bool succeeded = !handle_is_null(infos) || jdk_array_new(t, JDK_THREAD_INFO, count, infos);
  for (int32_t i = 0; i < count; i++) {
    Snapshot *snapshot = &dump.snapshots.items[i];
    succeeded = succeeded && (!snapshot->thread.slot || thread_info_store(t, snapshot, infos, i));
    free(snapshot->trace.points);
    free(snapshot->monitors.items);
    free(snapshot->monitor_depths);
    free(snapshot->synchronizers.items);
  }
  free(dump.snapshots.items);
  return succeeded;
}

// getThreadInfo1(long[] ids, int maxDepth, ThreadInfo[] results), where a depth of -1 means all.
BUILTIN(get_infos) {
  return dump_threads(t, (Dump){.max_depth = arguments[1].i}, builtin_handle(&arguments[0]),
                      builtin_handle(&arguments[2]));
}

// dumpThreads0(long[] ids, boolean monitors, boolean synchronizers, int maxDepth), whose caller leaves `ids` unchecked.
OBJECT_BUILTIN(dump_infos) {
  GcRef ids = arguments[0].ref;
  for (int32_t i = 0; ids != GC_NULL && i < gc_array_length(ids); i++)
    if (longs(ids)[i] <= 0)
      return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Invalid thread ID entry");
  Dump dump = {.with_monitors = arguments[1].i, .with_synchronizers = arguments[2].i, .max_depth = arguments[3].i};
  return dump_threads(t, dump, builtin_handle(&arguments[0]), out);
}

// ---- Deadlocks

static bool find_deadlocks(Thread *t, bool monitors_only, Handle out) {
  HANDLE_SCOPE(scope, t);
  HandleList deadlocked = {0};
  threads_stop(t);
  for (Thread *each = threads_first(); each; each = each->next)
    if (thread_is_listed(each) && deadlock_includes(each, monitors_only))
      LIST_ADD(&deadlocked, handle_of(&scope, each->object));
  threads_resume(t);
  bool succeeded = deadlocked.count == 0 || array_of_handles(t, JDK_THREAD, deadlocked, out);
  free(deadlocked.items);
  return succeeded;
}

OBJECT_BUILTIN(find_monitor_deadlocks) { return find_deadlocks(t, true, out); }
OBJECT_BUILTIN(find_all_deadlocks) { return find_deadlocks(t, false, out); }

// Measuring costs nothing, so it stays on; Java keeps track of whether the program wants it.
BUILTINS(threads, "sun/management/ThreadImpl", {"getThreadTotalCpuTime0", NULL, total_time_of_one},
         {"getThreadTotalCpuTime1", NULL, total_time_of_many}, {"getThreadUserCpuTime0", NULL, user_time_of_one},
         {"getThreadUserCpuTime1", NULL, user_time_of_many}, {"getThreadAllocatedMemory0", NULL, allocation_of_one},
         {"getThreadAllocatedMemory1", NULL, allocation_of_many},
         {"getTotalThreadAllocatedMemory", NULL, allocation_of_all},
         {"setThreadContentionMonitoringEnabled0", NULL, time_contention},
         {"resetContentionTimes0", NULL, builtin_nothing}, {"setThreadCpuTimeEnabled0", NULL, builtin_nothing},
         {"setThreadAllocatedMemoryEnabled0", NULL, builtin_nothing}, {"resetPeakThreadCount0", NULL, reset_peak},
         {"getThreadInfo1", NULL, get_infos}, {"dumpThreads0", NULL, dump_infos},
         {"findMonitorDeadlockedThreads0", NULL, find_monitor_deadlocks},
         {"findDeadlockedThreads0", NULL, find_all_deadlocks});
