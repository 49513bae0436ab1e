// Writes HPROF files that no installed JVM would, and looks into the graphs that come of any.
#pragma once

#include "gc/base/buffer.h"
#include "profiler/dumps/dump.h"
#include "profiler/hprof.h"

typedef struct {
  Buffer bytes;
  uint32_t id_bytes;
  uint64_t last_name;
  size_t record_start; // Of the open record's body.
} ToyDump;

// Appends a header, to the dumps that are there already.
void toy_dump_begin(ToyDump *toy, const char *version, uint32_t id_bytes);

// Appends a number for each character of `sizes`, which is 1, 2, 4, 8 or `i` for an id.
#define TOY_PUT(toy, sizes, ...) toy_dump_put(toy, sizes, (const uint64_t[]){__VA_ARGS__})
void toy_dump_put(ToyDump *toy, const char *sizes, const uint64_t *values);

void toy_dump_open(ToyDump *toy, HprofRecord tag);
void toy_dump_close(ToyDump *toy);

// These append whole records. A class's serial number is its id.
uint64_t toy_dump_name(ToyDump *toy, const char *text);
void toy_dump_name_class(ToyDump *toy, uint64_t id, const char *name);

// A path to the first `size_bytes` of what has been written, in a file or from a pipe.
Text toy_dump_file(const ToyDump *toy, size_t size_bytes);
Text toy_dump_pipe(const ToyDump *toy, size_t size_bytes, const char *command);

// The first dump of a file, which stays open until the next call. It must not be refused.
const Dump *toy_dump_read(const char *path);
Text toy_dump_refusal(const char *path);

HeapObject toy_dump_object(const HeapGraph *graph, HeapRef object);
Text toy_dump_type(const HeapGraph *graph, HeapRef object);
// The first instance or array with that type, or with `class ` before the name the class itself, or 0.
HeapRef toy_dump_find(const HeapGraph *graph, const char *type);
// The field must exist.
HeapRef toy_dump_follow(const HeapGraph *graph, HeapRef object, const char *field);
// The first root that holds the object, whose name is NULL if none does.
HeapRoot toy_dump_root(const HeapGraph *graph, HeapRef object);
