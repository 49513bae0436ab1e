// Reads lib/modules, the image in which the JDK keeps the classes of all its modules.
#pragma once

#include "vm/runtime/classes/class.h"

// Opens the image, unless it is open. It is fatal if that fails.
void jimage_open(const char *java_home);

// Reads a class file into `arena`, or returns none. Any thread may call it.
Bytes jimage_read_class(const char *module, Symbol class_name, Arena *arena);

// Reads a resource whose name has no dot, for the caller to free. Returns NULL if there is none.
char *jimage_read_text(const char *module, const char *path);

// Loads the JDK's library `libNAME.so`, which lies beside the image. Returns what dlopen does.
void *jimage_open_library(const char *name);
