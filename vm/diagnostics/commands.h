// The diagnostic commands that jcmd can ask for.
#pragma once

#include "vm/diagnostics/heap_dump.h"

#include <stdio.h>

// Runs a line such as "JFR.dump filename=a.jfr", printing the result or the reason for failing on `out`. Returns
// whether it worked. May collect; never throws.
bool commands_run(Thread *t, const char *line, FILE *out);

// The name of each command in turn, and then NULL.
const char *commands_name(size_t index);

// GC.heap_dump and GC.class_histogram, on the same terms. `gzip_level` is as the user typed it, or NULL.
bool commands_dump_heap(Thread *t, HeapDumpRequest request, const char *gzip_level, FILE *out);
bool commands_print_histogram(Thread *t, bool with_garbage, FILE *out);
