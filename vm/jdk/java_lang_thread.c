// The native methods of java.lang.Thread, and what the class expects of the VM when a thread starts and ends.
#include "vm/jdk/java_lang_thread.h"

#include "vm/base/console.h"
#include "vm/base/log.h"
#include "vm/diagnostics/leaks.h"
#include "vm/diagnostics/vm_events.h"
#include "vm/jni/entry.h"
#include "vm/jni/pins.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/threads/park.h"
#include "vm/runtime/threads/replay.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"
#include "vm/virtual_threads/virtual_thread.h"

#include <sched.h>
#include <stdio.h>

enum { NORM_PRIORITY = 5 };

static Handle system_group, main_group;

jobject thread_system_group(void) { return (jobject)system_group.slot; }

static bool disown_object(Thread *t) {
  thread_unbind_object(t);
  t->object = t->current = GC_NULL;
  return false;
}

// The constructor copies from the current thread, which is the very object under construction.
static bool make_own_object(Thread *t, Handle group, const char *name) {
  HANDLE_SCOPE(scope, t);
  Handle self = handle_new(&scope), text = handle_new(&scope);
  Method *constructor;
  TRY(jdk_method(t, name ? JDK_THREAD_NEW_NAMED : JDK_THREAD_NEW_UNNAMED, &constructor));
  TRY((!name || string_new(t, name, text)) && object_new(t, constructor->holder, self));
  if (!jdk_has_field(JDK_THREAD_HOLDER))
    field_set_int(self, JDK_THREAD_PRIORITY, NORM_PRIORITY);
  thread_bind_object(t, handle_get(self));
  if (!call_method(t, constructor, (Value[]){{.l = self}, {.l = group}, {.l = text}}, NULL))
    return disown_object(t);
  field_set_boolean(handle_of(&scope, thread_fields(t->object)), JDK_THREAD_DAEMON, t->daemon);
  thread_set_status(t, THREAD_RUNNABLE);
  t->mutator.id = (uint64_t)thread_java_id(t);
  vm_events_thread_began(t, NULL);
  return true;
}

bool thread_adopt_main(Thread *t) {
  HANDLE_SCOPE(scope, t);
  Handle name = handle_new(&scope);
  system_group = global_handle_new(GLOBAL_VM, GC_NULL);
  main_group = global_handle_new(GLOBAL_VM, GC_NULL);
  TRY(jdk_construct(t, JDK_THREAD_GROUP_NEW_SYSTEM, (Value[]){{.l = system_group}}) && string_new(t, "main", name));
  TRY(jdk_construct(t, JDK_THREAD_GROUP_NEW, (Value[]){{.l = main_group}, {.l = system_group}, {.l = name}}));
  return make_own_object(t, main_group, "main"); // Where groups list threads, System.initPhase1 adds it.
}

bool thread_adopt(Thread *t, Handle group, const char *name) {
  if (handle_is_null(group))
    group = main_group;
  TRY(make_own_object(t, group, name));
  if (!jdk_has_method(JDK_THREAD_GROUP_ADD) ||
      jdk_call(t, JDK_THREAD_GROUP_ADD, (Value[]){{.l = group}, {.l = thread_object(t)}}, NULL))
    return true;
  vm_events_thread_ending(t);
  return disown_object(t);
}

static void dispatch_uncaught_exception(Thread *t) {
  HANDLE_SCOPE(scope, t);
  Handle exception = handle_new(&scope);
  exception_take(t, exception);
  if (!jdk_call(t, JDK_THREAD_DISPATCH_UNCAUGHT, (Value[]){{.l = thread_object(t)}, {.l = exception}}, NULL)) {
    AUTO_FREE char *name = thread_name(t);
    fprintf(console_err(), "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            class_of(t->exception)->binary_name, log_make_printable(name));
    exception_clear(t);
  }
  leaks_uncaught(t, exception);
}

void thread_finish(Thread *t) {
  if (thread_has_exception(t))
    dispatch_uncaught_exception(t);
  if (!jdk_call(t, JDK_THREAD_EXIT, (Value[]){{.l = thread_object(t)}}, NULL))
    exception_clear(t);
  vm_events_thread_ending(t);
  pins_thread_ending(t);
  monitor_unlock_all(t);
  // Thread.join waits on the object until the thread is no longer alive.
  HANDLE_SCOPE(scope, t);
  Handle self = handle_of(&scope, t->object);
  monitor_lock(t, self);
  thread_unbind_object(t);
  jni_leave_pending(monitor_notify(t, self, true));
  monitor_unlock(t, handle_get(self));
}

static void run(Thread *t) {
  jni_leave_pending(jdk_call(t, JDK_THREAD_RUN, (Value[]){{.l = thread_object(t)}}, NULL));
  thread_finish(t);
}

static bool is_initializing(const Thread *t) {
  for (FrameWalker w = frame_walker_start(&t->stack); frame_walker_next(&w);)
    if (w.method->traits & METHOD_CLASS_INITIALIZER)
      return true;
  return false;
}

JVM_EXPORT void JVM_StartThread(JNIEnv *env, jobject thread) {
  JNI_ENTER(env);
  if (thread_from_object(jni_ref(thread)))
    throw_new(t, JDK_ILLEGAL_THREAD_STATE_EXCEPTION, NULL);
  else if (thread_spawn(t, jni_ref(thread), run) != 0)
    throw_out_of_memory(t, "unable to create native thread: possibly out of memory or process/resource limits reached");
  else if (module_system_started() || !is_initializing(t)) // Or it waits for that class, and the boot settles it.
    replay_settle(t);
}

PURE_BUILTIN(current_thread, ref, t->current)

BUILTINS(thread, "java/lang/Thread", {"currentThread", NULL, current_thread});

JVM_EXPORT void JVM_Yield(void) { sched_yield(); }

JVM_EXPORT void JVM_Interrupt(JNIEnv *env, jobject thread) {
  JNI_ENTER(env);
  thread_interrupt(jni_ref(thread));
}

JVM_EXPORT jboolean JVM_HoldsLock(JNIEnv *env, jclass, jobject object) {
  JNI_ENTER(env);
  return object ? monitor_is_held(t, jni_ref(object)) : throw_null_pointer(t);
}

// Linux gives an ordinary user's threads no priorities, so only the field changes.
JVM_EXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject thread, jint priority) {
  JNI_ENTER(env);
  field_set_int(handle_of(&scope, thread_fields(jni_ref(thread))), JDK_THREAD_PRIORITY, priority);
}

// A thread that attached belongs to the embedding program, and keeps its name.
JVM_EXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject thread, jstring) {
  JNI_ENTER(env);
  if (jni_ref(thread) == t->object && t->body)
    thread_name_for_kernel(t);
}

JVM_EXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env) {
  JNI_ENTER(env);
  HandleList threads = {0};
  threads_lock();
  for (const Thread *each = threads_first(); each; each = each->next)
    if (thread_is_listed(each))
      LIST_ADD(&threads, handle_of(&scope, each->object));
  threads_unlock();
  jobjectArray array = JNI_MAKE(array_of_handles(t, JDK_THREAD, threads, out));
  free(threads.items);
  return array;
}

bool thread_stack_trace(Thread *t, Handle object, Handle out) {
  HANDLE_SCOPE(scope, t);
  threads_stop(t);
  Thread view = virtual_thread_view(handle_get(object));
  Trace trace = stack_trace_capture(&scope, &view, UINT32_MAX);
  threads_resume(t);
  free(view.locks.base);
  return stack_trace_elements_shown(t, trace, out);
}

static bool dump_threads(Thread *t, Handle threads, Handle out) {
  HANDLE_SCOPE(scope, t);
  Class *trace_class;
  TRY(loader_load(t, &boot_loader, symbol_of("[Ljava/lang/StackTraceElement;"), &trace_class));
  int32_t count = gc_array_length(handle_get(threads));
  TRY(array_new_of(t, trace_class, count, out));
  AUTO_FREE Trace *snapshots = memory_allocate((size_t)count, sizeof *snapshots);
  threads_stop(t);
  for (int32_t i = 0; i < count; i++) {
    const Thread *thread = thread_from_object(array_get_reference(threads, i));
    if (!thread)
      continue;
    Thread own = thread_own_part(thread);
    snapshots[i] = stack_trace_capture(&scope, &own, UINT32_MAX);
  }
  threads_resume(t);
  Handle trace = handle_new(&scope);
  bool succeeded = true;
  for (int32_t i = 0; i < count; i++) {
    if (succeeded && snapshots[i].points &&
        (succeeded = stack_trace_elements_new(t, snapshots[i].points, snapshots[i].count, trace)))
      array_set_reference(out, i, trace);
    free(snapshots[i].points);
  }
  return succeeded;
}

JVM_EXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, jclass, jobjectArray threads) {
  JNI_ENTER(env);
  return JNI_MAKE(dump_threads(t, jni_handle(threads), out));
}
