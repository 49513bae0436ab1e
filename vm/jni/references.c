// JNI's references are handles: local ones on the thread's handle stack, global and weak ones in the global pools.
// The stack grows as needed, so a capacity is only checked, and nothing is set aside. A frame uses the slots of its
// deleted references again, so a loop that deletes what it makes, in whatever order, runs in bounded memory.
#include "vm/jni/functions.h"

#include "gc/base/memory.h"
#include "vm/base/options.h"
#include "vm/jni/checks/checks.h"
#include "vm/runtime/upcalls.h"

JNI_FUNCTION(jint, EnsureLocalCapacity, jint capacity) {
  return capacity < 0 || (options.max_local_capacity && capacity > options.max_local_capacity) ? JNI_ERR : JNI_OK;
}

JNI_FUNCTION(jint, PushLocalFrame, jint capacity) {
  if (EnsureLocalCapacity(env, capacity) != JNI_OK)
    return JNI_ERR;
  Thread *t = thread_from_env(env);
  LocalFrame *frame = memory_resize(NULL, 1, sizeof *frame);
  *frame = (LocalFrame){handle_scope_open(t), .outer = t->local_frame, .pushed = true};
  t->local_frame = frame;
  return JNI_OK;
}

void jni_drop_local_frames(Thread *t, const LocalFrame *outer) {
  while (t->local_frame != outer) {
    LocalFrame *frame = t->local_frame;
    if (options.check_jni)
      jni_checks_end_frame(frame);
    t->local_frame = frame->outer;
    free(frame->deleted.items);
    if (frame->pushed)
      free(frame);
  }
}

// A pop without a push changes nothing. An attached thread's outermost frame was pushed by the VM.
JNI_FUNCTION(jobject, PopLocalFrame, jobject result) {
  JNI_ENTER(env);
  if (t->local_frame && t->local_frame->pushed && t->local_frame->outer) {
    scope = t->local_frame->scope;
    jni_drop_local_frames(t, t->local_frame->outer);
  }
  return jni_return(&scope, jni_ref(result));
}

JNI_FUNCTION(jobject, NewLocalRef, jobject object) {
  JNI_ENTER(env);
  return jni_return(&scope, jni_ref(object));
}

static bool is_local_handle(Thread *t, jobject object) {
  return handle_scope_contains(&(HandleScope){.thread = t}, (GcRef *)object);
}

// An argument stays: it is a register of the native method's frame.
JNI_FUNCTION(void, DeleteLocalRef, jobject object) {
  JNI_ENTER(env);
  if (jni_ref(object) == GC_NULL)
    return;
  if (t->local_frame && handle_scope_contains(&t->local_frame->scope, (GcRef *)object))
    LIST_ADD(&t->local_frame->deleted, (GcRef *)object);
  else if (!is_local_handle(t, object))
    return;
  *(GcRef *)object = GC_NULL;
}

static jobject new_pooled_ref(JNIEnv *env, GlobalKind kind, jobject object) {
  JNI_ENTER(env);
  if (jni_ref(object) == GC_NULL)
    return NULL;
  Handle handle = global_handle_new(kind, jni_ref(object));
  if (kind == GLOBAL_JNI)
    leaks_global_reference_made(t, handle.slot);
  return jni_object(handle);
}

JNI_FUNCTION(jobject, NewGlobalRef, jobject object) { return new_pooled_ref(env, GLOBAL_JNI, object); }
JNI_FUNCTION(jweak, NewWeakGlobalRef, jobject object) { return new_pooled_ref(env, GLOBAL_JNI_WEAK, object); }

JNI_FUNCTION(void, DeleteGlobalRef, jobject object) {
  JNI_ENTER(env);
  if (object)
    global_handle_free(jni_handle(object));
}

JNI_FUNCTION(jboolean, IsSameObject, jobject a, jobject b) {
  JNI_ENTER(env);
  return jni_ref(a) == jni_ref(b);
}

jobjectRefType jni_reference_type(Thread *t, jobject object) {
  const GcRef *slot = (GcRef *)object;
  bool is_argument = (uintptr_t)slot - (uintptr_t)t->stack.base < t->stack.mapped_bytes;
  if (is_argument || is_local_handle(t, object))
    return JNILocalRefType;
  if (global_handles_contain(GLOBAL_JNI, slot))
    return JNIGlobalRefType;
  return global_handles_contain(GLOBAL_JNI_WEAK, slot) ? JNIWeakGlobalRefType : JNIInvalidRefType;
}

JNI_FUNCTION(jobjectRefType, GetObjectRefType, jobject object) {
  JNI_ENTER(env);
  return jni_reference_type(t, object);
}

JNI_ENTRY(DeleteWeakGlobalRef, DeleteGlobalRef)
