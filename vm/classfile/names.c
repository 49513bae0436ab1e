// One pass over the bytes for each question.
#include "vm/classfile/names.h"

#include "gc/base/utf8.h"
#include "vm/classfile/descriptor.h"

bool names_is_utf8(Symbol text, bool allow_overlong) {
  const uint8_t *at = (const uint8_t *)text.bytes, *end = at + text.length;
  while (at < end) {
    if (*at - 1U < 0x7f) {
      at++;
      continue;
    }
    const uint8_t *start = at;
    uint32_t value = utf8_decode(&at, end);
    if (value == UTF8_MALFORMED || at - start == 1 || at - start == UTF8_MAX_BYTES)
      return false;
    if (!allow_overlong && (at - start == 3 ? value < 0x800 : value != 0 && value < 0x80))
      return false;
  }
  return true;
}

// The length of the unqualified name (JVMS 4.2.2) that starts at `start`.
static uint32_t unqualified_length(Symbol text, uint32_t start) {
  static const bool ends_name[256] = {['.'] = true, [';'] = true, ['['] = true, ['/'] = true};
  uint32_t end = start;
  while (end < text.length && !ends_name[(uint8_t)text.bytes[end]])
    end++;
  return end - start;
}

// These two return where the thing at `start` ends, or 0 if it is malformed.
static uint32_t skip_qualified_name(Symbol text, uint32_t start) {
  for (;; start++) {
    uint32_t length = unqualified_length(text, start);
    if (length == 0)
      return 0;
    start += length;
    if (start == text.length || text.bytes[start] != '/')
      return start;
  }
}

static uint32_t skip_field_type(Symbol text, uint32_t start) {
  uint32_t dimensions = descriptor_dimensions(symbol_slice(text, start, text.length)), at = start + dimensions;
  if (dimensions > MAX_ARRAY_DIMENSIONS || at == text.length)
    return 0;
  if (text.bytes[at] != 'L')
    return type_of_descriptor(text.bytes[at]) < TYPE_REFERENCE ? at + 1 : 0;
  at = skip_qualified_name(text, at + 1);
  return at != 0 && at < text.length && text.bytes[at] == ';' ? at + 1 : 0;
}

bool names_is_field_name(Symbol name) { return name.length > 0 && unqualified_length(name, 0) == name.length; }

bool names_is_method_name(Symbol name) {
  if (symbol_is(name, "<init>") || symbol_is(name, "<clinit>"))
    return true;
  return names_is_field_name(name) && !memchr(name.bytes, '<', name.length) && !memchr(name.bytes, '>', name.length);
}

bool names_is_field_descriptor(Symbol descriptor) {
  return descriptor.length > 0 && skip_field_type(descriptor, 0) == descriptor.length;
}

bool names_is_class_name(Symbol name) {
  if (symbol_starts_with(name, "["))
    return names_is_field_descriptor(name);
  return name.length > 0 && skip_qualified_name(name, 0) == name.length;
}

bool names_is_method_descriptor(Symbol descriptor) {
  if (!symbol_starts_with(descriptor, "("))
    return false;
  uint32_t at = 1, slots = 0;
  while (at < descriptor.length && descriptor.bytes[at] != ')') {
    slots += type_slot_count(type_of_descriptor(descriptor.bytes[at]));
    at = skip_field_type(descriptor, at);
    if (at == 0 || slots > MAX_ARGUMENT_SLOTS)
      return false;
  }
  if (at == descriptor.length)
    return false;
  Symbol result = symbol_slice(descriptor, at + 1, descriptor.length);
  return symbol_is(result, "V") || names_is_field_descriptor(result);
}
