// The limits that Linux's control groups, of either version, put on a process.
#pragma once

#include "gc/base/list.h"

typedef LIST_OF(char *) GcFolders;

// The folders of the groups that a process is in, and of all those above them.
typedef struct {
  GcFolders unified, memory, cpu; // Version 2, and two hierarchies of version 1.
} GcContainer;

// `process_folder` is "/proc/self" or the like. The result is meant to be kept.
GcContainer gc_container_find(const char *process_folder);

// These read the tightest limit as it is now, which is SIZE_MAX if there is none. A quota of processor time is rounded
// up to whole processors.
size_t gc_container_memory_bytes(const GcContainer *container);
size_t gc_container_processors(const GcContainer *container);
