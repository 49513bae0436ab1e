// Virtual threads, from JDK 21 on. Without continuations the library gives each one a thread of the system, and calls
// none of the natives that mount them.
#include "vm/jni/entry.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/throw.h"

JVM_EXPORT jboolean JVM_IsContinuationsSupported(void) { return false; }

JVM_EXPORT jobject JVM_CurrentCarrierThread(JNIEnv *env) {
  JNI_ENTER(env);
  return jni_return(&scope, t->object);
}

#define NEEDS_CONTINUATIONS(function) \
  JVM_EXPORT jobject function(JNIEnv *env) { \
    JNI_ENTER(env); \
    throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION, "%s: Tenure has no continuations", __func__); \
    return NULL; \
  }

NEEDS_CONTINUATIONS(JVM_CreateThreadSnapshot)
NEEDS_CONTINUATIONS(JVM_RegisterContinuationMethods)
NEEDS_CONTINUATIONS(JVM_SetCurrentThread)
NEEDS_CONTINUATIONS(JVM_SetStackWalkContinuation)
NEEDS_CONTINUATIONS(JVM_TakeVirtualThreadListToUnblock)
NEEDS_CONTINUATIONS(JVM_VirtualThreadDisableSuspend)
NEEDS_CONTINUATIONS(JVM_VirtualThreadEnd)
NEEDS_CONTINUATIONS(JVM_VirtualThreadHideFrames)
NEEDS_CONTINUATIONS(JVM_VirtualThreadMount)
NEEDS_CONTINUATIONS(JVM_VirtualThreadPinnedEvent)
NEEDS_CONTINUATIONS(JVM_VirtualThreadStart)
NEEDS_CONTINUATIONS(JVM_VirtualThreadUnmount)
