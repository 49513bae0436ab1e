// The native methods that work on any object: those of java.lang.Object, identity hashes, and interning.
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/upcalls.h"

OBJECT_BUILTIN(clone_object) { return object_clone(t, builtin_handle(arguments), out); }

BUILTIN(wait_for_notify) { return monitor_wait(t, builtin_handle(arguments), arguments[1].j); }

BUILTIN(wait_or_yield) {
  return (t->continuation ? virtual_thread_wait : monitor_wait)(t, builtin_handle(arguments), arguments[1].j);
}

BUILTIN(notify_one) { return monitor_notify(t, builtin_handle(arguments), false); }
BUILTIN(notify_all) { return monitor_notify(t, builtin_handle(arguments), true); }

PURE_LEAF(get_class, ref, class_mirror(class_of(arguments[0].ref)))
PURE_LEAF(identity_hash, i, arguments[0].ref == GC_NULL ? 0 : object_hash(thread_current(), arguments[0].ref))

LEAVES(object, RELEASES(17, 25), "java/lang/Object", {"getClass", NULL, get_class}, {"hashCode", NULL, identity_hash});
LEAVES(system, RELEASES(17, 25), "java/lang/System", {"identityHashCode", NULL, identity_hash});
BUILTINS(object, "java/lang/Object", {"clone", NULL, clone_object}, {"notify", NULL, notify_one},
         {"notifyAll", NULL, notify_all});
BUILTINS_IN(wait, RELEASES(17, 17), "java/lang/Object", {"wait", "(J)V", wait_for_notify});
BUILTINS_IN(wait0, SINCE(21), "java/lang/Object", {"wait0", NULL, wait_or_yield});

JVM_EXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
  JNI_ENTER(env);
  return string ? jni_return(&scope, string_interned(jni_ref(string))) : NULL;
}
