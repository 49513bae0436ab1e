// The native methods of NativeCalls.java.
#include <jni.h>
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

JNIEXPORT jstring Java_NativeCalls_mix(JNIEnv *env, jclass class, jboolean z, jbyte b, jchar c, jshort s, jint i,
                                       jlong j, jfloat f, jdouble d, jobject o) {
  char text[128];
  snprintf(text, sizeof text, "%d %d %d %d %d %ld %.2f %.2f %s", z, b, c, s, i, j, f, d, o ? "object" : "null");
  return (*env)->NewStringUTF(env, text);
}

JNIEXPORT jlong Java_NativeCalls_sumOfSix(JNIEnv *env, jclass class, jint a, jlong b, jbyte c, jshort d, jchar e,
                                          jint f) {
  return a + b + c + d + e + f;
}

JNIEXPORT jlong Java_NativeCalls_sumOfTen(JNIEnv *env, jclass class, jint a, jint b, jint c, jint d, jint e, jint f,
                                          jint g, jint h, jint i, jlong j) {
  return a + b + c + d + e + f + g + h + i + j;
}

JNIEXPORT jdouble Java_NativeCalls_weigh(JNIEnv *env, jclass class, jfloat a, jint b, jdouble c, jlong d, jfloat e,
                                         jint f, jdouble g, jint h, jint i, jint j) {
  return a * 1e9 + b * 1e8 + c * 1e7 + (double)d * 1e6 + e * 1e5 + f * 1e4 + g * 1e3 + h * 100 + i * 10 + j;
}

JNIEXPORT jboolean Java_NativeCalls_trueAsTwo(JNIEnv *env, jclass class) { return 2; }
JNIEXPORT jbyte Java_NativeCalls_lowByte(JNIEnv *env, jclass class, jint value) { return (jbyte)value; }
JNIEXPORT jchar Java_NativeCalls_lowChar(JNIEnv *env, jclass class, jint value) { return (jchar)value; }
JNIEXPORT jfloat Java_NativeCalls_half(JNIEnv *env, jclass class, jfloat value) { return value / 2; }
JNIEXPORT jint Java_NativeCalls_under_1score_000e9(JNIEnv *env, jclass class) { return 7; }
JNIEXPORT jint Java_NativeCalls_00024Inner_nested(JNIEnv *env, jclass class) { return 8; }
JNIEXPORT jobject Java_NativeCalls_self(JNIEnv *env, jobject self) { return self; }

JNIEXPORT jint Java_NativeCalls_overloaded___3I(JNIEnv *env, jclass class, jintArray values) {
  return (*env)->GetArrayLength(env, values);
}

JNIEXPORT jint Java_NativeCalls_overloaded__Ljava_lang_String_2(JNIEnv *env, jclass class, jstring text) {
  return (*env)->GetStringLength(env, text);
}

JNIEXPORT jboolean Java_NativeCalls_holdsOwnLock(JNIEnv *env, jobject self) {
  jclass thread = (*env)->FindClass(env, "java/lang/Thread");
  jmethodID holds_lock = (*env)->GetStaticMethodID(env, thread, "holdsLock", "(Ljava/lang/Object;)Z");
  return (*env)->CallStaticBooleanMethod(env, thread, holds_lock, self);
}

JNIEXPORT void Java_NativeCalls_recurse(JNIEnv *env, jclass class) {
  (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "recurse", "()V"));
}

static jint nine(JNIEnv *env, jclass class) { return 9; }

JNIEXPORT void Java_NativeCalls_register(JNIEnv *env, jclass class, jboolean on) {
  (*env)->RegisterNatives(env, class, NULL, 0);
  if (on)
    (*env)->RegisterNatives(env, class, &(JNINativeMethod){"registered", "()I", nine}, 1);
  else
    (*env)->UnregisterNatives(env, class);
}

// NOLINTEND(misc-unused-parameters)
