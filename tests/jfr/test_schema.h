// A small schema, and a recording of it in a temporary file.
#pragma once

#include "jfr/pool.h"
#include "jfr/reader.h"
#include "jfr/writer.h"

typedef struct Link {
  const char *name;
  const struct Link *next;
} Link;

typedef struct {
  int64_t start_nanos;
  int64_t number;
  bool odd;
  const Link *chain;
  JFR_ARRAY_OF(Link) links;
} Note;

extern const JfrSchema test_schema;
#define LINK_TYPE (&test_schema.types[0])
#define NOTE_TYPE (&test_schema.types[1])

// The file, which is removed at exit.
const char *test_path(void);
uint64_t test_file_bytes(void);

// Adds the notes numbered from `first` up to `end`. Each has a chain that is named after its number.
void add_notes(JfrWriter *writer, int64_t first, int64_t end);
void write_notes(int64_t count, uint64_t max_size_bytes);

typedef struct {
  JfrVisitor visitor;
  JfrReadResult result;
  int64_t first, count;
} Notes;

// Asserts that the notes in the file are whole and numbered without a gap.
Notes read_notes(void);
