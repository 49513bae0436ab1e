// The functions through which ClassLoader, Class.forName and BootLoader define and find classes. libjava has already
// turned dots into slashes in the names that come as C strings.
#include "vm/base/options.h"
#include "vm/classfile/descriptor.h"
#include "vm/jdk/head_start.h"
#include "vm/jdk/linked_image.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/access.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/loading/define.h"
#include "vm/runtime/loading/jimage.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/throw.h"

// The flags of MethodHandleNatives.Constants.
enum { NESTMATE_CLASS = 1, HIDDEN_CLASS = 2, STRONG_LOADER_LINK = 4, ACCESS_VM_ANNOTATIONS = 8 };

static jclass return_class(HandleScope *scope, const Class *class) {
  return class ? jni_return(scope, class_mirror(class)) : NULL;
}

static bool is_too_long(const char *name) { return strlen(name) > UINT16_MAX; }

static bool begin_definition(Thread *t, Definition *d, const char *name, const jbyte *bytes, jsize length) {
  d->name = name ? symbol_of(name) : (Symbol){0};
  d->file = (Bytes){(const uint8_t *)bytes, length};
  d->trusted = d->loader == &boot_loader;
  d->yields = options.parallel_define && d->loader->parallel_capable;
  return !name || !is_too_long(name) ||
         throw_new(t, JDK_NO_CLASS_DEF_FOUND_ERROR, "Class name exceeds maximum length of %d: %s", UINT16_MAX, name);
}

// A built-in loader that has read one of the JDK's classes from the image gets the VM's own copy of it, which is
// trusted.
static void prefer_image(Definition *d) {
  if (!d->loader->permanent || !d->name.bytes || !d->source || strncmp(d->source, "jrt:/", 5) != 0)
    return;
  const Module *module = module_package_for(d->loader, d->name)->module;
  if (!module->location || strcmp(module->location, d->source) != 0 || !linked_image_is_of_jdk(module))
    return;
  Bytes file = jimage_read_class(module->name, d->name, &boot_loader.arena);
  if (file.start && file.length == d->file.length) {
    d->file = file;
    d->source = module->location;
    d->file_stays = d->trusted = true;
  }
}

JVM_EXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                            jsize length, jobject protection_domain, const char *source) {
  JNI_ENTER(env);
  head_start_end();
  Definition d = {
      .loader = loader_of(t, jni_handle(loader)), .source = source, .protection_domain = jni_handle(protection_domain)};
  if (!begin_definition(t, &d, name, bytes, length))
    return NULL;
  prefer_image(&d);
  Class *class;
  return define_class(t, &d, &class) ? return_class(&scope, class) : NULL;
}

JVM_EXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes, jsize length,
                                        jobject protection_domain, jboolean initialize, int flags, jobject class_data) {
  JNI_ENTER(env);
  Class *host = jni_class(lookup), *class;
  Definition d = {
      .loader = host->loader,
      .source = flags & NESTMATE_CLASS ? host->binary_name : "__JVM_LookupDefineClass__",
      .privileged = flags & ACCESS_VM_ANNOTATIONS,
      .hidden = flags & HIDDEN_CLASS,
      .unloads_alone = (flags & (HIDDEN_CLASS | STRONG_LOADER_LINK)) == HIDDEN_CLASS,
      .protection_domain = jni_handle(protection_domain),
      .class_data = jni_handle(class_data),
  };
  if (!begin_definition(t, &d, name, bytes, length) ||
      (flags & NESTMATE_CLASS && !access_nest_host(t, host, &d.nest_host)) || !define_class(t, &d, &class))
    return NULL;
  Handle mirror = handle_of(&scope, class_mirror(class));
  return jni_result(&scope, initialize ? class_initialize(t, class) : class_link(t, class), mirror);
}

JVM_EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name) {
  JNI_ENTER(env);
  Class *class;
  return name && !is_too_long(name) && loader_try_load(t, &boot_loader, symbol_of(name), &class)
             ? return_class(&scope, class)
             : NULL;
}

JVM_EXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject loader, jclass) {
  JNI_ENTER(env);
  Class *class = NULL;
  if (!is_too_long(name) && !loader_try_load(t, loader_of(t, jni_handle(loader)), symbol_of(name), &class))
    return NULL;
  if (!class)
    throw_new(t, JDK_CLASS_NOT_FOUND_EXCEPTION, "%s", name);
  return class && (!initialize || class_initialize(t, class)) ? return_class(&scope, class) : NULL;
}

JVM_EXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject loader, jstring name) {
  JNI_ENTER(env);
  if (!name)
    return NULL;
  AUTO_FREE char *internal_name = text_replace(string_to_utf8(jni_ref(name)), '.', '/');
  return return_class(&scope, loader_find_loaded(loader_of(t, jni_handle(loader)), symbol_of(internal_name)));
}

JVM_EXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name) {
  JNI_ENTER(env);
  for (int type = TYPE_BOOLEAN; type <= TYPE_VOID; type++)
    if (strcmp(type_keyword(type), name) == 0)
      return return_class(&scope, class_of_primitive(type));
  return NULL;
}

// Where the boot loader found the classes of a package, or NULL if it has none.
static const char *boot_package_source(const Package *package) {
  if (package && package->has_classes && package->module->location)
    return package->module->location;
  for (const Class *class = loader_first_class(); class && package; class = class->next)
    if (class->package == package && class->source && !class->hidden)
      return class->source;
  return NULL;
}

JVM_EXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name) {
  JNI_ENTER(env);
  AUTO_FREE char *text = string_to_utf8(jni_ref(name));
  const char *source = boot_package_source(module_find_package(&boot_loader, symbol_of(text)));
  return JNI_MAKE(source && string_new(t, source, out));
}

// Returns the names of those with classes, for the caller to free.
static Symbol *list_boot_packages(uint32_t *count) {
  REGISTRY_LOCKED;
  Symbol *names = memory_allocate(boot_loader.packages.table.count, sizeof *names);
  SYMBOL_MAP_FOR_EACH(entry, &boot_loader.packages) {
    const Package *package = entry->value;
    if (package->has_classes && package->name.length > 0)
      names[(*count)++] = package->name;
  }
  return names;
}

JVM_EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env) {
  JNI_ENTER(env);
  uint32_t count = 0;
  AUTO_FREE Symbol *names = list_boot_packages(&count);
  return JNI_MAKE(array_of_symbols(t, names, count, out));
}
