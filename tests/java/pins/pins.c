// The native methods of Pins.java.
#include <jni.h>
#include <stdint.h>

JNIEXPORT jlong Java_Pins_pin(JNIEnv *env, jclass class, jbyteArray array) {
  (void)class;
  return (intptr_t)(*env)->GetPrimitiveArrayCritical(env, array, NULL);
}

JNIEXPORT void Java_Pins_unpin(JNIEnv *env, jclass class, jbyteArray array) {
  (void)class;
  void *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}

JNIEXPORT jboolean Java_Pins_staysDuringCall(JNIEnv *env, jclass class, jbyteArray array) {
  jmethodID collect = (*env)->GetStaticMethodID(env, class, "collectBothWays", "()V");
  void *before = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  (*env)->CallStaticVoidMethod(env, class, collect);
  void *after = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  (*env)->ReleasePrimitiveArrayCritical(env, array, after, 0);
  (*env)->ReleasePrimitiveArrayCritical(env, array, before, 0);
  return before == after;
}
