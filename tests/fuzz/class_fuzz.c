// Takes each input as a class file: defines it in a new loader of a running VM, links it, reads its attributes, and
// translates every method, quickly and then with the optimiser. None of its code runs. The loaders unload as it goes.
#include "vm/code/code.h"
#include "vm/jni/entry.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

static JNIEnv *env;
static jclass loader_class;
static jmethodID loader_constructor;

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter): libFuzzer's signature.
  (void)argc, (void)argv;
  JavaVM *vm;
  JavaVMOption heap = {.optionString = "-Xmx64m"};
  JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = 1, .options = &heap};
  CHECK(JNI_CreateJavaVM(&vm, (void **)&env, &arguments) == JNI_OK, "the VM does not start");
  loader_class = (*env)->FindClass(env, "java/security/SecureClassLoader");
  loader_constructor = (*env)->GetMethodID(env, loader_class, "<init>", "(Ljava/lang/ClassLoader;)V");
  return 0;
}

static void exercise(Method *method) {
  method_line_number(method, method->bytecode_length / 2);
  method_local_name(method, 0, 0);
  free(method_to_text(method));
  for (uint32_t generation = 0; generation <= GENERATION_OPTIMIZED && method->bytecode; generation++)
    free(translate(method, generation));
}

static void try_class(jobject loader, Bytes file) {
  JNI_ENTER(env);
  Class *class;
  if (loader_define(t, loader_of(t, jni_handle(loader)), (Symbol){0}, file, &class) && class_link(t, class)) {
    class_file_source(class->file);
    for (uint32_t i = 0; i < class->method_count; i++)
      exercise(&class->methods[i]);
  } else {
    CHECK(exception_is(t, JDK_LINKAGE_ERROR) || exception_is(t, JDK_SECURITY_EXCEPTION),
          "refused with the wrong error");
    exception_clear(t);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  jobject loader = (*env)->NewObject(env, loader_class, loader_constructor, NULL);
  CHECK(loader, "no room for a loader: the earlier ones have not unloaded");
  try_class(loader, (Bytes){data, size_bytes});
  (*env)->DeleteLocalRef(env, loader);
  return 0;
}
