// The class library decides what modules there are and tells the VM, which keeps just enough to check access. A
// package belongs to a loader, and is in a named module only if that module listed it before it had any class. Until
// java.base is defined, all of the boot loader's packages are taken to be its.
#include "vm/runtime/loading/module.h"

#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/throw.h"

static Module *java_base;

static Module *new_module(Loader *loader) {
  Module *module = ARENA_NEW(&loader->arena, Module, 1);
  module->loader = loader;
  module->next = loader->modules;
  return loader->modules = module;
}

void module_start_loader(Loader *loader) {
  loader->unnamed_module = new_module(loader);
  loader->unnamed_module->open = true;
  if (loader == &boot_loader) {
    java_base = new_module(loader);
    java_base->name = "java.base";
  }
}

bool module_system_started(void) { return java_base->object != NULL; }

GcRef module_object(const Module *module) {
  if (module->name || module->loader == &boot_loader)
    return module->object ? *module->object : GC_NULL;
  return *(GcRef *)jdk_field_address(loader_object(module->loader), JDK_CLASS_LOADER_UNNAMED_MODULE);
}

Module *module_of(Thread *t, Handle object) {
  if (field_get_reference(object, JDK_MODULE_NAME) != GC_NULL)
    return *(Module **)jdk_field_address(handle_get(object), JDK_MODULE_METADATA);
  HANDLE_SCOPE(scope, t);
  return loader_of(t, handle_of(&scope, field_get_reference(object, JDK_MODULE_LOADER)))->unnamed_module;
}

// ---- Packages

static Package *new_package(Module *module, Symbol name) {
  Package *package = arena_allocate(&module->loader->arena, sizeof *package + name.length + 1);
  package->name = (Symbol){memcpy(package + 1, name.bytes, name.length), name.length};
  package->module = module;
  symbol_map_put(&module->loader->packages, package->name, package);
  return package;
}

Symbol module_package_name(Symbol class_name) {
  const char *slash = memrchr(class_name.bytes, '/', class_name.length);
  return symbol_slice(class_name, 0, slash ? slash - class_name.bytes : 0);
}

Package *module_find_package(Loader *loader, Symbol name) {
  REGISTRY_LOCKED;
  return symbol_map_get(&loader->packages, name);
}

Package *module_package_for(Loader *loader, Symbol class_name) {
  Symbol name = module_package_name(class_name);
  REGISTRY_LOCKED;
  Package *package = symbol_map_get(&loader->packages, name);
  bool in_java_base = loader == &boot_loader && !module_system_started();
  return package ? package : new_package(in_java_base ? java_base : loader->unnamed_module, name);
}

// ---- Readability and exports

static bool set_contains(const ModuleSet *set, const Module *module) {
  for (uint32_t i = 0; i < set->count; i++)
    if (set->items[i] == module)
      return true;
  return false;
}

static void set_add(ModuleSet *set, Module *module) {
  if (set_contains(set, module))
    return;
  LIST_ADD(set, module);
  module->in_a_set = true;
}

bool module_reads(const Module *reader, const Module *module) {
  if (!reader->name || module == java_base)
    return true;
  REGISTRY_LOCKED;
  return (!module->name && reader->reads_all_unnamed) || set_contains(&reader->reads, module);
}

bool module_exports(const Package *package, const Module *to) {
  REGISTRY_LOCKED;
  return package->module->open || package->exported_to_all || (package->exported_to_unnamed && !to->name) ||
         set_contains(&package->exported_to, to);
}

void module_add_reads(Module *reader, Module *module) {
  REGISTRY_LOCKED;
  if (!module)
    reader->reads_all_unnamed = true;
  else if (reader->name && module != java_base)
    set_add(&reader->reads, module);
}

void module_add_exports(Package *package, Module *to) {
  REGISTRY_LOCKED;
  if (to)
    set_add(&package->exported_to, to);
  else
    package->exported_to_all = true;
}

void module_add_exports_to_unnamed(Package *package) {
  REGISTRY_LOCKED;
  package->exported_to_unnamed = true;
}

// ---- Definition

// Takes back the packages of a module whose definition fails half way.
static void release_packages(const Module *module) {
  SYMBOL_MAP_FOR_EACH(entry, &module->loader->packages) {
    Package *package = entry->value;
    if (package->module == module)
      package->module = module->loader->unnamed_module;
  }
}

// Returns what is wrong, for the caller to free, or NULL.
static char *claim_package(Module *module, Symbol name, JdkClass *exception) {
  Loader *loader = module->loader;
  if (!loader->is_platform && loader != &boot_loader &&
      (symbol_is(name, "java") || symbol_starts_with(name, "java/"))) {
    AUTO_FREE char *dotted = symbol_to_dotted(name);
    *exception = JDK_ILLEGAL_ARGUMENT_EXCEPTION;
    return memory_format("Class loader (instance of): %s tried to define prohibited package name: %s",
                         class_of(loader_object(loader))->binary_name, dotted);
  }
  Package *package = symbol_map_get(&loader->packages, name);
  if (!package)
    package = new_package(module, name);
  else if (!package->module->name && !package->has_classes)
    package->module = module;
  if (package->module == module)
    return NULL;
  const char *other = package->module->name;
  return memory_format("Package %.*s for module %s is already in %s%s%s defined to the class loader", SYMBOL_ARGS(name),
                       module->name, other ? "another module, " : "the unnamed module", other ? other : "",
                       other ? "," : "");
}

// The same.
static char *add_module(const Module *wanted, Handle object, Handle packages, JdkClass *exception) {
  REGISTRY_LOCKED;
  Loader *loader = wanted->loader;
  const char *name = string_copy_to_arena(&loader->arena, field_get_reference(object, JDK_MODULE_NAME));
  Module *module = loader->modules;
  while (module && !(module->name && strcmp(module->name, name) == 0))
    module = module->next;
  if (module && module->object)
    return memory_format("Module %s is already defined", name);
  if (!module) {
    module = new_module(loader);
    module->name = name;
  }
  for (int32_t i = 0; !handle_is_null(packages) && i < gc_array_length(handle_get(packages)); i++) {
    AUTO_FREE char *package_name = text_replace(string_to_utf8(array_get_reference(packages, i)), '.', '/');
    char *fault = claim_package(module, symbol_of(package_name), exception);
    if (fault) {
      release_packages(module);
      return fault;
    }
  }
  module->open = wanted->open;
  module->version = wanted->version;
  module->location = wanted->location;
  module->object = global_handle_new(loader->permanent ? GLOBAL_VM : GLOBAL_WEAK, handle_get(object)).slot;
  *(Module **)jdk_field_address(handle_get(object), JDK_MODULE_METADATA) = module;
  if (!loader->permanent) { // The loader keeps its modules alive, for the classes that it has yet to define.
    GcRef *newest = jdk_field_address(loader_object(loader), JDK_CLASS_LOADER_MODULES);
    gc_store(jdk_field_address(handle_get(object), JDK_MODULE_NEXT), *newest);
    gc_store(newest, handle_get(object));
  }
  for (const Class *class = registry.classes; class && module == java_base; class = class->next)
    mirror_set_module(class);
  return NULL;
}

bool module_define(Thread *t, Handle object, bool open, Handle version, Handle location, Handle packages) {
  HANDLE_SCOPE(scope, t);
  Loader *loader = loader_of(t, handle_of(&scope, field_get_reference(object, JDK_MODULE_LOADER)));
  Module wanted = {.version = string_copy_to_arena(&loader->arena, handle_get(version)),
                   .location = string_copy_to_arena(&loader->arena, handle_get(location)),
                   .loader = loader,
                   .open = open};
  JdkClass exception = JDK_ILLEGAL_STATE_EXCEPTION;
  AUTO_FREE char *fault = add_module(&wanted, object, packages, &exception);
  return !fault || throw_new(t, exception, "%s", fault);
}

void module_set_boot_unnamed(Handle object) {
  boot_loader.unnamed_module->object = global_handle_new(GLOBAL_VM, handle_get(object)).slot;
}

// ---- Unloading

static void set_purge(ModuleSet *set) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < set->count; i++)
    if (!set->items[i]->loader->unloading)
      set->items[kept++] = set->items[i];
  set->count = kept;
}

void module_unload(Loader *dead_loaders) {
  bool in_a_set = false;
  for (Loader *loader = dead_loaders; loader; loader = loader->next) {
    SYMBOL_MAP_FOR_EACH(entry, &loader->packages) { free(((Package *)entry->value)->exported_to.items); }
    for (Module *module = loader->modules; module; module = module->next) {
      in_a_set |= module->in_a_set;
      free(module->reads.items);
      if (module->object)
        global_handle_free((Handle){module->object});
    }
  }
  for (Loader *loader = registry.loaders; loader && in_a_set; loader = loader->next) {
    SYMBOL_MAP_FOR_EACH(entry, &loader->packages) { set_purge(&((Package *)entry->value)->exported_to); }
    for (Module *module = loader->modules; module; module = module->next)
      set_purge(&module->reads);
  }
}

// ---- Descriptions

char *module_describe(Thread *t, const Module *module) {
  if (module->name)
    return memory_format("module %s", module->name);
  GcRef object = module_object(module);
  return memory_format("unnamed module @0x%x", object == GC_NULL ? 0 : object_hash(t, object));
}

// The JDK's own modules go without their version.
static char *describe_place(const Class *class) {
  const Module *module = class_module(class);
  if (!module->name)
    return memory_format("unnamed module of loader %s", class->loader->description);
  bool versioned = module->version && !(module->location && strncmp(module->location, "jrt:/", 5) == 0);
  return memory_format("module %s%s%s of loader %s", module->name, versioned ? "@" : "",
                       versioned ? module->version : "", class->loader->description);
}

char *module_describe_class(const Class *class) {
  AUTO_FREE char *place = describe_place(class);
  return memory_format("%s is in %s", class->binary_name, place);
}

char *module_describe_classes(const Class *a, const Class *b) {
  AUTO_FREE char *first = describe_place(a);
  if (class_module(a) == class_module(b))
    return memory_format("%s and %s are in %s", a->binary_name, b->binary_name, first);
  AUTO_FREE char *second = module_describe_class(b);
  return memory_format("%s is in %s; %s", a->binary_name, first, second);
}

char *module_describe_class_and_parent(const Class *class) {
  if (class->loader->permanent)
    return module_describe_class(class);
  AUTO_FREE char *description = module_describe_class(class);
  GcRef parent = *(GcRef *)jdk_field_address(loader_object(class->loader), JDK_CLASS_LOADER_PARENT);
  return memory_format("%s, parent loader %s", description,
                       loader_of(thread_current(), (Handle){&parent})->description);
}
