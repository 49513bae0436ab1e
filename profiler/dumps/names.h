// The records outside the heap: names, the names of classes, and stack traces. The dumps after one header share them.
#pragma once

#include "jfr/pool.h"
#include "profiler/dumps/input.h"
#include "profiler/events.h"
#include "profiler/hprof.h"

typedef struct {
  RecordedStackFrame recorded;
  RecordedMethod method;
  RecordedClass class;
  uint64_t class_id;
  const char *local_name, *parked_name, *class_name; // Of the roots that it holds.
} DumpFrame;

typedef struct {
  uint32_t count;
  bool is_failing;           // It begins in the constructor of OutOfMemoryError, which is how a dump marks the thread.
  const DumpFrame *frames[]; // The innermost first. Any may be NULL.
} DumpTrace;

typedef struct {
  uint32_t id_bytes;
  Table texts, class_names, class_ids; // By id, by id, and by serial number.
  Table frames, traces;                // By id, and by serial number.
  Table distinct;                      // Frames, by their hashes.
  const DumpTrace *failing;
  JfrPool pool;
} DumpNames;

// Takes the body of a record of `size_bytes`, whether or not it is one of these.
void names_read(DumpNames *names, Input *input, HprofRecord tag, uint32_t size_bytes);
void names_free(DumpNames *names);

// "?" if there is none.
const char *names_text(const DumpNames *names, uint64_t id);
// `java.util.Map$Entry`, `byte[]`, `Main$$Lambda/0x1234`, or else `<class 0x1234>`.
const char *names_class(DumpNames *names, uint64_t class_id);
