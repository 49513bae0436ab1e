// The C side of CriticalCalls.java and NewerJni.java.
#include <errno.h>
#include <jni.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

JNIEXPORT void fill_when_told(int32_t *numbers, _Atomic int32_t *step) {
  for (*step = 1; *step != 2;)
    sched_yield();
  numbers[0] = 7;
  numbers[1] = 8;
  errno = ERANGE;
}

#ifdef JNI_VERSION_24
JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
  (void)vm, (void)reserved;
  return JNI_VERSION_24;
}

JNIEXPORT jint Java_NewerJni_version(JNIEnv *env) { return (*env)->GetVersion(env); }

JNIEXPORT jboolean Java_NewerJni_isVirtual(JNIEnv *env, jclass class, jobject thread) {
  (void)class;
  return (*env)->IsVirtualThread(env, thread);
}

JNIEXPORT jlong Java_NewerJni_utfLength(JNIEnv *env, jclass class, jstring text) {
  (void)class;
  return (*env)->GetStringUTFLengthAsLong(env, text);
}
#endif
