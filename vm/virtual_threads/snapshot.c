// jdk.internal.vm.ThreadSnapshot, from JDK 25 on: a thread's stack, state and monitors at one moment, for the thread
// dumps that the class library writes.
#include "vm/jni/entry.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/threads/held_monitors.h"
#include "vm/virtual_threads/virtual_thread.h"

typedef enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON } BlockerType; // ThreadSnapshot.BlockerLockType.

typedef struct {
  Handle object;
  int32_t depth;
} OwnedMonitor;

typedef LIST_OF(OwnedMonitor) OwnedMonitors;

static void note_state(Handle snapshot, Thread *view) {
  GcRef name = field_get_reference(thread_object(view), JDK_THREAD_NAME);
  GcRef carrier = object_is_a(view->object, JDK_VIRTUAL_THREAD)
                      ? field_get_reference(thread_object(view), JDK_VIRTUAL_THREAD_CARRIER)
                      : GC_NULL;
  GcRef blocker = view->blocker ? view->blocker : field_get_reference(thread_object(view), JDK_THREAD_PARK_BLOCKER);
  field_set_reference(snapshot, JDK_SNAPSHOT_NAME, (Handle){&name});
  field_set_reference(snapshot, JDK_SNAPSHOT_CARRIER, (Handle){&carrier});
  field_set_reference(snapshot, JDK_SNAPSHOT_BLOCKER, (Handle){&blocker});
  field_set_int(snapshot, JDK_SNAPSHOT_STATUS, (int32_t)view->status);
  field_set_int(snapshot, JDK_SNAPSHOT_BLOCKER_TYPE,
                view->blocker == GC_NULL         ? PARK_BLOCKER
                : view->status == THREAD_BLOCKED ? WAITING_TO_LOCK
                                                 : WAITING_ON);
}

// Depths count the frames of `trace` that are not hidden.
static OwnedMonitors list_monitors(HandleScope *scope, const Thread *view, Trace trace) {
  OwnedMonitors monitors = {0};
  AUTO_FREE int32_t *depths = held_monitor_depths(view);
  for (ptrdiff_t i = view->locks.top - view->locks.base; i-- > 0;) {
    int32_t depth = depths[i];
    for (int32_t above = 0; above < depths[i]; above++)
      depth -= (trace.points[above].method->traits & METHOD_HIDDEN) != 0;
    if (view->locks.base[i].object != view->blocker)
      LIST_ADD(&monitors, (OwnedMonitor){handle_of(scope, view->locks.base[i].object), depth});
  }
  return monitors;
}

static bool set_monitors(Thread *t, Handle snapshot, OwnedMonitors monitors) {
  HANDLE_SCOPE(scope, t);
  Handle array = handle_new(&scope), lock = handle_new(&scope);
  TRY(jdk_array_new(t, JDK_SNAPSHOT_LOCK, (int32_t)monitors.count, array));
  field_set_reference(snapshot, JDK_SNAPSHOT_LOCKS, array);
  for (uint32_t i = 0; i < monitors.count; i++) {
    TRY(jdk_object_new(t, JDK_SNAPSHOT_LOCK, lock));
    field_set_int(lock, JDK_SNAPSHOT_LOCK_DEPTH, monitors.items[i].depth);
    field_set_reference(lock, JDK_SNAPSHOT_LOCK_OBJECT, monitors.items[i].object);
    array_set_reference(array, (int32_t)i, lock);
  }
  return true;
}

// Stores null for a thread that is not alive.
static bool take_snapshot(Thread *t, Handle thread, Handle snapshot) {
  HANDLE_SCOPE(scope, t);
  TRY(jdk_object_new(t, JDK_SNAPSHOT, snapshot));
  threads_stop(t);
  Thread view = virtual_thread_view(handle_get(thread));
  bool is_alive = view.status != THREAD_TERMINATED && view.status != THREAD_NEW;
  if (is_alive)
    note_state(snapshot, &view);
  Trace trace = stack_trace_capture(&scope, &view, UINT32_MAX);
  OwnedMonitors monitors = list_monitors(&scope, &view, trace);
  threads_resume(t);
  free(view.locks.base);
  Handle elements = handle_new(&scope);
  bool succeeded = stack_trace_elements_shown(t, trace, elements) && set_monitors(t, snapshot, monitors);
  field_set_reference(snapshot, JDK_SNAPSHOT_STACK_TRACE, elements);
  free(monitors.items);
  if (!is_alive)
    handle_set(snapshot, GC_NULL);
  return succeeded;
}

JVM_EXPORT jobject JVM_CreateThreadSnapshot(JNIEnv *env, jobject thread) {
  JNI_ENTER(env);
  Handle snapshot = handle_new(&scope);
  return jni_result(&scope, take_snapshot(t, jni_handle(thread), snapshot), snapshot);
}
