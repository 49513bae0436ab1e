// Where the boot loader finds class files: in patches to its modules, the JDK's image, and the appended path.
#pragma once

#include "vm/runtime/classes/class.h"

typedef struct {
  Bytes file;         // None if there is no such class.
  uint8_t *buffer;    // Holds the file, for the caller to free; NULL if the file stays in memory.
  const char *source; // Lasts as long as the VM.
  bool in_image;
} BootFile;

// `append_path` may be NULL.
void boot_path_open(const char *append_path);

// Adds to the appended path while the VM runs. Returns false if there is no such jar.
bool boot_path_append_jar(const char *path);

// Any thread may call it.
BootFile boot_path_find(Symbol class_name);
