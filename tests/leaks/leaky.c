// The native half of Codec.java, for the programs that leak through a JNI library.
#include <jni.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

JNIEXPORT jlong JNICALL Java_Codec_open(JNIEnv *env, jclass class, jint size_bytes) {
  (void)env, (void)class;
  char *block = malloc(size_bytes);
  return (intptr_t)(block ? memset(block, 1, size_bytes) : NULL);
}

JNIEXPORT void JNICALL Java_Codec_close(JNIEnv *env, jclass class, jlong block) {
  (void)env, (void)class;
  free((char *)(intptr_t)block);
}

JNIEXPORT void JNICALL Java_Codec_callBack(JNIEnv *env, jclass class, jobject listener, jboolean forget) {
  (void)class;
  jobject kept = (*env)->NewGlobalRef(env, listener);
  if (forget)
    (*env)->DeleteGlobalRef(env, kept);
}

JNIEXPORT void JNICALL Java_Codec_signal(JNIEnv *env, jclass class, jboolean closes) {
  (void)env, (void)class;
  int event = eventfd(0, 0);
  if (closes)
    close(event);
}
