// The natives that came with JDK 21. Those that have the name of an older JVM_* function and another contract are
// builtins, which take precedence.
#include "vm/base/options.h"
#include "vm/diagnostics/vm_events.h"
#include "vm/jdk/java_lang_stack_walker.h"
#include "vm/jdk/java_lang_thread.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/loading/jimage.h"
#include "vm/runtime/threads/park.h"
#include "vm/virtual_threads/continuation.h"

#include <unistd.h>

JVM_EXPORT jboolean JVM_IsPreviewEnabled(void) { return options.enable_preview; }
JVM_EXPORT jboolean JVM_IsFinalizationEnabled(void) { return options.finalization; }
JVM_EXPORT void JVM_ReportFinalizationComplete(void) {}
JVM_EXPORT void *JVM_LoadZipLibrary(void) { return jimage_open_library("zip"); }

// Only -XshowSettings:system asks, to say whether there are limits to show.
JVM_EXPORT jboolean JVM_IsContainerized(void) {
  return gc_processor_count() < sysconf(_SC_NPROCESSORS_ONLN) ||
         gc_machine_memory_bytes() < (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
}

JVM_EXPORT jint JVM_GetClassFileVersion(JNIEnv *env, jclass mirror) {
  JNI_ENTER(env);
  const Class *class = jni_class(mirror);
  return class_is_primitive(class) ? release_class_version()
                                   : (jint)((uint32_t) class->file->minor_version << 16 | class->file->major_version);
}

// ---- Threads

// Java takes the ids from this counter itself. They go on from that of the main thread, which it knows.
JVM_EXPORT jlong JVM_GetNextThreadIdOffset(void) {
  static int64_t next_id;
  next_id = jdk_release.main_thread_id + 1;
  return (intptr_t)&next_id;
}

JVM_EXPORT jobject JVM_GetStackTrace(JNIEnv *env, jobject thread) {
  JNI_ENTER(env);
  return JNI_MAKE(thread_stack_trace(t, jni_handle(thread), out));
}

BUILTIN(sleep_nanos) { return thread_sleep(t, deadline_after_nanos(arguments[0].j)); }

BUILTINS_IN(sleep, RELEASES(21, 21), "java/lang/Thread", {"sleep0", NULL, sleep_nanos});
BUILTINS_IN(renamed_sleep, SINCE(25), "java/lang/Thread", {"sleepNanos0", NULL, sleep_nanos});

// Each virtual thread calls these two, which do nothing unless a recording asks.
LEAF(starts_unseen) { return !vm_events_wants_virtual(true); }
LEAF(ends_unseen) { return !vm_events_wants_virtual(false); }

BUILTIN(record_start) {
  vm_events_virtual_thread(t, true);
  return true;
}

BUILTIN(record_end) {
  vm_events_virtual_thread(t, false);
  return true;
}

LEAVES(life, RELEASES(21, 25), "java/lang/VirtualThread", {"notifyJvmtiStart", NULL, starts_unseen},
       {"notifyJvmtiEnd", NULL, ends_unseen});
BUILTINS_IN(life, SINCE(21), "java/lang/VirtualThread", {"notifyJvmtiStart", NULL, record_start},
            {"notifyJvmtiEnd", NULL, record_end});

// ---- Stacks

// initStackTraceElements(StackTraceElement[] elements, Object backtrace, int depth)
BUILTIN(fill_elements) {
  return stack_trace_elements_fill(t, builtin_handle(&arguments[0]), builtin_handle(&arguments[1]));
}

BUILTINS_IN(element, SINCE(21), "java/lang/StackTraceElement", {"initStackTraceElements", NULL, fill_elements});

// callStackWalk(long mode, int skip, ContinuationScope scope, Continuation start, int count, int start, T[] frames)
OBJECT_BUILTIN(call_stack_walk) {
  FrameBatch batch = {builtin_handle(&arguments[8]), arguments[7].i, arguments[7].i + arguments[6].i};
  JavaStack stack = continuation_frames(t, arguments[4].ref, arguments[5].ref);
  return stack_walk(t, builtin_handle(arguments), stack, arguments[1].j, arguments[3].i, stack_walk_note_member, batch,
                    out);
}

BUILTINS_IN(walker, RELEASES(21, 21), "java/lang/StackStreamFactory$AbstractStackWalker",
            {"callStackWalk", NULL, call_stack_walk});

JVM_EXPORT void JVM_SetStackWalkContinuation(JNIEnv *env, jobject, jlong anchor, jobjectArray, jobject continuation) {
  JNI_ENTER(env);
  stack_walk_continue(anchor, continuation_frames(t, GC_NULL, jni_ref(continuation)));
}
