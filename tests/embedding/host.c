// A C program that creates the VM, calls Java, and ends the VM. It prints what it sees, for invocation_test.sh.
#include <jni.h>
#include <stdio.h>

int main(void) {
  JavaVMOption options[] = {{.optionString = "-Dgreeting=hello"}, {.optionString = "-Xunknown"}};
  JavaVMInitArgs arguments = {JNI_VERSION_10, 2, options, .ignoreUnrecognized = JNI_TRUE};
  JavaVM *vm, *found = NULL;
  JNIEnv *env;
  if (JNI_CreateJavaVM(&vm, (void **)&env, &arguments) != JNI_OK)
    return 1;
  jsize count;
  JNI_GetCreatedJavaVMs(&found, 1, &count);
  printf("%d created, %s\n", count, found == vm ? "this one" : "another");
  printf("a second: %d\n", JNI_CreateJavaVM(&found, (void **)&env, &arguments));

  jclass system = (*env)->FindClass(env, "java/lang/System");
  jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  jstring value = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, "greeting"));
  const char *text = (*env)->GetStringUTFChars(env, value, NULL);
  puts(text);
  (*env)->ReleaseStringUTFChars(env, value, text);

  printf("destroyed: %d\n", (*vm)->DestroyJavaVM(vm));
  JNI_GetCreatedJavaVMs(&found, 1, &count);
  printf("%d left\n", count);
  return 0;
}
