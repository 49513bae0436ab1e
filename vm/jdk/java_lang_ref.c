// The native methods of java.lang.ref. The collector clears references and puts them on its pending list; the
// library's Reference Handler thread takes them from there. No collection runs beside Java code, so reading a referent
// needs no barrier.
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/heap.h"
#include "vm/runtime/heap/object.h"

JVM_EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
  JNI_ENTER(env);
  return jni_return(&scope, gc_take_pending_references());
}

JVM_EXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env) {
  (void)env;
  return gc_has_pending_references();
}

JVM_EXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
  JNI_ENTER(env);
  heap_await_pending_references(t);
}

JVM_EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
  JNI_ENTER(env);
  return field_get_reference(jni_handle(reference), JDK_REFERENCE_REFERENT) == jni_ref(object);
}

JVM_EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
  return JVM_ReferenceRefersTo(env, reference, object);
}

JVM_EXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
  JNI_ENTER(env);
  field_set_reference(jni_handle(reference), JDK_REFERENCE_REFERENT, handle_null());
}

JVM_EXPORT jobject JVM_ReferenceGet(JNIEnv *env, jobject reference) {
  JNI_ENTER(env);
  return jni_return(&scope, field_get_reference(jni_handle(reference), JDK_REFERENCE_REFERENT));
}

LEAF(get) {
  result->ref = *(GcRef *)jdk_field_address(arguments[0].ref, JDK_REFERENCE_REFERENT);
  return true;
}

LEAVES(reference, SOME_UPDATES_OF(17, 25), "java/lang/ref/Reference", {"get0", NULL, get});

// Every ThreadLocal.get and ThreadLocal.remove comes here, so they are spared the trip through JNI.
PURE_LEAF(refers_to, i, *(GcRef *)jdk_field_address(arguments[0].ref, JDK_REFERENCE_REFERENT) == arguments[1].ref)

LEAF(clear) {
  gc_store(jdk_field_address(arguments[0].ref, JDK_REFERENCE_REFERENT), GC_NULL);
  return true;
}

LEAVES(referent, RELEASES(17, 25), "java/lang/ref/Reference", {"refersTo0", NULL, refers_to}, {"clear0", NULL, clear});
