// Tells LibraryUnloading when it is unloaded.
#include <jni.h>

static jclass test;

static JNIEnv *env_of(JavaVM *vm) {
  JNIEnv *env;
  (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
  return env;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  (void)reserved;
  JNIEnv *env = env_of(vm);
  test = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "LibraryUnloading"));
  return JNI_VERSION_10;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
  (void)reserved;
  JNIEnv *env = env_of(vm);
  (*env)->CallStaticVoidMethod(env, test, (*env)->GetStaticMethodID(env, test, "unloaded", "()V"));
}
