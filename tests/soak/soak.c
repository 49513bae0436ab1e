// The native method of Soak.java.
#include <jni.h>
#include <unistd.h>

// Fills the array slowly, so that collections come and go while it is pinned.
JNIEXPORT void JNICALL Java_Soak_fillPinned(JNIEnv *env, jclass class, jintArray array, jint value) {
  (void)class;
  jsize length = (*env)->GetArrayLength(env, array);
  jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  for (jsize i = 0; i < length; i++) {
    if (i == length / 2)
      usleep(500);
    elements[i] = value;
  }
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}
