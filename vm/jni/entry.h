// The way in from native code, for JNI functions and the JVM_* functions that the JDK's libraries call.
//
//   JVM_EXPORT jobject JVM_Clone(JNIEnv *env, jobject object) {
//     JNI_ENTER(env);
//     return JNI_MAKE(object_clone(t, jni_handle(object), out));
//   }
//
// A jobject is the address of a slot that holds a GcRef, or NULL. An exception is simply left pending.
#pragma once

#include "vm/runtime/classes/class.h"
#include "vm/runtime/heap/handle.h"

#include <jni.h>

// Exports a function from libjvm.so.
#define JVM_EXPORT __attribute__((visibility("default")))

// The innermost method on the thread's stack, which for native code is the one that called it; or NULL.
static inline Method *jni_running_method(const Thread *t) {
  FrameWalker top = frame_walker_start(&t->stack);
  return frame_walker_next(&top) ? top.method : NULL;
}

// Throws UnsupportedOperationException that names the running native method. It can stand for any function.
jlong jni_refuse(void);

static inline HandleScope jni_enter(Thread *t) {
  thread_leave_native(t);
  return handle_scope_open(t);
}

static inline void jni_leave(HandleScope *scope) {
  handle_scope_close(scope);
  thread_enter_native(scope->thread);
}

// Declares `Thread *t` and `HandleScope scope`, and keeps the thread in the VM until the function returns.
#define JNI_ENTER(env) \
  Thread *t = thread_from_env(env); \
  __attribute__((cleanup(jni_leave), unused)) HandleScope scope = jni_enter(t)

Handle jni_set_exception_aside(Thread *t);
void jni_restore_exception(const Handle *earlier);

// The same for a JNI function that may run Java code. Calling one with an exception pending is a misuse, but a common
// one, which must not make a class fail to load. That exception waits, and is pending again unless another is.
#define JNI_ENTER_FOR_JAVA(env) \
  JNI_ENTER(env); \
  __attribute__((cleanup(jni_restore_exception), unused)) Handle earlier = jni_set_exception_aside(t)

// The local references of one call to native code, or those since a PushLocalFrame.
typedef struct LocalFrame {
  HandleScope scope;
  FreeSlots deleted; // Within `scope`.
  struct LocalFrame *outer;
  bool pushed; // By PushLocalFrame, which allocated it.
} LocalFrame;

// Ends the frames that are inside `outer`, which may be NULL. Their handles last until a scope is closed.
void jni_drop_local_frames(Thread *t, const LocalFrame *outer);

static inline void jni_close_local_frame(LocalFrame *frame) {
  Thread *t = frame->scope.thread;
  if (t->local_frame != frame || frame->deleted.items)
    jni_drop_local_frames(t, frame->outer);
  t->local_frame = frame->outer;
  handle_scope_close(&frame->scope);
}

// Declares the frame that native code must have before it gets the JNIEnv. It ends with the block.
#define LOCAL_FRAME(name, t) \
  __attribute__((cleanup(jni_close_local_frame))) LocalFrame name = {handle_scope_open(t), .outer = (t)->local_frame}; \
  (t)->local_frame = &(name)

// The handle belongs to the native caller: do not store into it.
static inline Handle jni_handle(jobject object) { return object ? (Handle){(GcRef *)object} : handle_null(); }
static inline GcRef jni_ref(jobject object) { return object ? *(GcRef *)object : GC_NULL; }
static inline Class *jni_class(jclass class) { return class_from_mirror(jni_ref(class)); }

// The jobject for passing a handle to native code. It lives as long as the handle.
static inline jobject jni_object(Handle handle) { return handle_is_null(handle) ? NULL : (jobject)handle.slot; }

// Makes the local reference that a function returns. It releases the scope's handles, so it comes last.
static inline jobject jni_return(HandleScope *scope, GcRef ref) {
  LocalFrame *frame = scope->thread->local_frame;
  if (ref == GC_NULL)
    return NULL;
  if (!frame || frame->deleted.count == 0)
    return (jobject)handle_escape(scope, ref).slot;
  GcRef *slot = frame->deleted.items[--frame->deleted.count];
  *slot = ref;
  return (jobject)slot;
}

// The same for the result of a call that can throw: `return jni_result(&scope, object_new(t, class, out), out);`
static inline jobject jni_result(HandleScope *scope, bool succeeded, Handle result) {
  return succeeded ? jni_return(scope, handle_get(result)) : NULL;
}

// The same with a new handle, which the call names `out`: `return JNI_MAKE(object_new(t, class, out));`
#define JNI_MAKE(call) \
  ({ \
    Handle out = handle_new(&scope); \
    jni_result(&scope, call, out); \
  })

// Says that a failure needs no handling here, because its exception stays pending for the native caller.
static inline void jni_leave_pending(bool succeeded) { (void)succeeded; }
