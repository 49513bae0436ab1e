// The native method of NoNativeMemory.java.
#include <jni.h>
#include <sys/resource.h>

JNIEXPORT void Java_NoNativeMemory_copy(JNIEnv *env, jclass self, jint function, jstring text, jbyteArray bytes) {
  (void)self;
  struct rlimit usual;
  getrlimit(RLIMIT_AS, &usual);
  setrlimit(RLIMIT_AS, &(struct rlimit){0, usual.rlim_max});
  switch (function) {
  case 0: (*env)->GetStringUTFChars(env, text, NULL); break;
  case 1: (*env)->GetStringChars(env, text, NULL); break;
  case 2: (*env)->GetStringCritical(env, text, NULL); break;
  default: (*env)->GetByteArrayElements(env, bytes, NULL); break;
  }
  setrlimit(RLIMIT_AS, &usual);
}
