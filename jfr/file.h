// The file that a recording is written to. Functions that return false have set errno.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/uio.h>

typedef struct {
  int descriptor;
  char *path; // Absolute. NULL if the file has no name.
  uint64_t size_bytes;
} JfrFile;

// Makes an empty file at `path`, for its owner alone if it is new. If that is NULL the file has no name, and goes away
// with the process.
bool jfr_file_create(JfrFile *file, const char *path);
void jfr_file_close(JfrFile *file);

// Appends all of the pieces or none. A signal handler may call these two.
bool jfr_file_append(JfrFile *file, struct iovec *pieces, int count);
bool jfr_file_overwrite(const JfrFile *file, uint64_t offset, struct iovec piece);

// Removes the bytes before `offset`. The name refers to a whole file at every moment.
bool jfr_file_drop_start(JfrFile *file, uint64_t offset);

bool jfr_file_copy(const JfrFile *file, const char *path);
