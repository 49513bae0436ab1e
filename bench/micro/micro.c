// The native methods of Micro.java.
#include <jni.h>

JNIEXPORT jint JNICALL Java_Micro_add(JNIEnv *env, jclass class, jint a, jint b) {
  (void)env;
  (void)class;
  return (jint)((unsigned)a + (unsigned)b);
}

JNIEXPORT jint JNICALL Java_Micro_firstCritical(JNIEnv *env, jclass class, jintArray array) {
  (void)class;
  jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  jint first = elements[0];
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
  return first;
}
