// JNI's references are handles: local ones on the thread's handle stack, global and weak ones in the global pools.
// The stack grows as needed, so a capacity is only checked, and nothing is set aside. A frame uses the slots of its
// deleted references again, so a loop that deletes what it makes, in whatever order, runs in bounded memory.
#include "vm/jni/functions.h"

#include "gc/base/memory.h"
#include "vm/base/options.h"
#include "vm/jni/checks/checks.h"
#include "vm/runtime/upcalls.h"

static jint ensure_local_capacity(JNIEnv *env, jint capacity) {
  (void)env;
  return capacity < 0 || (options.max_local_capacity && capacity > options.max_local_capacity) ? JNI_ERR : JNI_OK;
}

static jint push_local_frame(JNIEnv *env, jint capacity) {
  if (ensure_local_capacity(env, capacity) != JNI_OK)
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
static jobject pop_local_frame(JNIEnv *env, jobject result) {
  JNI_ENTER(env);
  if (t->local_frame && t->local_frame->pushed && t->local_frame->outer) {
    scope = t->local_frame->scope;
    jni_drop_local_frames(t, t->local_frame->outer);
  }
  return jni_return(&scope, jni_ref(result));
}

static jobject new_local_ref(JNIEnv *env, jobject object) {
  JNI_ENTER(env);
  return jni_return(&scope, jni_ref(object));
}

static bool is_local_handle(Thread *t, jobject object) {
  return handle_scope_contains(&(HandleScope){.thread = t}, (GcRef *)object);
}

// An argument stays: it is a register of the native method's frame.
static void delete_local_ref(JNIEnv *env, jobject object) {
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

static jobject new_global_ref(JNIEnv *env, jobject object) { return new_pooled_ref(env, GLOBAL_JNI, object); }
static jweak new_weak_global_ref(JNIEnv *env, jobject object) { return new_pooled_ref(env, GLOBAL_JNI_WEAK, object); }

static void delete_pooled_ref(JNIEnv *env, jobject object) {
  JNI_ENTER(env);
  if (object)
    global_handle_free(jni_handle(object));
}

static jboolean is_same_object(JNIEnv *env, jobject a, jobject b) {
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

static jobjectRefType get_object_ref_type(JNIEnv *env, jobject object) {
  JNI_ENTER(env);
  return jni_reference_type(t, object);
}

void jni_add_reference_functions(JniFunctions *table) {
  table->EnsureLocalCapacity = ensure_local_capacity;
  table->PushLocalFrame = push_local_frame;
  table->PopLocalFrame = pop_local_frame;
  table->NewLocalRef = new_local_ref;
  table->DeleteLocalRef = delete_local_ref;
  table->NewGlobalRef = new_global_ref;
  table->DeleteGlobalRef = delete_pooled_ref;
  table->NewWeakGlobalRef = new_weak_global_ref;
  table->DeleteWeakGlobalRef = delete_pooled_ref;
  table->IsSameObject = is_same_object;
  table->GetObjectRefType = get_object_ref_type;
}
