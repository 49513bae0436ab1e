// Heap dumps in HPROF, the format of HotSpot's.
#pragma once

#include "vm/runtime/upcalls.h"

typedef struct {
  const char *path;
  bool with_garbage;     // Besides the reachable objects, those that `gc_walk_heap_and_garbage` finds.
  bool overwrite;        // A regular file at `path` is replaced.
  bool is_out_of_memory; // The calling thread is marked as the one that is.
  int gzip_level;        // From 1 to 9, or 0 for no compression.
} HeapDumpRequest;

// Stops the world and writes the objects to a new file, which only its owner can read. Returns 0 and sets
// `size_bytes`, or returns an errno value: EEXIST if the path is taken. A failed dump leaves no file. The caller is in
// the VM; never throws.
MUST_CHECK int heap_dump_write(Thread *t, const HeapDumpRequest *request, uint64_t *size_bytes);
