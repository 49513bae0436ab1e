// The way in from native code, for JNI functions and the JVM_* functions that the JDK's libraries call.
//
//   JVM_EXPORT jobject JVM_Clone(JNIEnv *env, jobject object) {
//     JNI_ENTER(env);
//     Handle copy = handle_new(&scope);
//     return jni_result(&scope, object_clone(t, jni_handle(object), copy), copy);
//   }
//
// A jobject is the address of a slot that holds a GcRef, or NULL. An exception is simply left pending.
#pragma once

#include "vm/runtime/class.h"
#include "vm/runtime/handle.h"

#include <jni.h>

// Exports a function from libjvm.so.
#define JVM_EXPORT __attribute__((visibility("default")))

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

// The handle belongs to the native caller: do not store into it.
static inline Handle jni_handle(jobject object) { return object ? (Handle){(GcRef *)object} : handle_null(); }
static inline GcRef jni_ref(jobject object) { return object ? *(GcRef *)object : GC_NULL; }
static inline Class *jni_class(jclass class) { return class_from_mirror(jni_ref(class)); }

// The jobject for passing a handle to native code. It lives as long as the handle.
static inline jobject jni_object(Handle handle) { return handle_is_null(handle) ? NULL : (jobject)handle.slot; }

// Makes the local reference that a function returns. It releases the scope's handles, so it comes last.
static inline jobject jni_return(HandleScope *scope, GcRef ref) {
  return ref == GC_NULL ? NULL : (jobject)handle_escape(scope, ref).slot;
}

// The same for the result of a call that can throw: `return jni_result(&scope, object_new(t, class, out), out);`
static inline jobject jni_result(HandleScope *scope, bool succeeded, Handle result) {
  return succeeded ? jni_return(scope, handle_get(result)) : NULL;
}

// Says that a failure needs no handling here, because its exception stays pending for the native caller.
static inline void jni_leave_pending(bool succeeded) { (void)succeeded; }
