// Each loader has a table of the classes that it has loaded or been given. On a miss the boot loader reads the JDK's
// image, and any other is asked through its loadClass method.
#include "vm/runtime/loading/loader.h"

#include "vm/classfile/descriptor.h"
#include "vm/classfile/names.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/boot_path.h"
#include "vm/runtime/loading/define.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/loading/unloading.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/throw.h"

Loader boot_loader = {.serial = 1,
                      .description = "'bootstrap'",
                      .permanent = true,
                      .parallel_capable = true,
                      .arena.bump.chunk_bytes = ARENA_LARGE_CHUNK_BYTES};

void loader_start(Thread *t, const char *append_path) {
  jdk_choose_rows();
  boot_path_open(append_path);
  arena_start_with_huge_pages(&boot_loader.arena);
  registry.loaders = &boot_loader;
  module_start_loader(&boot_loader);
  unloading_start();
  Class *class;
  if (!(jdk_class(t, JDK_OBJECT, &class) && jdk_class(t, JDK_CLASS, &class) && define_first_mirrors(t) &&
        array_class_start(t)))
    fatal("the JDK's first classes do not load");
}

GcRef loader_object(const Loader *loader) { return loader->object ? *loader->object : GC_NULL; }

static Loader *new_loader(Handle object) {
  static uint64_t last_serial = 1;
  const Class *class = class_of(handle_get(object));
  Loader *loader = memory_allocate(1, sizeof *loader);
  loader->serial = ++last_serial;
  loader->is_platform = class == jdk_loaded_class(JDK_PLATFORM_CLASS_LOADER);
  loader->is_reflection = class == jdk_loaded_class(JDK_DELEGATING_CLASS_LOADER);
  loader->permanent = loader->is_platform || class == jdk_loaded_class(JDK_APP_CLASS_LOADER);
  loader->parallel_capable = field_get_reference(object, JDK_CLASS_LOADER_PARALLEL_LOCKS) != GC_NULL;
  loader->arena = (Arena){.bump.chunk_bytes = ARENA_SMALL_CHUNK_BYTES, .unloadable = !loader->permanent};
  loader->name = string_copy_to_arena(&loader->arena, field_get_reference(object, JDK_CLASS_LOADER_NAME));
  loader->description = string_copy_to_arena(&loader->arena, field_get_reference(object, JDK_CLASS_LOADER_NAME_AND_ID));
  if (!loader->description)
    loader->description = arena_copy_symbol(&loader->arena, symbol_of(class->binary_name)).bytes;
  loader->object = global_handle_new(loader->permanent ? GLOBAL_VM : GLOBAL_WEAK, handle_get(object)).slot;
  module_start_loader(loader);
  loader->next = registry.loaders;
  registry.loaders = loader;
  return loader;
}

Loader *loader_of(Thread *, Handle object) {
  if (handle_is_null(object))
    return &boot_loader;
  Loader *_Atomic *field = jdk_field_address(handle_get(object), JDK_CLASS_LOADER_METADATA);
  if (!*field) {
    REGISTRY_LOCKED;
    if (!*field)
      *field = new_loader(object);
  }
  return *field;
}

static bool load_from_boot_path(Thread *t, Symbol name, Class **out) {
  BootFile found = boot_path_find(name);
  if (!found.file.start)
    return true;
  AUTO_FREE uint8_t *buffer = found.buffer;
  Definition definition = {.loader = &boot_loader,
                           .name = name,
                           .file = found.file,
                           .source = found.source,
                           .file_stays = !buffer,
                           .yields = true,
                           .trusted = found.in_image};
  return define_class(t, &definition, out);
}

// Whether the loader holds the other through its chain of parents.
static bool descends_from(const Loader *loader, const Loader *ancestor) {
  GcRef object = loader_object(loader);
  while (object != GC_NULL && object != loader_object(ancestor))
    object = *(GcRef *)jdk_field_address(object, JDK_CLASS_LOADER_PARENT);
  return object != GC_NULL;
}

static bool call_load_class(Thread *t, Loader *loader, Handle object, Symbol name, Class **out) {
  HANDLE_SCOPE(scope, t);
  AUTO_FREE char *binary_name = symbol_to_dotted(name);
  Value arguments[] = {{.l = object}, {.l = handle_new(&scope)}}, result = {.l = handle_new(&scope)};
  TRY(string_new(t, binary_name, arguments[1].l) && jdk_call(t, JDK_CLASS_LOADER_LOAD_CLASS, arguments, &result));
  Class *class = handle_is_null(result.l) ? NULL : class_from_mirror(handle_get(result.l));
  if (!class || class->kind != KIND_INSTANCE || class->hidden || !symbol_equals(class->name, name))
    return true;
  *out = class;
  return (descends_from(loader, class->loader) || registry_keep_alive(t, loader, class)) &&
         registry_record(t, loader, *out);
}

static bool load_through_object(Thread *t, Loader *loader, Symbol name, Class **out) {
  HANDLE_SCOPE(scope, t);
  Handle object = handle_of(&scope, loader_object(loader));
  if (loader->parallel_capable)
    return call_load_class(t, loader, object, name, out);
  monitor_lock(t, object);
  *out = loader_find_loaded(loader, name);
  bool loaded = *out || call_load_class(t, loader, object, name, out);
  monitor_unlock(t, handle_get(object));
  return loaded;
}

static bool load_array(Thread *t, Loader *loader, Symbol name, Class **out) {
  if (!names_is_class_name(name))
    return true;
  uint32_t dimensions = descriptor_dimensions(name);
  Symbol element = symbol_slice(name, dimensions, name.length);
  if (element.bytes[0] == 'L')
    TRY(loader_try_load(t, loader, descriptor_class_name(element), out));
  else
    *out = class_of_primitive(type_of_descriptor(element.bytes[0]));
  for (; *out && dimensions > 0; dimensions--)
    TRY(class_array_of(t, *out, out));
  return true;
}

bool loader_try_load(Thread *t, Loader *loader, Symbol name, Class **out) {
  *out = NULL;
  if (symbol_starts_with(name, "["))
    return load_array(t, loader, name, out);
  *out = loader_find_loaded(loader, name);
  if (*out)
    return true;
  if (loader == &boot_loader)
    return load_from_boot_path(t, name, out);
  // The built-in loaders would only pass these on to the boot loader, at the cost of much Java code.
  if ((loader->permanent || loader->is_reflection) && symbol_starts_with(name, "java/"))
    TRY(loader_try_load(t, &boot_loader, name, out));
  return *out ? registry_record(t, loader, *out) : load_through_object(t, loader, name, out);
}

bool loader_load(Thread *t, Loader *loader, Symbol name, Class **out) {
  if (loader_try_load(t, loader, name, out))
    return *out || throw_new(t, JDK_NO_CLASS_DEF_FOUND_ERROR, "%.*s", SYMBOL_ARGS(name));
  if (exception_is(t, JDK_CLASS_NOT_FOUND_EXCEPTION))
    throw_caused(t, JDK_NO_CLASS_DEF_FOUND_ERROR, "%.*s", SYMBOL_ARGS(name));
  return false;
}

bool loader_load_descriptor(Thread *t, Loader *loader, Symbol descriptor, Class **out) {
  BasicType type = type_of_descriptor(descriptor.bytes[0]);
  if (type == TYPE_REFERENCE)
    return loader_load(t, loader, descriptor_class_name(descriptor), out);
  *out = class_of_primitive(type);
  return true;
}
