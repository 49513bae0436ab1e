// Gives repeated runs of a program the same input, and keeps what they print, in files that have no name.
#pragma once

#include "vm/cli/child.h"

#include <stdio.h>

typedef struct {
  ChildEnd end;
  int streams[STANDARD_STREAMS];
} Capture;

// Runs the child with streams of its own. The first run reads the command's standard input, unless that is a terminal,
// and later ones read the same bytes. Exits with a message if the output cannot be kept.
Capture capture_run(Child child);
void capture_close(const Capture *capture);

// An empty file with no name.
int capture_new_file(void);

// Prints up to `count` lines of `file` from line `first` on, made safe for a terminal, each after `label`.
void capture_print(int file, uint64_t first, uint64_t count, const char *label, FILE *out);
