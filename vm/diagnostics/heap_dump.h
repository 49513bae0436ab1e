// Heap dumps in HPROF, the format of HotSpot's.
#pragma once

#include "vm/base/types.h"

// Stops the world and writes every reachable object to a new file at `path`, which only its owner can read. Returns 0
// and sets `size_bytes`, or returns an errno value: EEXIST if the path exists. A failed dump leaves no file. The
// caller is in the VM; never throws.
MUST_CHECK int heap_dump_write(Thread *t, const char *path, uint64_t *size_bytes);

// Does what -XX:+HeapDumpOnOutOfMemoryError asks for, once in a run.
void heap_dump_on_out_of_memory(Thread *t);
