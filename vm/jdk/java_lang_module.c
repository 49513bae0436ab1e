// The functions through which java.lang.Module tells the VM of modules, and of what they read and export. Its Java
// code has checked the arguments already. Names of packages come with dots.
#include "vm/jni/entry.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/throw.h"

JVM_EXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean open, jstring version, jstring location,
                                 jobjectArray packages) {
  JNI_ENTER(env);
  jni_leave_pending(
      module_define(t, jni_handle(module), open, jni_handle(version), jni_handle(location), jni_handle(packages)));
}

JVM_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module) {
  JNI_ENTER(env);
  module_set_boot_unnamed(jni_handle(module));
}

// Gives NULL for null.
static bool find_module(Thread *t, jobject object, Module **out) {
  *out = object ? module_of(t, jni_handle(object)) : NULL;
  return *out || !object || throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "The module has not been defined");
}

JVM_EXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to) {
  JNI_ENTER(env);
  Module *reader, *module;
  if (find_module(t, from, &reader) && find_module(t, to, &module))
    module_add_reads(reader, module);
}

// Returns NULL if it throws, or if the module exports everything anyway.
static Package *find_package(Thread *t, jobject from, jstring name) {
  Module *module;
  if (!find_module(t, from, &module) || !module || module->open)
    return NULL;
  AUTO_FREE char *text = text_replace(string_to_utf8(jni_ref(name)), '.', '/');
  Package *package = module_find_package(module->loader, symbol_of(text));
  if (package && package->module == module)
    return package;
  throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Package %s not found in from_module %s", text, module->name);
  return NULL;
}

JVM_EXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring name, jobject to) {
  JNI_ENTER(env);
  Package *package = find_package(t, from, name);
  Module *module;
  if (package && find_module(t, to, &module))
    module_add_exports(package, module);
}

JVM_EXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring name) {
  JVM_AddModuleExports(env, from, name, NULL);
}

JVM_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring name) {
  JNI_ENTER(env);
  Package *package = find_package(t, from, name);
  if (package)
    module_add_exports_to_unnamed(package);
}
