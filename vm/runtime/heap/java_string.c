// A String is a byte array and a coder: Latin-1 whenever every character fits, as the class library insists, and
// otherwise UTF-16 in the machine's byte order.
#include "vm/runtime/heap/java_string.h"

#include "gc/base/utf8.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/throw.h"

enum { CODER_LATIN1, CODER_UTF16 };

StringView string_view(GcRef string) {
  GcRef value = *(GcRef *)jdk_field_address(string, JDK_STRING_VALUE);
  if (value == GC_NULL) // Its constructor has not run.
    return (StringView){(const uint8_t *)"", 0, true};
  uint8_t coder = *(uint8_t *)jdk_field_address(string, JDK_STRING_CODER);
  return (StringView){array_data(value), gc_array_length(value) >> coder, coder == CODER_LATIN1};
}

// Makes a string of zeros.
static bool string_allocate(Thread *t, size_t length, uint8_t coder, Handle out) {
  if (length > (size_t)INT32_MAX >> coder)
    return throw_out_of_memory(t, "Requested array size exceeds VM limit");
  HANDLE_SCOPE(scope, t);
  Handle value = handle_new(&scope);
  Class *class = jdk_loaded_class(JDK_STRING);
  if (!class)
    TRY(jdk_class(t, JDK_STRING, &class));
  TRY(array_new_primitive(t, TYPE_BYTE, (int32_t)(length << coder), value) && object_new(t, class, out));
  field_set_reference(out, JDK_STRING_VALUE, value);
  *(uint8_t *)jdk_field_address(handle_get(out), JDK_STRING_CODER) = coder;
  return true;
}

static uint8_t *bytes_of(Handle string) { return array_data(field_get_reference(string, JDK_STRING_VALUE)); }

bool string_from_utf16(Thread *t, const uint16_t *chars, size_t length, Handle out) {
  uint16_t all_bits = 0;
  for (size_t i = 0; i < length; i++)
    all_bits |= chars[i];
  uint8_t coder = all_bits > UINT8_MAX ? CODER_UTF16 : CODER_LATIN1;
  TRY(string_allocate(t, length, coder, out));
  uint8_t *bytes = bytes_of(out);
  if (coder == CODER_UTF16)
    memcpy(bytes, chars, length * sizeof *chars);
  else
    for (size_t i = 0; i < length; i++)
      bytes[i] = (uint8_t)chars[i];
  return true;
}

static bool is_ascii(const uint8_t *bytes, size_t size_bytes) {
  uint8_t all_bits = 0;
  for (size_t i = 0; i < size_bytes; i++)
    all_bits |= bytes[i];
  return all_bits < 0x80;
}

bool string_from_utf8(Thread *t, const char *utf8, size_t size_bytes, Handle out) {
  const uint8_t *cursor = (const uint8_t *)utf8, *end = cursor + size_bytes;
  if (is_ascii(cursor, size_bytes)) {
    TRY(string_allocate(t, size_bytes, CODER_LATIN1, out));
    memcpy(bytes_of(out), utf8, size_bytes);
    return true;
  }
  AUTO_FREE uint16_t *chars = memory_allocate(size_bytes, sizeof *chars);
  size_t length = 0;
  while (cursor != end) {
    const uint8_t *start = cursor;
    uint32_t point = utf8_decode(&cursor, end);
    if (point == UTF8_MALFORMED) { // Its first byte stands for itself.
      point = *start;
      cursor = start + 1;
    }
    if (point > UINT16_MAX) {
      chars[length++] = (uint16_t)(0xd800 | (point - 0x10000) >> 10);
      point = 0xdc00 | (point & 0x3ff);
    }
    chars[length++] = (uint16_t)point;
  }
  return string_from_utf16(t, chars, length, out);
}

bool string_new(Thread *t, const char *utf8, Handle out) { return string_from_utf8(t, utf8, strlen(utf8), out); }

// Zero takes two bytes, so that the text holds no zero byte.
static size_t encoded_size(uint16_t c) { return c >= 0x800 ? 3 : c >= 0x80 || c == 0 ? 2 : 1; }

size_t string_view_utf8_size(StringView view) {
  size_t size_bytes = 0;
  for (int32_t i = 0; i < view.length; i++)
    size_bytes += encoded_size(string_view_at(view, i));
  return size_bytes;
}

void string_view_to_utf8(StringView view, char *out) {
  static const uint8_t leads[] = {0x00, 0xc0, 0xe0};
  for (int32_t i = 0; i < view.length; i++) {
    uint16_t c = string_view_at(view, i);
    size_t trailing = encoded_size(c) - 1;
    *out++ = (char)(leads[trailing] | c >> 6 * trailing);
    while (trailing--)
      *out++ = (char)(0x80 | (c >> 6 * trailing & 0x3f));
  }
  *out = '\0';
}

char *string_to_utf8(GcRef string) {
  StringView view = string_view(string);
  char *text = memory_resize(NULL, string_view_utf8_size(view) + 1, 1);
  string_view_to_utf8(view, text);
  return text;
}

const char *string_copy_to_arena(Arena *arena, GcRef string) {
  AUTO_FREE char *text = string == GC_NULL ? NULL : string_to_utf8(string);
  return text ? arena_copy_symbol(arena, symbol_of(text)).bytes : NULL;
}
