// Attributes stay in the class file and are searched for when somebody asks, since most are never read.
#include "vm/runtime/classes/attributes.h"

#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/revision.h"

enum { MEMBER_HEADER_BYTES = 6 }; // The flags, the name and the descriptor.

const AttributeRule attribute_rules[ATTRIBUTE_UNKNOWN] = {
#define ATTRIBUTE(name, ...) {#name, sizeof #name - 1, __VA_ARGS__},
#include "vm/runtime/classes/attributes.def"
#undef ATTRIBUTE
};

AttributeId attribute_identify(const ClassFile *file, Symbol name) {
  for (AttributeId id = 0; id < ATTRIBUTE_UNKNOWN; id++) {
    const AttributeRule *rule = &attribute_rules[id];
    if (symbol_equals(name, (Symbol){rule->name, rule->name_length}))
      return file->major_version >= rule->first_version ? id : ATTRIBUTE_UNKNOWN;
  }
  return ATTRIBUTE_UNKNOWN;
}

Bytes attribute_find(const ClassFile *file, const uint8_t *list, const char *name) {
  Symbol wanted = symbol_of(name);
  for (AttributeWalker a = attribute_walker_start(file, list); attribute_walker_next(&a);)
    if (symbol_equals(a.name, wanted) && attribute_identify(file, wanted) != ATTRIBUTE_UNKNOWN)
      return a.body;
  return (Bytes){0};
}

// Array and primitive classes have a file with no bytes.
static Bytes file_attribute(const ClassFile *file, const char *name) {
  return file->bytes.start ? attribute_find(file, file->bytes.start + file->attributes_offset, name) : (Bytes){0};
}

Bytes class_attribute(const Class *class, const char *name) { return file_attribute(class->file, name); }

// `number` counts the fields and then the methods.
static Bytes member_attribute(const ClassFile *file, uint32_t first_offset, uint32_t number, const char *name) {
  uint32_t offset = file == &file->class->first_file ? first_offset : file->revision->member_offsets[number];
  return attribute_find(file, file->bytes.start + offset + MEMBER_HEADER_BYTES, name);
}

Bytes field_attribute(const Field *field, const char *name) {
  if (field->injected)
    return (Bytes){0};
  return member_attribute(field->holder->file, field->file_offset, field - field->holder->fields, name);
}

Bytes method_attribute(const Method *method, const char *name) {
  return member_attribute(method->file, method->file_offset, method->holder->field_count + method_index(method), name);
}

static const uint8_t *code_attributes(const Method *method) {
  static const uint8_t none[2];
  return method->bytecode ? method->bytecode + method->bytecode_length + 2 + 8 * method_handler_count(method) : none;
}

Bytes method_code_attribute(const Method *method, const char *name) {
  return attribute_find(method->file, code_attributes(method), name);
}

bool attribute_lists_class(const ClassFile *file, Bytes list, Symbol name) {
  for (uint32_t at = 2; at < list.length; at += 2)
    if (symbol_equals(constant_pool_symbol(file, read_u2(list.start + at)), name))
      return true;
  return false;
}

Symbol class_file_source(const ClassFile *file) {
  Bytes body = file_attribute(file, "SourceFile");
  return body.start ? constant_pool_utf8(file, read_u2(body.start)) : (Symbol){0};
}

// The rows may be in any order, and in several tables. The line is that of the last row to start at or before `bci`.
int32_t method_line_number(const Method *method, uint32_t bci) {
  if (method->flags & ACC_NATIVE)
    return -2;
  int32_t line = -1;
  uint32_t best_start = 0;
  for (AttributeWalker a = attribute_walker_start(method->file, code_attributes(method)); attribute_walker_next(&a);) {
    if (!symbol_is(a.name, "LineNumberTable"))
      continue;
    for (const uint8_t *row = a.body.start + 2; row < a.next; row += 4) {
      uint32_t start = read_u2(row);
      if (start == bci)
        return read_u2(row + 2);
      if (start < bci && start >= best_start) {
        best_start = start;
        line = read_u2(row + 2);
      }
    }
  }
  return line;
}

Symbol method_local_name(const Method *method, uint32_t slot, uint32_t bci) {
  for (AttributeWalker a = attribute_walker_start(method->file, code_attributes(method)); attribute_walker_next(&a);) {
    if (!symbol_is(a.name, "LocalVariableTable"))
      continue;
    for (const uint8_t *row = a.body.start + 2; row < a.next; row += 10)
      if (read_u2(row + 8) == slot && bci - read_u2(row) <= read_u2(row + 2))
        return constant_pool_utf8(method->file, read_u2(row + 4));
  }
  return (Symbol){0};
}
