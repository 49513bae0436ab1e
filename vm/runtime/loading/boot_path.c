// A class's package says which module to look in. A class in no package of a boot module can only be on the path of
// -Xbootclasspath/a. That path and those of --patch-module list folders and jars; the JDK's zip library, loaded only if
// there is a jar, reads the latter.
#include "vm/runtime/loading/boot_path.h"

#include "vm/base/options.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/loading/jimage.h"
#include "vm/runtime/loading/module.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct Place {
  const char *module; // The one that it patches; NULL on the appended path.
  const char *path;
  void *jar; // NULL for a folder.
  struct Place *_Atomic next;
} Place;

static Place *_Atomic places;

static struct {
  void *(*open)(const char *path, char **error);
  void *(*find_entry)(void *jar, const char *name, int32_t *size_bytes, int32_t *name_length);
  uint8_t (*read_entry)(void *jar, void *entry, uint8_t *buffer, char *name); // Frees the entry, if it succeeds.
} zip;

static void *open_jar(const char *path) {
  if (!zip.open) {
    void *library = jimage_open_library("zip");
    if (!library)
      fatal("cannot read %s: %s", path, dlerror());
    zip.open = dlsym(library, "ZIP_Open");
    zip.find_entry = dlsym(library, "ZIP_FindEntry");
    zip.read_entry = dlsym(library, "ZIP_ReadEntry");
  }
  return zip.open(path, &(char *){NULL});
}

static void add_place(const char *module, const char *path, void *jar) {
  Place *place = memory_allocate(1, sizeof *place), *_Atomic *link = &places;
  *place = (Place){module, path, jar, NULL};
  for (Place *last = NULL; !atomic_compare_exchange_strong(link, &last, place); last = NULL)
    link = &last->next;
}

bool boot_path_append_jar(const char *path) {
  void *jar = open_jar(path);
  if (jar)
    add_place(NULL, memory_format("%s", path), jar);
  return jar;
}

// As on any class path, an entry that cannot be read is passed over.
static void add_places(const char *module, const char *path_list) {
  char *rest = memory_format("%s", path_list);
  for (char *path; (path = strsep(&rest, ":"));) {
    struct stat status;
    if (stat(path, &status) != 0)
      continue;
    void *jar = S_ISDIR(status.st_mode) ? NULL : open_jar(path);
    if (jar || S_ISDIR(status.st_mode))
      add_place(module, path, jar);
  }
}

void boot_path_open(const char *append_path) {
  if (append_path)
    add_places(NULL, append_path);
  for (size_t i = 0; i < options.patch_modules.count; i++) {
    const char *patch = options.patch_modules.items[i], *equals = strchr(patch, '=');
    if (equals)
      add_places(symbol_to_text((Symbol){patch, equals - patch}), equals + 1);
  }
}

// These two return a buffer, or NULL.
static uint8_t *read_from_jar(void *jar, char *name, uint32_t *size_bytes) {
  int32_t size;
  void *entry = zip.find_entry(jar, name, &size, &(int32_t){0});
  if (!entry || size < 0)
    return NULL;
  uint8_t *buffer = memory_allocate(*size_bytes = size, 1);
  if (zip.read_entry(jar, entry, buffer, name))
    return buffer;
  free(buffer);
  return NULL;
}

static uint8_t *read_from_folder(const char *folder, const char *name, uint32_t *size_bytes) {
  AUTO_FREE char *path = memory_format("%s/%s", folder, name);
  FILE *file = fopen(path, "rbe");
  if (!file)
    return NULL;
  struct stat status;
  uint8_t *buffer = NULL;
  if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX) {
    buffer = memory_allocate(status.st_size + 1, 1);
    *size_bytes = fread(buffer, 1, status.st_size, file);
  }
  fclose(file);
  return buffer;
}

static BootFile find_in_places(const char *module, Symbol class_name) {
  for (const Place *place = places; place; place = place->next) {
    if (module && place->module ? strcmp(module, place->module) != 0 : module != place->module)
      continue;
    AUTO_FREE char *name = memory_format("%.*s.class", SYMBOL_ARGS(class_name));
    uint32_t size_bytes = 0;
    uint8_t *buffer =
        place->jar ? read_from_jar(place->jar, name, &size_bytes) : read_from_folder(place->path, name, &size_bytes);
    if (buffer)
      return (BootFile){{buffer, size_bytes}, buffer, place->path, false};
  }
  return (BootFile){0};
}

BootFile boot_path_find(Symbol class_name) {
  const char *module = "java.base", *source = "jrt:/java.base";
  if (module_system_started()) {
    const Package *package = module_find_package(&boot_loader, module_package_name(class_name));
    module = package ? package->module->name : NULL;
    source = package ? package->module->location : NULL;
  }
  BootFile found = find_in_places(module, class_name);
  if (found.buffer || !module)
    return found;
  return (BootFile){
      .file = jimage_read_class(module, class_name, &boot_loader.arena), .source = source, .in_image = true};
}
