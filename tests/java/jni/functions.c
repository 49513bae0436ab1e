// The native methods of JniFunctions.java.
#include <jni.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#define JNI_EXPANDED(function, ...) (*env)->function(env, ##__VA_ARGS__)
#define JNI(...) JNI_EXPANDED(__VA_ARGS__) // In two steps, so that calls can nest.
#define GROUP(name, ...) \
  JNIEXPORT void Java_JniFunctions_##name(JNIEnv *env, jclass self __attribute__((unused)), ##__VA_ARGS__)
#define EXPECT(condition) \
  do { \
    if (!(condition)) { \
      JNI(ExceptionDescribe); \
      JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), #condition); \
      return; \
    } \
  } while (0)

// Whether an exception of this class is pending, which it clears.
static bool threw(JNIEnv *env, const char *class_name) {
  jthrowable exception = JNI(ExceptionOccurred);
  JNI(ExceptionClear);
  return exception && JNI(IsInstanceOf, exception, JNI(FindClass, class_name));
}

static void collect(JNIEnv *env) {
  jclass system = JNI(FindClass, "java/lang/System");
  JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

GROUP(table) {
  void *const *entries = (void *const *)*env;
  for (size_t i = 4; i < sizeof **env / sizeof *entries; i++) // The first four are reserved.
    EXPECT(entries[i] != NULL);
  EXPECT(JNI(GetVersion) >= JNI_VERSION_10);
}

GROUP(classes, jbyteArray file, jobject loader) {
  jclass subject = JNI(FindClass, "JniFunctions$Subject"), base = JNI(GetSuperclass, subject);
  EXPECT(JNI(IsAssignableFrom, subject, base) && !JNI(IsAssignableFrom, base, subject));
  EXPECT(!JNI(GetSuperclass, JNI(FindClass, "java/lang/Runnable")));
  EXPECT(JNI(FindClass, "[[I") && JNI(GetModule, subject) && JNI(IsInstanceOf, NULL, subject));
  EXPECT(!JNI(FindClass, "no/Such") && threw(env, "java/lang/NoClassDefFoundError"));
  EXPECT(!JNI(AllocObject, JNI(FindClass, "java/lang/Number")) && threw(env, "java/lang/InstantiationException"));
  EXPECT(JNI(IsSameObject, JNI(GetObjectClass, JNI(AllocObject, subject)), subject));

  jbyte *bytes = JNI(GetByteArrayElements, file, NULL);
  jclass defined = JNI(DefineClass, NULL, loader, bytes, JNI(GetArrayLength, file));
  EXPECT(defined && !JNI(IsSameObject, defined, JNI(FindClass, "JniFunctions$Defined")));
  EXPECT(!JNI(DefineClass, NULL, loader, bytes, 20) && threw(env, "java/lang/ClassFormatError"));
  JNI(ReleaseByteArrayElements, file, bytes, JNI_ABORT);
}

#define EXPECT_FIELD_HOLDS(Type, name, descriptor, value) \
  JNI(Set##Type##Field, object, JNI(GetFieldID, subject, name, descriptor), value); \
  EXPECT(JNI(Get##Type##Field, object, JNI(GetFieldID, subject, name, descriptor)) == (value))

GROUP(members) {
  jclass subject = JNI(FindClass, "JniFunctions$Subject"), base = JNI(GetSuperclass, subject);
  jobject object = JNI(NewObject, subject, JNI(GetMethodID, subject, "<init>", "(I)V"), 42);
  jfieldID i = JNI(GetFieldID, subject, "i", "I"), o = JNI(GetFieldID, subject, "o", "Ljava/lang/Object;");
  EXPECT(JNI(GetIntField, object, i) == 42);
  EXPECT_FIELD_HOLDS(Boolean, "z", "Z", JNI_TRUE);
  EXPECT_FIELD_HOLDS(Byte, "b", "B", -2);
  EXPECT_FIELD_HOLDS(Char, "c", "C", 0xfffe);
  EXPECT_FIELD_HOLDS(Short, "s", "S", -300);
  EXPECT_FIELD_HOLDS(Long, "j", "J", -(1L << 50));
  EXPECT_FIELD_HOLDS(Float, "f", "F", 1.5F);
  EXPECT_FIELD_HOLDS(Double, "d", "D", -0.25);
  JNI(SetObjectField, object, o, object);
  collect(env);
  EXPECT(JNI(IsSameObject, JNI(GetObjectField, object, o), object));
  JNI(SetStaticLongField, subject, JNI(GetStaticFieldID, subject, "counter", "J"), 1L << 40);
  EXPECT(!JNI(GetFieldID, subject, "counter", "J") && threw(env, "java/lang/NoSuchFieldError"));

  jmethodID describe = JNI(GetMethodID, base, "describe", "()I");
  EXPECT(JNI(CallIntMethod, object, describe) == 2 && JNI(CallNonvirtualIntMethod, object, base, describe) == 1);
  jmethodID sum = JNI(GetStaticMethodID, subject, "sum", "(ZBCSIJFD)D");
  EXPECT(JNI(CallStaticDoubleMethod, subject, sum, JNI_TRUE, -2, 3, -4, 5, 6L, 0.5F, 0.25) == 9.75);
  jvalue arguments[] = {{.z = 1}, {.b = -2}, {.c = 3}, {.s = -4}, {.i = 5}, {.j = 6}, {.f = 0.5F}, {.d = 0.25}};
  EXPECT(JNI(CallStaticDoubleMethodA, subject, sum, arguments) == 9.75);
  EXPECT(!JNI(GetMethodID, subject, "<init>", "()V") && threw(env, "java/lang/NoSuchMethodError"));
  EXPECT(JNI(FromReflectedMethod, JNI(ToReflectedMethod, subject, sum, JNI_TRUE)) == sum);
  EXPECT(JNI(FromReflectedField, JNI(ToReflectedField, subject, i, JNI_FALSE)) == i);
}

GROUP(arrays) {
  jshortArray shorts = JNI(NewShortArray, 4);
  jshort read[2];
  JNI(SetShortArrayRegion, shorts, 1, 2, (jshort[]){-1, 2});
  jshort *copy = JNI(GetShortArrayElements, shorts, NULL);
  copy[2] = 3;
  JNI(ReleaseShortArrayElements, shorts, copy, JNI_COMMIT);
  copy[1] = 4;
  JNI(ReleaseShortArrayElements, shorts, copy, JNI_ABORT);
  JNI(GetShortArrayRegion, shorts, 1, 2, read);
  EXPECT(read[0] == -1 && read[1] == 3);
  JNI(GetShortArrayRegion, shorts, 3, 2, read);
  EXPECT(threw(env, "java/lang/ArrayIndexOutOfBoundsException"));
  EXPECT(!JNI(NewDoubleArray, -1) && threw(env, "java/lang/NegativeArraySizeException"));

  jboolean is_copy = JNI_TRUE;
  jshort *elements = JNI(GetPrimitiveArrayCritical, shorts, &is_copy);
  jshort third = elements[2];
  JNI(ReleasePrimitiveArrayCritical, shorts, elements, 0);
  EXPECT(!is_copy && third == 3);

  jstring word = JNI(NewStringUTF, "word");
  jobjectArray words = JNI(NewObjectArray, 2, JNI(GetObjectClass, word), word);
  EXPECT(JNI(IsSameObject, JNI(GetObjectArrayElement, words, 1), word));
  JNI(SetObjectArrayElement, words, 0, shorts);
  EXPECT(threw(env, "java/lang/ArrayStoreException"));
  EXPECT(!JNI(GetObjectArrayElement, words, 2) && threw(env, "java/lang/ArrayIndexOutOfBoundsException"));
}

GROUP(strings) {
  static const jchar CHARS[] = {'a', 0, 0xe9, 0x20ac, 0xd83d, 0xde00};
  static const char UTF8[] = "a\xc0\x80\xc3\xa9\xe2\x82\xac\xed\xa0\xbd\xed\xb8\x80";
  jstring wide = JNI(NewString, CHARS, 6);
  const char *utf8 = JNI(GetStringUTFChars, wide, NULL);
  EXPECT(strcmp(utf8, UTF8) == 0 && JNI(GetStringUTFLength, wide) == (jsize)strlen(UTF8));
  JNI(ReleaseStringUTFChars, wide, utf8);

  jstring both[] = {JNI(NewStringUTF, UTF8), JNI(NewString, CHARS, 3)}; // UTF-16 and Latin-1.
  for (int i = 0; i < 2; i++) {
    size_t size_bytes = (size_t)JNI(GetStringLength, both[i]) * sizeof(jchar);
    const jchar *chars = JNI(GetStringCritical, both[i], NULL);
    bool same = memcmp(chars, CHARS, size_bytes) == 0;
    JNI(ReleaseStringCritical, both[i], chars);
    chars = JNI(GetStringChars, both[i], NULL);
    EXPECT(same && memcmp(chars, CHARS, size_bytes) == 0);
    JNI(ReleaseStringChars, both[i], chars);
  }

  jstring unconstructed = JNI(AllocObject, JNI(GetObjectClass, wide));
  EXPECT(JNI(GetStringLength, unconstructed) == 0 && JNI(GetStringUTFLength, unconstructed) == 0);
  JNI(ReleaseStringCritical, unconstructed, JNI(GetStringCritical, unconstructed, NULL));

  char region[8];
  JNI(GetStringUTFRegion, wide, 2, 2, region);
  EXPECT(strcmp(region, "\xc3\xa9\xe2\x82\xac") == 0);
  JNI(GetStringRegion, wide, 5, 2, (jchar[2]){0});
  EXPECT(threw(env, "java/lang/StringIndexOutOfBoundsException"));
}

GROUP(references, jobject argument) {
  EXPECT(JNI(PushLocalFrame, 4) == JNI_OK);
  jstring kept = JNI(NewStringUTF, "kept");
  jweak strong = JNI(NewWeakGlobalRef, kept), popped = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "popped"));
  for (int i = 0; i < 1000; i++)
    JNI(NewLocalRef, argument);
  kept = JNI(PopLocalFrame, kept);
  jobject global = JNI(NewGlobalRef, kept), deleted = JNI(NewStringUTF, "deleted");
  jweak weak = JNI(NewWeakGlobalRef, deleted);
  EXPECT(JNI(GetObjectRefType, argument) == JNILocalRefType && JNI(GetObjectRefType, kept) == JNILocalRefType);
  EXPECT(JNI(GetObjectRefType, global) == JNIGlobalRefType && JNI(GetObjectRefType, weak) == JNIWeakGlobalRefType);
  JNI(DeleteLocalRef, kept);
  JNI(DeleteLocalRef, deleted);
  collect(env);
  EXPECT(JNI(IsSameObject, popped, NULL) && JNI(IsSameObject, weak, NULL) && !JNI(NewLocalRef, weak));
  EXPECT(JNI(GetStringLength, strong) == 4);
  JNI(DeleteGlobalRef, global);
  collect(env);
  EXPECT(JNI(IsSameObject, strong, NULL));
  JNI(DeleteWeakGlobalRef, strong);
}

GROUP(deletions) {
  // Each reference is deleted after the next is made, as when walking a list.
  jobject first = JNI(NewLocalRef, self), current = first;
  for (int i = 0; i < 1000; i++) {
    jobject next = JNI(NewLocalRef, current);
    JNI(DeleteLocalRef, current);
    current = next;
  }
  EXPECT(current == first && JNI(IsSameObject, current, self));

  // A reference of an outer frame stays deleted, whatever the inner one does next.
  jstring outer = JNI(NewStringUTF, "outer");
  JNI(PushLocalFrame, 1);
  JNI(DeleteLocalRef, outer);
  jweak inner = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "inner"));
  JNI(PopLocalFrame, NULL);
  JNI(PopLocalFrame, NULL); // It has no push, and must leave this call's own references alone.
  collect(env);
  EXPECT(JNI(IsSameObject, inner, NULL) && JNI(IsSameObject, current, self));
}

GROUP(exceptions) {
  jclass subject = JNI(FindClass, "JniFunctions$Subject");
  JNI(CallStaticVoidMethod, subject, JNI(GetStaticMethodID, subject, "fail", "()V"));
  jthrowable exception = JNI(ExceptionOccurred);
  EXPECT(JNI(ExceptionCheck) && threw(env, "java/lang/IllegalStateException") && !JNI(ExceptionCheck));
  EXPECT(JNI(Throw, exception) == JNI_OK && threw(env, "java/lang/IllegalStateException"));
  EXPECT(JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), NULL) == JNI_OK && threw(env, "java/io/IOException"));

  JNI(Throw, exception); // Left pending by mistake.
  jclass late = JNI(FindClass, "JniFunctions$Late");
  EXPECT(threw(env, "java/lang/IllegalStateException") && late);
}

GROUP(buffersAndMonitors) {
  static char memory[16];
  jobject buffer = JNI(NewDirectByteBuffer, memory, sizeof memory);
  EXPECT(JNI(GetDirectBufferAddress, buffer) == memory && JNI(GetDirectBufferCapacity, buffer) == sizeof memory);
  EXPECT(!JNI(GetDirectBufferAddress, self) && JNI(GetDirectBufferCapacity, self) == -1);

  // Left in the order of entering, which bytecode never does.
  EXPECT(JNI(MonitorEnter, buffer) == JNI_OK && JNI(MonitorEnter, self) == JNI_OK);
  EXPECT(JNI(MonitorExit, buffer) == JNI_OK && JNI(MonitorExit, self) == JNI_OK);
  EXPECT(JNI(MonitorExit, buffer) != JNI_OK && threw(env, "java/lang/IllegalMonitorStateException"));
}

// Returns `argument` if all went well.
static void *visit(void *argument) {
  JavaVM *vm = argument;
  JNIEnv *env;
  if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) != JNI_EDETACHED ||
      (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, &(JavaVMAttachArgs){JNI_VERSION_10, "from C", NULL}))
    return NULL;
  jclass class = JNI(FindClass, "JniFunctions");
  JNI(CallStaticVoidMethod, class, JNI(GetStaticMethodID, class, "noteThread", "()V"));
  JNI(MonitorEnter, class); // Detaching releases it.
  return (*vm)->DetachCurrentThread(vm) == JNI_OK ? argument : NULL;
}

GROUP(attachedThread) {
  JavaVM *vm;
  pthread_t thread;
  void *result;
  EXPECT(JNI(GetJavaVM, &vm) == JNI_OK && (*vm)->DetachCurrentThread(vm) == JNI_ERR);
  EXPECT(pthread_create(&thread, NULL, visit, vm) == 0 && pthread_join(thread, &result) == 0 && result == vm);
  EXPECT(JNI(MonitorEnter, self) == JNI_OK && JNI(MonitorExit, self) == JNI_OK);
}
