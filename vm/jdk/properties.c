// The properties are one list of `name=value`, in which a later one wins. The class library learns of the module
// options only through properties, which it removes once it has read them.
#include "vm/jdk/properties.h"

#include "gc/base/memory.h"
#include "vm/base/java_home.h"
#include "vm/base/options.h"
#include "vm/base/version.h"
#include "vm/jni/entry.h"
#include "vm/jni/libraries.h"

#include <sys/param.h>

#ifdef __aarch64__
#define MULTIARCH "aarch64-linux-gnu"
#else
#define MULTIARCH "x86_64-linux-gnu"
#endif

// Where Debian's JDK looks, and then where others do.
#define LIBRARY_PATH \
  "/usr/java/packages/lib:/usr/lib/" MULTIARCH "/jni:/lib/" MULTIARCH ":/usr/lib/" MULTIARCH \
  ":/usr/lib/jni:/lib:/usr/lib:/usr/lib64:/lib64"

static StringList properties;
static char *boot_class_path;

const char *properties_boot_class_path(void) { return boot_class_path; }

static void add(const char *name, const char *value) {
  if (value)
    string_list_add(&properties, memory_format("%s=%s", name, value));
}

static void add_numbered(const char *name, const StringList *values) {
  for (size_t i = 0; i < values->count; i++)
    string_list_add(&properties, memory_format("%s.%zu=%s", name, i, values->items[i]));
}

static void add_module_options(void) {
  add("jdk.module.path", options.module_path);
  add("jdk.module.upgrade.path", options.upgrade_module_path);
  add("jdk.module.limitmods", options.limit_modules);
  add_numbered("jdk.module.addmods", &options.add_modules);
  add_numbered("jdk.module.addreads", &options.add_reads);
  add_numbered("jdk.module.addexports", &options.add_exports);
  add_numbered("jdk.module.addopens", &options.add_opens);
  add_numbered("jdk.module.patch", &options.patch_modules);
  add_numbered("jdk.module.enable.native.access", &options.native_access);
  add("jdk.module.illegal.native.access", options.illegal_native_access);
  add("sun.misc.unsafe.memory.access", options.unsafe_memory_access);
}

void properties_prepare(const char *java_home) {
  add("java.vm.info", options.use_compiler ? "mixed mode" : "interpreted mode");
  add("sun.management.compiler", "Tenure");
  add("java.class.path", "");
  add("jfr.unsupported.vm", "true"); // Makes a program's own jdk.jfr events do nothing.
  add("java.home", java_home);
  string_list_add(&properties, memory_format("sun.boot.library.path=%s/lib", java_home));
  const char *user_path = getenv("LD_LIBRARY_PATH");
  string_list_add(&properties, memory_format("java.library.path=%s%s" LIBRARY_PATH, user_path ? user_path : "",
                                             user_path ? ":" : ""));
  for (size_t i = 0; i < options.properties.count; i++)
    string_list_add(&properties, options.properties.items[i]);
  // Options cannot change these.
  add("java.vm.name", TENURE_VM_NAME);
  add("java.vm.vendor", "The Tenure project");
  add("java.vm.version", TENURE_VERSION);
  add("jdk.debug", "release");
  add("java.vm.specification.name", "Java Virtual Machine Specification");
  add("java.vm.specification.vendor", "Oracle Corporation");
  string_list_add(&properties, memory_format("java.vm.specification.version=%u", jdk_release.number));

  for (size_t i = 0; i < options.boot_class_path.count; i++) {
    AUTO_FREE char *before = boot_class_path;
    boot_class_path =
        memory_format("%s%s%s", before ? before : "", before ? ":" : "", options.boot_class_path.items[i]);
  }
  add("jdk.boot.class.path.append", boot_class_path);
  if (options.max_direct_bytes)
    string_list_add(&properties, memory_format("sun.nio.MaxDirectMemorySize=%zu", (size_t)options.max_direct_bytes));
  if (options.box_cache_max)
    string_list_add(&properties, memory_format("java.lang.Integer.IntegerCache.high=%d",
                                               (int)MIN(options.box_cache_max, INT32_MAX)));
  add_module_options();
}

// Command lines are in the locale's encoding, which libjava knows how to decode.
static bool store_platform_string(JNIEnv *env, jobjectArray array, size_t index, const char *text) {
  static jstring (*_Atomic found)(JNIEnv *, const char *);
  jstring (*decode)(JNIEnv *, const char *) = found;
  if (!decode)
    found = decode = libjava_function("JNU_NewStringPlatform");
  jstring string = decode(env, text);
  TRY(string);
  (*env)->SetObjectArrayElement(env, array, (jsize)index, string);
  return true;
}

static jobjectArray string_array_new(JNIEnv *env, size_t length) {
  jclass string = (*env)->FindClass(env, "java/lang/String");
  return string ? (*env)->NewObjectArray(env, (jsize)length, string, NULL) : NULL;
}

// Names and values in turn.
JVM_EXPORT jobjectArray JVM_GetProperties(JNIEnv *env) {
  jobjectArray array = string_array_new(env, 2 * properties.count);
  for (size_t i = 0; array && i < properties.count; i++) {
    AUTO_FREE char *copy = memory_format("%s", properties.items[i]);
    char *value = copy, *name = strsep(&value, "=");
    if (!store_platform_string(env, array, 2 * i, name) ||
        !store_platform_string(env, array, 2 * i + 1, value ? value : ""))
      return NULL;
  }
  return array;
}

JVM_EXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) {
  jobjectArray array = string_array_new(env, options.arguments.count);
  for (size_t i = 0; array && i < options.arguments.count; i++)
    if (!store_platform_string(env, array, i, options.arguments.items[i]))
      return NULL;
  return array;
}

// Tenure publishes no properties for agents.
JVM_EXPORT jobject JVM_InitAgentProperties(JNIEnv *, jobject agent_properties) { return agent_properties; }

// Where tools look for a VM's files, whatever java.io.tmpdir says.
JVM_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) { return (*env)->NewStringUTF(env, "/tmp"); }
