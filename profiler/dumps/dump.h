// Reads heap dumps in the HPROF format, plain or gzipped, from a file or a pipe, and presents each as a HeapGraph. It
// is in the command only. docs/dumps.md says which files it takes, and its limits.
#pragma once

#include "profiler/leaks/graph.h"

#include <stdio.h>

typedef enum {
  DUMP_NONE,  // No dump: a class, a jar, a recording, a source file.
  DUMP_FOUND, // A dump, or something that people take for one and that `dump_next` refuses by name.
  DUMP_PIPE,  // "-" or a pipe, which can be read only once, so it has not been looked at.
} DumpProbe;

// Looks at the first bytes of a file. Its name counts only if they say nothing, as when an .hprof file is empty or
// absent.
DumpProbe dump_probe(const char *path);

// How the JVM that wrote a dump laid its objects out.
typedef struct {
  uint32_t reference_bytes; // 4 if they are compressed.
  uint32_t header_bytes;    // Of an instance: 8 if they are compact, 12 or 16.
  uint32_t alignment_bytes;
} DumpLayout;

typedef struct {
  const HeapGraph *graph;
  int64_t epoch_millis;  // When it was written.
  uint64_t object_count; // With the garbage.
  DumpLayout layout;
  // NULL if it is whole. Otherwise what is missing, to follow the file's name and a colon: "it is cut off after ...".
  const char *missing;
  // Roots are among what is missing. The objects that nothing in the file refers to stand in for them.
  bool lost_roots;
  HeapRef failing_thread;                  // The thread that ran out of memory, or 0.
  const RecordedStackTrace *failing_stack; // Its frames, the innermost first, or NULL.
} Dump;

typedef struct DumpFile DumpFile;

// "-" is standard input. If `progress` is not NULL, it is a terminal, where a slow `dump_next` keeps a line up to date
// and erases it before it returns. A file that cannot be opened is refused by `dump_next`. Parts that a killed JVM left
// beside the file are read with it.
__attribute__((returns_nonnull)) DumpFile *dump_open(const char *path, FILE *progress);

// Frees the dump that it gave before, and reads the next one of the file. Returns NULL after the last or on a refusal.
const Dump *dump_next(DumpFile *file);

// Why `dump_next` returned NULL, to follow the file's name and a colon, or NULL if that was only the end. A file
// without any dump always has a reason.
const char *dump_refusal(const DumpFile *file);

void dump_close(DumpFile *file);
