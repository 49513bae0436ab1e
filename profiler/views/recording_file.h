// A recording as users have it: a plain file, a gzipped one, a pipe, or "-" for the standard input.
#pragma once

#include "jfr/reader.h"

// Whether it begins as a recording does. This waits for a pipe, and keeps what it read for the next to open that path.
bool recording_file_probe(const char *path);

JfrReadResult recording_file_read(const char *path, JfrVisitor *visitor);
