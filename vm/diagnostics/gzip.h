// Writes gzip files a block at a time, each block a member of its own, as HotSpot's compressed heap dumps are. Readers
// that know this can seek in them.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { GZIP_BLOCK_BYTES = 1 << 20, GZIP_BEST_LEVEL = 9 };

typedef struct Gzip Gzip;

// `level` is from 1 to 9. Returns a compressor for the caller to free, or NULL with `errno` set. It loads a library, so
// the world must not be stopped.
Gzip *gzip_new(int level);

// Compresses up to GZIP_BLOCK_BYTES. Returns the bytes that it wrote, or 0 with `errno` set.
size_t gzip_write(Gzip *gzip, const uint8_t *block, size_t size_bytes, FILE *file);
