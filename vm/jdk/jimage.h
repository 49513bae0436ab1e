// Reads lib/modules, the image in which the JDK keeps the classes of all its modules.
#pragma once

#include "vm/runtime/class.h"

// Maps the image. It is fatal if that fails.
void jimage_open(const char *java_home);

// A class file, which stays in memory for good, or none. Any thread may call it.
Bytes jimage_find_class(const char *module, Symbol class_name);

// Loads the JDK's library `libNAME.so`, which lies beside the image. Returns what dlopen does.
void *jimage_open_library(const char *name);
