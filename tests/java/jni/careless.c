// The native methods of Careless.java. All but the last five have a planted mistake.
#include <jni.h>
#include <pthread.h>
#include <stdlib.h>

#define NATIVE(Type, name, ...) \
  JNIEXPORT Type Java_Careless_##name(JNIEnv *env __attribute__((unused)), \
                                      jclass self __attribute__((unused)) __VA_OPT__(, ) __VA_ARGS__)
#define JNI(name, ...) (*env)->name(env __VA_OPT__(, ) __VA_ARGS__)

static jobject kept;
static const char *kept_chars;
static jint *pinned;
static JavaVM *vm;

static jmethodID find_join(JNIEnv *env, jclass class) {
  return JNI(GetStaticMethodID, class, "join", "(JLjava/lang/Object;DLjava/lang/Object;)Ljava/lang/String;");
}

NATIVE(void, usePinAfterRelease, jintArray array) {
  jint *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
  JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
  elements[0] = 1;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loading, void *reserved __attribute__((unused))) {
  JNIEnv *env;
  (*loading)->GetEnv(loading, (void **)&env, JNI_VERSION_1_8);
  if (getenv("CARELESS_LOAD"))
    Java_Careless_usePinAfterRelease(env, NULL, JNI(NewIntArray, 1));
  return JNI_VERSION_1_8;
}

NATIVE(jint, readElementsAfterRelease, jintArray array) {
  jint *elements = JNI(GetIntArrayElements, array, NULL);
  JNI(ReleaseIntArrayElements, array, elements, JNI_ABORT);
  return elements[9];
}

NATIVE(void, keepChars, jstring string) {
  kept_chars = JNI(GetStringUTFChars, string, NULL);
  JNI(ReleaseStringUTFChars, string, kept_chars);
}

NATIVE(jint, useKeptChars) { return kept_chars[0]; }

NATIVE(void, writePastPin, jbyteArray array, jint beyond) {
  jsize length = JNI(GetArrayLength, array);
  jbyte *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
  elements[length + beyond] = 0;
  JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}

NATIVE(void, writePastKept, jbyteArray array) {
  JNI(GetByteArrayElements, array, NULL)[JNI(GetArrayLength, array)] = 0;
}

NATIVE(void, writeBeforePin, jbyteArray array) {
  jbyte *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
  elements[-1] = 0;
  JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}

NATIVE(void, releaseTwice, jintArray array) {
  jint *elements = JNI(GetIntArrayElements, array, NULL);
  JNI(ReleaseIntArrayElements, array, elements, 0);
  JNI(ReleaseIntArrayElements, array, elements, 0);
}

NATIVE(void, releaseAnother, jintArray array, jintArray other, jint way) {
  jint *elements = JNI(GetIntArrayElements, array, NULL), own[10];
  if (way == 0)
    JNI(ReleaseIntArrayElements, other, elements, 0);
  if (way == 1)
    JNI(ReleaseIntArrayElements, array, own, 0);
  elements = JNI(GetPrimitiveArrayCritical, array, NULL);
  if (way == 2)
    JNI(ReleaseIntArrayElements, array, elements, 0);
  JNI(ReleasePrimitiveArrayCritical, array, NULL, 0);
}

NATIVE(void, keepClass) { kept = JNI(FindClass, "java/lang/String"); }

NATIVE(void, useKeptClass) {
  JNI(FindClass, "java/lang/Object"); // Unchecked, this has the same slot.
  JNI(GetMethodID, kept, "toString", "()Ljava/lang/String;");
}

NATIVE(void, keepArgument, jobject argument) { kept = argument; }
NATIVE(jobject, returnKeptArgument, jobject another __attribute__((unused))) { return kept; }

NATIVE(void, passDeleted) {
  jstring string = JNI(NewStringUTF, "deleted");
  JNI(DeleteLocalRef, string);
  JNI(CallStaticObjectMethod, self, find_join(env, self), (jlong)1, self, 0.5, string);
}

NATIVE(void, usePopped) {
  JNI(PushLocalFrame, 1);
  jintArray array = JNI(NewIntArray, 1);
  JNI(PopLocalFrame, NULL);
  JNI(GetArrayLength, array);
}

NATIVE(void, useDeletedGlobal, jobject object) {
  jobject global = JNI(NewGlobalRef, object);
  JNI(DeleteGlobalRef, global);
  JNI(GetObjectClass, global);
}

NATIVE(void, deleteWeakTwice, jobject object) {
  jweak weak = JNI(NewWeakGlobalRef, object);
  JNI(DeleteWeakGlobalRef, weak);
  JNI(DeleteWeakGlobalRef, weak);
}

NATIVE(void, deleteLocalAsGlobal, jobject object) { JNI(DeleteGlobalRef, object); }

// `borrowed` is the JNIEnv to use, or NULL for the thread's own.
static void *use_kept(void *borrowed) {
  JNIEnv *env = borrowed;
  if (!env)
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
  JNI(GetObjectClass, kept);
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

static void use_in_another_thread(JNIEnv *env, jobject object, JNIEnv *lent) {
  pthread_t thread;
  kept = object;
  JNI(GetJavaVM, &vm);
  pthread_create(&thread, NULL, use_kept, lent);
  pthread_join(thread, NULL);
}

NATIVE(void, shareLocal, jobject object) { use_in_another_thread(env, object, NULL); }
NATIVE(void, shareEnvironment) { use_in_another_thread(env, JNI(NewGlobalRef, self), env); }

NATIVE(void, ignoreException) {
  JNI(FindClass, "no/such/Class");
  JNI(NewStringUTF, "regardless");
  JNI(ExceptionClear);
}

NATIVE(void, useMissingClass) {
  jclass missing = JNI(FindClass, "Missing");
  JNI(GetMethodID, missing, "run", "()V");
}

NATIVE(void, callInCriticalRegion, jintArray array) {
  jint *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
  JNI(NewIntArray, 1);
  JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}

NATIVE(jstring, careful, jintArray array, jintArray same, jstring string) {
  jint *first = JNI(GetPrimitiveArrayCritical, array, NULL), *second = JNI(GetPrimitiveArrayCritical, same, NULL);
  first[0] = 10;
  second[1] = second[0] + 1;
  JNI(ReleasePrimitiveArrayCritical, same, second, 0);
  JNI(ReleasePrimitiveArrayCritical, array, first, JNI_ABORT);

  jint *elements = JNI(GetIntArrayElements, array, NULL);
  elements[2] = 12;
  JNI(ReleaseIntArrayElements, array, elements, JNI_COMMIT);
  elements[2] = 13;
  JNI(FindClass, "no/such/Class");
  JNI(ReleaseIntArrayElements, array, elements, JNI_ABORT);
  JNI(ExceptionClear);

  for (int i = 0; i < 2; i++)
    JNI(DeleteWeakGlobalRef, JNI(NewWeakGlobalRef, string));

  JNI(PushLocalFrame, 2);
  const char *chars = JNI(GetStringUTFChars, string, NULL);
  jstring copy = JNI(NewStringUTF, chars);
  JNI(ReleaseStringUTFChars, string, chars);
  return JNI(PopLocalFrame, JNI(CallStaticObjectMethod, self, find_join(env, self), (jlong)7, copy, 0.5, NULL));
}

NATIVE(void, borrowMany, jstring string) {
  static const char *chars[5000]; // More than are watched, and the last is NULL.
  for (int i = 0; i < 4999; i++)
    chars[i] = JNI(GetStringUTFChars, string, NULL);
  for (int i = 0; i < 5000; i++)
    JNI(ReleaseStringUTFChars, string, chars[i]);
}

NATIVE(void, pin, jintArray array) { pinned = JNI(GetPrimitiveArrayCritical, array, NULL); }
NATIVE(jint, addToPinned, jint amount) { return pinned[0] += amount; }
NATIVE(void, unpin, jintArray array) { JNI(ReleasePrimitiveArrayCritical, array, pinned, 0); }
