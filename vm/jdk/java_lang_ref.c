// The native methods of java.lang.ref. The collector clears references and puts them on its pending list; the
// library's Reference Handler thread takes them from there. No collection runs beside Java code, so reading a referent
// needs no barrier.
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/heap.h"

JVM_EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
  JNI_ENTER(env);
  return jni_return(&scope, gc_take_pending_references());
}

JVM_EXPORT jboolean JVM_HasReferencePendingList(void) { return gc_has_pending_references(); }

JVM_EXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
  JNI_ENTER(env);
  heap_await_pending_references(t);
}

static GcRef *referent(const Slot *arguments) { return jdk_field_address(arguments[0].ref, JDK_REFERENCE_REFERENT); }

PURE_LEAF(get, ref, *referent(arguments))
PURE_LEAF(refers_to, i, *referent(arguments) == arguments[1].ref)

LEAF(clear) {
  gc_store(referent(arguments), GC_NULL);
  return true;
}

LEAVES(reference, RELEASES(17, 25), "java/lang/ref/Reference", {"refersTo0", NULL, refers_to}, {"clear0", NULL, clear});
LEAVES(native_get, SOME_UPDATES_OF(17, 25), "java/lang/ref/Reference", {"get0", NULL, get});
LEAVES(phantom, RELEASES(17, 25), "java/lang/ref/PhantomReference", {"refersTo0", NULL, refers_to});
LEAVES(phantom_clear, SOME_UPDATES_OF(17, 25), "java/lang/ref/PhantomReference", {"clear0", NULL, clear});
