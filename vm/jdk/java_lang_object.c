// The native methods that work on any object: those of java.lang.Object, identity hashes, and interning. getClass
// and hashCode are leaves that never decline.
#include "vm/jni/entry.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/upcalls.h"

BUILTIN(clone_object) {
  HANDLE_SCOPE(scope, t);
  Handle copy = handle_new(&scope);
  TRY(object_clone(t, builtin_handle(arguments), copy));
  result->ref = handle_get(copy);
  return true;
}

BUILTIN(wait_for_notify) { return monitor_wait(t, builtin_handle(arguments), arguments[1].j); }

BUILTIN(wait_or_yield) {
  return (t->continuation ? virtual_thread_wait : monitor_wait)(t, builtin_handle(arguments), arguments[1].j);
}

BUILTIN(notify_one) { return monitor_notify(t, builtin_handle(arguments), false); }
BUILTIN(notify_all) { return monitor_notify(t, builtin_handle(arguments), true); }

BUILTINS(object, "java/lang/Object", {"clone", NULL, clone_object}, {"notify", NULL, notify_one},
         {"notifyAll", NULL, notify_all});
BUILTINS_IN(wait, RELEASES(17, 17), "java/lang/Object", {"wait", "(J)V", wait_for_notify});
BUILTINS_IN(wait0, SINCE(21), "java/lang/Object", {"wait0", NULL, wait_or_yield});

JVM_EXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
  JNI_ENTER(env);
  return object ? object_hash(t, jni_ref(object)) : 0;
}

JVM_EXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
  JNI_ENTER(env);
  return string ? jni_return(&scope, string_interned(jni_ref(string))) : NULL;
}
