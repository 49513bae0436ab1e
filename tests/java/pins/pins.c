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
