// Leaves of String and StringBuilder: hashing, comparing, searching, slicing and appending.
//
// A string that fits Latin-1 is always stored so. Strings of different codings are therefore never equal, and most
// leaves take only the common case and leave mixed codings to Java.
#include "vm/jdk/leaves/text.h"

#include <sys/param.h>

static size_t size_of(StringView text) { return (size_t)text.length << !text.latin1; }

// ---- String

static int32_t hash_of(StringView text) {
  uint32_t hash = 0;
  for (int32_t i = 0; i < text.length; i++)
    hash = 31 * hash + string_view_at(text, i);
  return (int32_t)hash;
}

LEAF(hash_code) {
  Handle self = {(GcRef *)&arguments[0].ref};
  int32_t hash = field_get_int(self, JDK_STRING_HASH);
  if (hash == 0 && !field_get_boolean(self, JDK_STRING_HASH_IS_ZERO)) {
    TRY(has_text(arguments[0].ref));
    hash = hash_of(text_of_string(arguments[0].ref));
    if (hash == 0)
      field_set_boolean(self, JDK_STRING_HASH_IS_ZERO, true);
    else
      field_set_int(self, JDK_STRING_HASH, hash);
  }
  result->i = hash;
  return true;
}

LEAF(equals) {
  GcRef self = arguments[0].ref, other = arguments[1].ref;
  if (self == other || other == GC_NULL || gc_type_id(other) != gc_type_id(self)) {
    result->i = self == other;
    return true;
  }
  TRY(has_text(self) && has_text(other));
  StringView a = text_of_string(self), b = text_of_string(other);
  result->i = a.length == b.length && a.latin1 == b.latin1 && memcmp(a.bytes, b.bytes, size_of(a)) == 0;
  return true;
}

LEAF(compare_to) {
  TRY(has_text(arguments[0].ref) && has_text(arguments[1].ref));
  StringView a = text_of_string(arguments[0].ref), b = text_of_string(arguments[1].ref);
  int32_t common = a.length < b.length ? a.length : b.length, i = 0;
  if (a.latin1 && b.latin1)
    while (i + 8 <= common && memcmp(a.bytes + i, b.bytes + i, 8) == 0)
      i += 8;
  while (i < common && string_view_at(a, i) == string_view_at(b, i))
    i++;
  result->i = i < common ? string_view_at(a, i) - string_view_at(b, i) : a.length - b.length;
  return true;
}

LEAF(char_at) {
  TRY(has_text(arguments[0].ref));
  StringView text = text_of_string(arguments[0].ref);
  TRY((uint32_t)arguments[1].i < (uint32_t)text.length);
  result->i = string_view_at(text, arguments[1].i);
  return true;
}

LEAF(length) {
  TRY(has_text(arguments[0].ref));
  result->i = text_of_string(arguments[0].ref).length;
  return true;
}

LEAF(starts_with) {
  TRY(has_text(arguments[0].ref) && has_text(arguments[1].ref));
  StringView text = text_of_string(arguments[0].ref), prefix = text_of_string(arguments[1].ref);
  int32_t start = arguments[2].i;
  TRY(text.latin1 == prefix.latin1);
  result->i = start >= 0 && start <= text.length - prefix.length &&
              memcmp(string_view_slice(text, start, 0).bytes, prefix.bytes, size_of(prefix)) == 0;
  return true;
}

// The whole string and the empty string are shared, so they are Java's to return.
LEAF(substring) {
  TRY(has_text(arguments[0].ref));
  StringView text = text_of_string(arguments[0].ref);
  int32_t start = arguments[1].i, end = arguments[2].i;
  return text.latin1 && start >= 0 && start < end && end <= text.length && end - start < text.length &&
         leaf_return_string(result, text_try_new_value(string_view_slice(text, start, end - start)));
}

LEAVES(string, RELEASES(17, 25), "java/lang/String", {"hashCode", NULL, hash_code}, {"equals", NULL, equals},
       {"compareTo", "(Ljava/lang/String;)I", compare_to}, {"charAt", NULL, char_at}, {"length", NULL, length},
       {"startsWith", "(Ljava/lang/String;I)Z", starts_with}, {"substring", "(II)Ljava/lang/String;", substring});

// ---- Searching

static int32_t index_in(GcRef array, const uint8_t *found) {
  return found ? (int32_t)(found - array_bytes(array)) : -1;
}

static bool find_char(GcRef value, int32_t character, int64_t from, int64_t end, Slot *result) {
  TRY(array_has_range(value, from, end - from));
  bool possible = (uint32_t)character <= UINT8_MAX;
  result->i = possible ? index_in(value, memchr(array_bytes(value) + from, character, end - from)) : -1;
  return true;
}

// indexOf(byte[] value, int character, int from), and the same with `int end`
LEAF(index_of_char) {
  GcRef value = arguments[0].ref;
  return value != GC_NULL && find_char(value, arguments[1].i, arguments[2].i, gc_array_length(value), result);
}

LEAF(index_of_char_before) {
  return find_char(arguments[0].ref, arguments[1].i, arguments[2].i, arguments[3].i, result);
}

LEAF(last_index_of_char) {
  TRY(arguments[0].ref != GC_NULL);
  GcRef value = arguments[0].ref;
  int32_t end = arguments[2].i < gc_array_length(value) ? arguments[2].i + 1 : gc_array_length(value);
  bool possible = (uint32_t)arguments[1].i <= UINT8_MAX && end > 0;
  result->i = possible ? index_in(value, memrchr(array_bytes(value), arguments[1].i, end)) : -1;
  return true;
}

// indexOf(byte[] value, int length, byte[] sought, int soughtLength, int from)
LEAF(index_of_text) {
  GcRef value = arguments[0].ref, sought = arguments[2].ref;
  int32_t from = arguments[4].i, sought_length = arguments[3].i;
  int64_t left = (int64_t)arguments[1].i - from;
  TRY(array_has_range(value, from, left) && array_has_range(sought, 0, sought_length) && sought_length != 0);
  result->i = index_in(value, memmem(array_bytes(value) + from, left, array_bytes(sought), sought_length));
  return true;
}

// replace(byte[] value, char old, char new) gives null if there is nothing to replace.
LEAF(replace_char) {
  TRY(arguments[0].ref != GC_NULL);
  StringView text = text_of_array(arguments[0].ref, true);
  int32_t old = arguments[1].i, replacement = arguments[2].i;
  if (old > UINT8_MAX || !memchr(text.bytes, old, text.length)) {
    result->ref = GC_NULL;
    return true;
  }
  TRY(replacement <= UINT8_MAX);
  GcRef value = text_try_new_value(text);
  for (int32_t i = 0; value != GC_NULL && i < text.length; i++)
    array_bytes(value)[i] = text.bytes[i] == old ? replacement : text.bytes[i];
  return leaf_return_string(result, value);
}

LEAVES(to_the_end, RELEASES(17, 17), "java/lang/StringLatin1", {"indexOf", "([BII)I", index_of_char});
LEAVES(in_range, RELEASES(21, 25), "java/lang/StringLatin1", {"indexOf", "([BIII)I", index_of_char_before});
LEAVES(latin1, RELEASES(17, 25), "java/lang/StringLatin1", {"lastIndexOf", "([BII)I", last_index_of_char},
       {"indexOf", "([BI[BII)I", index_of_text}, {"replace", "([BCC)Ljava/lang/String;", replace_char});

// ---- StringBuilder

// Gives the builder room for `count` characters, and at least twice what it had and two more, as Java would.
static GcRef grow(Handle builder, GcRef old, int64_t count, bool latin1) {
  int64_t size_bytes = MAX(count << !latin1, 2 * (int64_t)gc_array_length(old) + (2 << !latin1));
  GcRef value = size_bytes <= INT32_MAX ? leaf_try_new_array(class_of(old), (int32_t)size_bytes) : GC_NULL;
  if (value != GC_NULL) {
    memcpy(array_bytes(value), array_bytes(old), gc_array_length(old));
    gc_store(jdk_field_address(handle_get(builder), JDK_BUILDER_VALUE), value);
  }
  return value;
}

// Appends if the builder has a wide enough coding, and returns the builder.
static inline bool append(const Slot *arguments, Slot *result, StringView text) {
  Handle builder = {(GcRef *)&arguments[0].ref};
  GcRef value = field_get_reference(builder, JDK_BUILDER_VALUE);
  bool latin1 = !field_get_boolean(builder, JDK_BUILDER_CODER);
  int32_t count = field_get_int(builder, JDK_BUILDER_COUNT);
  int64_t new_count = (int64_t)(uint32_t)count + text.length;
  TRY(value != GC_NULL && latin1 <= text.latin1);
  if (UNLIKELY(new_count > gc_array_length(value) >> !latin1))
    TRY((value = grow(builder, value, new_count, latin1)) != GC_NULL);
  text_copy(array_bytes(value), count, latin1, text);
  field_set_int(builder, JDK_BUILDER_COUNT, count + text.length);
  result->ref = arguments[0].ref;
  return true;
}

LEAF(append_string) {
  return has_text(arguments[1].ref) && append(arguments, result, text_of_string(arguments[1].ref));
}

LEAF(append_char) {
  uint8_t character = arguments[1].i;
  return character == arguments[1].i && append(arguments, result, (StringView){&character, 1, true});
}

LEAF(append_int) {
  return append(arguments, result, text_of_decimal(arguments[1].i, (uint8_t[MAX_DECIMAL_LENGTH]){0}));
}
LEAF(append_long) {
  return append(arguments, result, text_of_decimal(arguments[1].j, (uint8_t[MAX_DECIMAL_LENGTH]){0}));
}

#define APPENDS(Builder) \
  {"append", "(Ljava/lang/String;)L" Builder ";", append_string}, {"append", "(C)L" Builder ";", append_char}, \
      {"append", "(I)L" Builder ";", append_int}, { \
    "append", "(J)L" Builder ";", append_long \
  }

// StringBuffer takes its lock and then comes to the second of these.
LEAVES(builder, RELEASES(17, 25), "java/lang/StringBuilder", APPENDS("java/lang/StringBuilder"));
LEAVES(abstract_builder, RELEASES(17, 25), "java/lang/AbstractStringBuilder",
       APPENDS("java/lang/AbstractStringBuilder"));
