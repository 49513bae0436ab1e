// Text in the JDK's two codings, Latin-1 and UTF-16, for the leaves of strings and for concatenation.
#pragma once

#include "vm/jdk/leaves/leaf_support.h"
#include "vm/runtime/heap/java_string.h"

enum { MAX_DECIMAL_LENGTH = 20 }; // Of Long.MIN_VALUE.

static inline StringView text_of_array(GcRef bytes, bool latin1) {
  return (StringView){array_bytes(bytes), gc_array_length(bytes) >> !latin1, latin1};
}

// A String that Unsafe or JNI allocated, and no constructor has run on, has none. Nor has null.
static inline bool has_text(GcRef string) {
  return string != GC_NULL && *(GcRef *)jdk_field_address(string, JDK_STRING_VALUE) != GC_NULL;
}

static inline StringView text_of_string(GcRef string) {
  return text_of_array(*(GcRef *)jdk_field_address(string, JDK_STRING_VALUE),
                       !*(bool *)jdk_field_address(string, JDK_STRING_CODER));
}

// The digits of `value`, written at the end of `room`.
static inline StringView text_of_decimal(int64_t value, uint8_t room[static MAX_DECIMAL_LENGTH]) {
  uint8_t *end = room + MAX_DECIMAL_LENGTH, *first = end;
  uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
  do
    *--first = '0' + rest % 10;
  while ((rest /= 10) != 0);
  if (value < 0)
    *--first = '-';
  return (StringView){first, (int32_t)(end - first), true};
}

// Copies `text` to character `position` of an array of the given coding, which is wide enough for it.
static inline void text_copy(uint8_t *array, size_t position, bool latin1, StringView text) {
  if (latin1 == text.latin1)
    memcpy(array + (position << !latin1), text.bytes, (size_t)text.length << !latin1);
  else
    for (int32_t i = 0; i < text.length; i++)
      ((uint16_t *)array)[position + i] = text.bytes[i];
}

// Gives a new String its contents, as its constructor would, and returns it.
static inline GcRef text_finish_string(GcRef string, GcRef value, bool latin1) {
  gc_store(jdk_field_address(string, JDK_STRING_VALUE), value);
  *(bool *)jdk_field_address(string, JDK_STRING_CODER) = !latin1;
  atomic_thread_fence(memory_order_release);
  return string;
}

// A new byte[] with a copy of Latin-1 text, or GC_NULL as for `leaf_try_new`.
static inline GcRef text_try_new_value(StringView text) {
  GcRef value = leaf_try_new_array(class_of_primitive_array(TYPE_BYTE), text.length);
  if (value != GC_NULL)
    memcpy(array_bytes(value), text.bytes, text.length);
  return value;
}

// Makes a new String of such a `value`, which must not change afterwards, the result of a leaf.
static inline bool leaf_return_string(Slot *result, GcRef value) {
  GcRef string = value == GC_NULL ? GC_NULL : leaf_try_new(jdk_loaded_class(JDK_STRING));
  return string != GC_NULL && leaf_return_new(result, text_finish_string(string, value, true));
}
