// The image starts with an index: a header, the two tables of a perfect hash of resource names, each resource's
// attributes, and the strings that those name. The resources follow. jdk.internal.jimage defines the format; numbers in
// the header and the tables have the machine's byte order.
//
// The index is read through a mapping, but class files are copied out. The kernel maps 64 KB around each page that is
// touched, which for scattered classes is more than twice their size, and takes no less time than the copy.
//
// The JDK has a C library for this, but it is written in C++, and loading that runtime takes a millisecond or two. It
// is used only to expand the resources of an image that jlink has compressed.
#include "vm/runtime/loading/jimage.h"

#include "vm/runtime/fatal.h"
#include "vm/runtime/upcalls.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  uint32_t magic, version, flags, resource_count, table_length, locations_bytes, strings_bytes;
} Header;

// The attributes of a resource. The first four are offsets among the strings.
enum { END, MODULE, PARENT, BASE, EXTENSION, OFFSET, COMPRESSED_BYTES, SIZE_BYTES, ATTRIBUTE_COUNT };

enum { HASH_PRIME = 0x01000193 };

static struct {
  const char *java_home;
  char *path;
  int fd;
  size_t index_bytes;
  uint32_t table_length;
  const int32_t *redirects;
  const uint32_t *location_offsets;
  const uint8_t *locations;
  const char *strings;
} image;

void jimage_open(const char *java_home) {
  if (image.path)
    return;
  image.java_home = java_home;
  image.path = memory_format("%s/lib/modules", java_home);
  int fd = image.fd = open(image.path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  const Header *header =
      fd < 0 || fstat(fd, &status) ? MAP_FAILED : mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (header == MAP_FAILED)
    fatal_at_start("Cannot read %s: %s", image.path, strerror(errno));
  size_t size_bytes = status.st_size;
  if (size_bytes < sizeof *header || header->magic != 0xcafedada || header->version != 1 << 16 ||
      header->table_length == 0 ||
      sizeof *header + 8 * (size_t)header->table_length + header->locations_bytes + header->strings_bytes > size_bytes)
    fatal_at_start("%s is not an image of modules", image.path);
  image.table_length = header->table_length;
  image.redirects = (const int32_t *)(header + 1);
  image.location_offsets = (const uint32_t *)image.redirects + header->table_length;
  image.locations = (const uint8_t *)(image.location_offsets + header->table_length);
  image.strings = (const char *)image.locations + header->locations_bytes;
  image.index_bytes = image.strings + header->strings_bytes - (const char *)header;
  size_t kept_bytes = roundup(image.index_bytes, (size_t)getpagesize());
  if (kept_bytes < size_bytes) // The rest would count against `ulimit -v`.
    munmap((char *)header + kept_bytes, size_bytes - kept_bytes);
}

void *jimage_open_library(const char *name) {
  AUTO_FREE char *path = memory_format("%s/lib/lib%s.so", image.java_home, name);
  return library_open(path);
}

// The resource "/module/path.extension", or "/module/path" if the extension is empty.
typedef struct {
  const char *module;
  Symbol path;
  const char *extension;
} Name;

static uint32_t table_index(uint32_t seed, Name name) {
  const Symbol parts[] = {symbol_of("/"),
                          symbol_of(name.module),
                          symbol_of("/"),
                          name.path,
                          symbol_of(*name.extension ? "." : ""),
                          symbol_of(name.extension)};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    for (uint32_t j = 0; j < parts[i].length; j++)
      seed = seed * HASH_PRIME ^ (uint8_t)parts[i].bytes[j];
  return (seed & INT32_MAX) % image.table_length;
}

// Each attribute is a byte with its kind and length, and then a big-endian number.
static void read_attributes(const uint8_t *at, uint64_t *attributes) {
  for (uint32_t kind; (kind = *at >> 3) != END && kind < ATTRIBUTE_COUNT;)
    for (uint32_t length = (*at++ & 7) + 1; length > 0; length--)
      attributes[kind] = attributes[kind] << 8 | *at++;
}

static bool is_named(const uint64_t *attributes, Name name) {
  const char *parent = image.strings + attributes[PARENT];
  uint32_t base_start = *parent ? strlen(parent) + 1 : 0;
  return base_start < name.path.length && symbol_starts_with(name.path, parent) &&
         (base_start == 0 || name.path.bytes[base_start - 1] == '/') &&
         symbol_is(symbol_slice(name.path, base_start, name.path.length), image.strings + attributes[BASE]) &&
         strcmp(image.strings + attributes[MODULE], name.module) == 0 &&
         strcmp(image.strings + attributes[EXTENSION], name.extension) == 0;
}

static struct {
  void *image;
  int64_t (*get_resource)(void *image, int64_t location, uint8_t *buffer, int64_t size_bytes);
} expander;

static void open_expander(void) {
  void *library = jimage_open_library("jimage");
  void *(*open_image)(const char *path, int32_t *error) = library ? dlsym(library, "JIMAGE_Open") : NULL;
  expander.image = open_image ? open_image(image.path, &(int32_t){0}) : NULL;
  if (!expander.image)
    fatal("%s is compressed, and libjimage cannot open it", image.path);
  expander.get_resource = dlsym(library, "JIMAGE_GetResource");
}

static bool expand(uint32_t location, uint8_t *buffer, uint32_t size_bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_expander);
  return expander.get_resource(expander.image, location, buffer, size_bytes) == size_bytes;
}

static Bytes read_resource(Name name, Arena *arena) {
  // A redirect is the index itself, if negative, or else the seed of a second hash.
  int32_t redirect = image.redirects[table_index(HASH_PRIME, name)];
  if (redirect == 0)
    return (Bytes){0};
  uint32_t location = image.location_offsets[redirect < 0 ? (uint32_t)(-1 - redirect) : table_index(redirect, name)];
  uint64_t attributes[ATTRIBUTE_COUNT] = {0};
  read_attributes(image.locations + location, attributes);
  if (!is_named(attributes, name))
    return (Bytes){0};
  uint32_t size_bytes = attributes[SIZE_BYTES];
  uint8_t *file = arena_allocate(arena, size_bytes);
  if (attributes[COMPRESSED_BYTES]
          ? !expand(location, file, size_bytes)
          : pread(image.fd, file, size_bytes, (off_t)(image.index_bytes + attributes[OFFSET])) != size_bytes)
    fatal("cannot read %.*s from %s", SYMBOL_ARGS(name.path), image.path);
  return (Bytes){file, size_bytes};
}

Bytes jimage_read_class(const char *module, Symbol class_name, Arena *arena) {
  return read_resource((Name){module, class_name, "class"}, arena);
}

char *jimage_read_text(const char *module, const char *path) {
  Arena arena = {0};
  Bytes file = read_resource((Name){module, symbol_of(path), ""}, &arena);
  char *text = file.start ? memory_format("%.*s", (int)file.length, file.start) : NULL;
  arena_free(&arena);
  return text;
}
