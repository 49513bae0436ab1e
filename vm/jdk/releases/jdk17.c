// The natives that only JDK 17 has, or has in this form.
#include "vm/jdk/java_lang_stack_walker.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/threads/park.h"
#include "vm/runtime/throw.h"

JVM_EXPORT void JVM_Sleep(JNIEnv *env, jclass, jlong millis) {
  JNI_ENTER(env);
  jni_leave_pending(millis < 0 ? throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative")
                               : thread_sleep(t, deadline_after_millis(millis)));
}

// Only the earlier updates import it.
JVM_EXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject thread) {
  JNI_ENTER(env);
  return thread_from_object(jni_ref(thread)) != NULL;
}

JVM_EXPORT void JVM_StopThread(void) { jni_refuse(); }
JVM_EXPORT void JVM_SuspendThread(void) { jni_refuse(); }

// No thread is ever suspended, and resuming one that is not does nothing.
JVM_EXPORT void JVM_ResumeThread(void) {}

JVM_EXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject throwable) {
  JNI_ENTER(env);
  Handle backtrace = handle_of(&scope, field_get_reference(jni_handle(throwable), JDK_THROWABLE_BACKTRACE));
  jni_leave_pending(stack_trace_elements_fill(t, jni_handle(elements), backtrace));
}

JVM_EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject stream, jlong mode, jint skip, jint count, jint start,
                                     jobjectArray frames) {
  JNI_ENTER(env);
  FrameBatch batch = {jni_handle(frames), start, start + count};
  return JNI_MAKE(stack_walk(t, jni_handle(stream), t->stack, mode, skip, stack_walk_note_member, batch, out));
}
