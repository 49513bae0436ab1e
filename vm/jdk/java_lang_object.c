// The native methods that work on any object: those of java.lang.Object, identity hashes, and interning.
#include "vm/jdk/builtins.h"
#include "vm/jni/entry.h"
#include "vm/runtime/java_string.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/object.h"

BUILTIN(get_class) {
  result->ref = class_mirror(class_of(arguments[0].ref));
  return true;
}

BUILTIN(identity_hash_code) {
  result->i = arguments[0].ref == GC_NULL ? 0 : object_hash(t, arguments[0].ref);
  return true;
}

BUILTIN(clone_object) {
  HANDLE_SCOPE(scope, t);
  Handle copy = handle_new(&scope);
  TRY(object_clone(t, builtin_handle(arguments), copy));
  result->ref = handle_get(copy);
  return true;
}

BUILTIN(wait_for_notify) { return monitor_wait(t, builtin_handle(arguments), arguments[1].j); }
BUILTIN(notify_one) { return monitor_notify(t, builtin_handle(arguments), false); }
BUILTIN(notify_all) { return monitor_notify(t, builtin_handle(arguments), true); }

BUILTINS(object, "java/lang/Object", {"getClass", NULL, get_class}, {"hashCode", NULL, identity_hash_code},
         {"clone", NULL, clone_object}, {"wait", NULL, wait_for_notify}, {"notify", NULL, notify_one},
         {"notifyAll", NULL, notify_all});
BUILTINS(identity, "java/lang/System", {"identityHashCode", NULL, identity_hash_code});

JVM_EXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
  JNI_ENTER(env);
  return object ? object_hash(t, jni_ref(object)) : 0;
}

JVM_EXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
  JNI_ENTER(env);
  return string ? jni_return(&scope, string_interned(jni_ref(string))) : NULL;
}
