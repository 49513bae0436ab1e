// Reads the numbers and strings of a recording from bytes that cannot be trusted.
//
// A read that fails marks the cursor, and from then on every read gives zero. So callers check once, at the end.
#pragma once

#include "gc/base/bump.h"
#include "jfr/format.h"

#include <stdbool.h>

typedef struct {
  const uint8_t *at, *end;
  bool failed;
} JfrCursor;

static inline void jfr_cursor_fail(JfrCursor *cursor) {
  cursor->at = cursor->end;
  cursor->failed = true;
}

static inline uint8_t jfr_cursor_byte(JfrCursor *cursor) {
  if (cursor->at < cursor->end)
    return *cursor->at++;
  cursor->failed = true;
  return 0;
}

static inline uint64_t jfr_cursor_varint(JfrCursor *cursor) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 7 * (JFR_VARINT_MAX_BYTES - 1); shift += 7) {
    uint8_t byte = jfr_cursor_byte(cursor);
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
  return number | (uint64_t)jfr_cursor_byte(cursor) << 7 * (JFR_VARINT_MAX_BYTES - 1);
}

// Reads a count of things that take a byte or more each, so it is never more than the bytes that are left.
size_t jfr_cursor_count(JfrCursor *cursor);

// Reads the rest of a string that is spelled out in this encoding. Returns it as valid UTF-8 in `arena`, or passes over
// it if `arena` is NULL.
const char *jfr_cursor_string(JfrCursor *cursor, JfrStringEncoding encoding, Bump *arena);
