// A window on the bytes of a dump. A plain file is read where it lies. A pipe or a gzipped file can be read only once,
// so what passes the window is also written to a temporary file without a name, from where it can be read again.
#pragma once

#include "gc/base/check.h"

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { INPUT_WINDOW_BYTES = 1 << 20 };

typedef struct {
  const uint8_t *at, *end; // What is in the window and has not been taken.
  uint8_t *window;
  uint64_t end_position, limit; // Where `end` is, and where reading stops.
  int file;                     // The plain file or the copy.
  bool ended;                   // More was asked for than there is.
  char *problem;                // Why, unless the file simply ends.
  bool failed;                  // The problem is not the file's fault.

  struct gzFile_s *stream; // NULL for a plain file, and then so is the rest.
  FILE *copy;
  const uint8_t *uncopied;
  uint64_t dropped_bytes; // Left out of the copy.
} Input;

// "-" is standard input. If it cannot be read, the result has `failed`. The caller closes it either way.
Input input_open(const char *path, bool has_parts);
// If it `has_parts`, drops the rest of this file and goes on with another.
void input_continue(Input *input, const char *path);
void input_close(Input *input);
// Closes an input of which nothing was taken. A pipe stays open instead, and is what `input_open` next gives for
// `path`.
void input_put_back(Input *input, const char *path);

// A position in the uncompressed dump.
static inline uint64_t input_position(const Input *input) { return input->end_position - (input->end - input->at); }
// The same place as `input_again` knows it.
static inline uint64_t input_place(const Input *input) { return input_position(input) - input->dropped_bytes; }

// Readies all that has been taken for `input_again`, unless it then has `failed`.
void input_flush(Input *input);
// A second window, for any thread, which `input_seek` moves to a range of places.
Input input_again(const Input *input);
void input_seek(Input *again, uint64_t start, uint64_t end);
void input_leave(Input *again);

// Brings that many bytes into the window if there are so many, and if they fit.
bool input_peek(Input *input, size_t size_bytes);
// The same, but their lack means that the input has `ended`.
static inline bool input_need(Input *input, size_t size_bytes) {
  if (LIKELY((size_t)(input->end - input->at) >= size_bytes) || input_peek(input, size_bytes))
    return true;
  input->ended = true;
  return false;
}

// Takes any number of bytes unseen. Those that are not `wanted` again stay out of the copy.
void input_skip_slowly(Input *input, uint64_t size_bytes, bool wanted);
static inline void input_skip(Input *input, uint64_t size_bytes) {
  if (LIKELY((size_t)(input->end - input->at) >= size_bytes))
    input->at += size_bytes;
  else
    input_skip_slowly(input, size_bytes, true);
}

// The big-endian number of 1, 2, 4 or 8 bytes at `bytes`, which lie in a window.
static inline uint64_t input_decode(const uint8_t *bytes, uint32_t size_bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return be64toh(word) >> (64 - 8 * size_bytes);
}

// Takes such a number, or returns 0 if the input has ended.
static inline uint64_t input_number(Input *input, uint32_t size_bytes) {
  if (input->ended || !input_need(input, size_bytes))
    return 0;
  input->at += size_bytes;
  return input_decode(input->at - size_bytes, size_bytes);
}
