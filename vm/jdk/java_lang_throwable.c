// The native methods of java.lang.Throwable and StackTraceElement.
#include "vm/jni/entry.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

// A trace that finds no room is left out, so that the program still gets the exception that it asked for.
static void fill_if_room(Thread *t, Handle throwable) {
  if (class_of(handle_get(throwable)) == jdk_loaded_class(JDK_OUT_OF_MEMORY_ERROR))
    leaks_out_of_other_memory(t);
  if (!throwable_fill_stack_trace(t, throwable))
    exception_clear(t);
}

JVM_EXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
  JNI_ENTER(env);
  fill_if_room(t, jni_handle(throwable));
}

BUILTIN(fill_in_stack_trace) {
  fill_if_room(t, builtin_handle(&arguments[0]));
  result->ref = arguments[0].ref;
  return true;
}

BUILTINS(throwable, "java/lang/Throwable", {"fillInStackTrace", NULL, fill_in_stack_trace});
