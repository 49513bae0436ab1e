// Gives repeated runs of a program the same input, and keeps and compares what they print, in files that have no name.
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

// The number of the first line in which the two runs' `stream` differs, or 0 if there is none.
uint64_t capture_first_difference(const Capture *a, const Capture *b, int stream);

// Whether the two runs' `stream` has the same lines, in whatever order.
bool capture_same_lines(const Capture *a, const Capture *b, int stream);

// Prints up to `count` lines of `stream` from line `first` on, made safe for a terminal, each after `label`.
void capture_print(const Capture *capture, int stream, uint64_t first, uint64_t count, const char *label, FILE *out);
