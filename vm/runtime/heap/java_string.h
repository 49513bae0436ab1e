// java.lang.String from C. "UTF-8" here is the JVM's modified UTF-8 (JVMS 4.4.7); decoding also accepts the standard
// four-byte form, and turns a malformed byte into the Latin-1 character of that value.
#pragma once

#include "vm/base/arena.h"

MUST_CHECK bool string_new(Thread *t, const char *utf8, Handle out);
MUST_CHECK bool string_from_utf8(Thread *t, const char *utf8, size_t size_bytes, Handle out);
MUST_CHECK bool string_from_utf16(Thread *t, const uint16_t *chars, size_t length, Handle out);

// The one interned string with these contents. The table holds strings weakly.
GcRef string_interned(GcRef string);
MUST_CHECK bool string_intern_utf8(Thread *t, const char *utf8, size_t size_bytes, Handle out);

// The characters of a string, valid until the next safepoint.
typedef struct {
  const uint8_t *bytes; // One byte a character if `latin1`, else native UTF-16.
  int32_t length;
  bool latin1;
} StringView;

StringView string_view(GcRef string);

static inline uint16_t string_view_at(StringView view, int32_t index) {
  return view.latin1 ? view.bytes[index] : ((const uint16_t *)view.bytes)[index];
}

static inline StringView string_view_slice(StringView view, int32_t start, int32_t length) {
  return (StringView){view.bytes + ((size_t)start << !view.latin1), length, view.latin1};
}

// The size of the UTF-8 form without its terminator, and the form itself, which is written with one.
size_t string_view_utf8_size(StringView view);
void string_view_to_utf8(StringView view, char *out);

// The contents of a non-null string, for the caller to free.
char *string_to_utf8(GcRef string);

// The same in `arena`, or NULL for null.
const char *string_copy_to_arena(Arena *arena, GcRef string);

// Visits the slots of the interned strings, while the world is stopped.
void string_table_visit(GcRootVisitor *visitor);
