// A string of UTF-16 or Latin-1 is first turned into modified UTF-8, so that one routine joins surrogates and replaces
// what is malformed.
#include "jfr/cursor.h"

#include "gc/base/utf8.h"

#include <string.h>

size_t jfr_cursor_count(JfrCursor *cursor) {
  uint64_t count = jfr_cursor_varint(cursor);
  if (count <= (size_t)(cursor->end - cursor->at))
    return count;
  jfr_cursor_fail(cursor);
  return 0;
}

static const char *copy_valid(const uint8_t *bytes, size_t size_bytes, Bump *arena) {
  if (size_bytes == 0)
    return "";
  Buffer valid = {0};
  utf8_append_valid(&valid, bytes, size_bytes);
  const char *copy = memcpy(bump_allocate(arena, valid.size_bytes + 1), valid.bytes, valid.size_bytes);
  buffer_free(&valid);
  return copy;
}

static const char *read_code_units(JfrCursor *cursor, JfrStringEncoding encoding, Bump *arena) {
  Buffer modified = {0};
  for (size_t count = jfr_cursor_count(cursor); count > 0; count--) {
    uint16_t unit = encoding == JFR_STRING_UTF16 ? jfr_cursor_varint(cursor) : jfr_cursor_byte(cursor);
    uint8_t bytes[UTF8_MAX_BYTES];
    if (arena)
      buffer_append(&modified, bytes, utf8_put(unit, bytes));
  }
  const char *string = arena ? copy_valid(modified.bytes, modified.size_bytes, arena) : NULL;
  buffer_free(&modified);
  return string;
}

const char *jfr_cursor_string(JfrCursor *cursor, JfrStringEncoding encoding, Bump *arena) {
  switch (encoding) {
  case JFR_STRING_NULL: return NULL;
  case JFR_STRING_EMPTY: return "";
  case JFR_STRING_UTF16:
  case JFR_STRING_LATIN1: return read_code_units(cursor, encoding, arena);
  case JFR_STRING_UTF8: {
    size_t size_bytes = jfr_cursor_count(cursor);
    cursor->at += size_bytes;
    return arena ? copy_valid(cursor->at - size_bytes, size_bytes, arena) : NULL;
  }
  default: jfr_cursor_fail(cursor); return NULL;
  }
}
