// The parser copies nothing. It notes where each constant starts, and makes a small record of each field and method.
//
// Only the walk over the constant pool is wary of the end of the file. What follows is read without a check, because
// the file is either one of the JDK's own or has just been through format.c, which needs the constants' offsets.
#include "vm/runtime/classes/parser.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/attributes.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/format.h"
#include "vm/runtime/classes/members.h"
#include "vm/runtime/upcalls.h"

enum { HEADER_BYTES = 8 }; // The magic number and two versions.

bool refuse(Refusal *refusal, JdkClass exception, const char *format, ...) {
  if (!refusal->message) {
    va_list arguments;
    va_start(arguments, format);
    *refusal = (Refusal){exception, memory_format_list(format, arguments)};
    va_end(arguments);
  }
  return false;
}

static bool refuse_truncated(Refusal *refusal) {
  return refuse(refusal, JDK_CLASS_FORMAT_ERROR, "Truncated class file");
}

// Returns the offset of what follows the pool, or 0.
static uint32_t index_constants(Class *class, Refusal *refusal) {
  static const uint8_t sizes_bytes[256] = {
      [CONSTANT_UTF8] = 3,           [CONSTANT_INTEGER] = 5,
      [CONSTANT_FLOAT] = 5,          [CONSTANT_LONG] = 9,
      [CONSTANT_DOUBLE] = 9,         [CONSTANT_CLASS] = 3,
      [CONSTANT_STRING] = 3,         [CONSTANT_FIELDREF] = 5,
      [CONSTANT_METHODREF] = 5,      [CONSTANT_INTERFACE_METHODREF] = 5,
      [CONSTANT_NAME_AND_TYPE] = 5,  [CONSTANT_METHOD_HANDLE] = 4,
      [CONSTANT_METHOD_TYPE] = 3,    [CONSTANT_DYNAMIC] = 5,
      [CONSTANT_INVOKE_DYNAMIC] = 5, [CONSTANT_MODULE] = 3,
      [CONSTANT_PACKAGE] = 3,
  };
  ClassFile *file = class->file;
  const uint8_t *bytes = file->bytes.start;
  if (file->bytes.length < HEADER_BYTES + 2)
    return refuse_truncated(refusal);
  uint32_t count = file->constant_count = read_u2(bytes + HEADER_BYTES), at = HEADER_BYTES + 2, index = 1;
  uint32_t *offsets = ARENA_NEW(class->arena, uint32_t, count);
  file->constant_offsets = offsets;
  uint32_t mask = file->offset_mask = file->bytes.length <= UINT16_MAX ? UINT16_MAX : UINT32_MAX, resolvable = 0;
  for (; index < count; index++) {
    if (at + 3 > file->bytes.length)
      return refuse_truncated(refusal);
    uint8_t tag = bytes[at];
    if (sizes_bytes[tag] == 0)
      return refuse(refusal, JDK_CLASS_FORMAT_ERROR, "Unknown constant tag %u in class file %.*s", tag,
                    SYMBOL_ARGS(class->name));
    offsets[index] = at | (resolvable << 16 & ~mask);
    resolvable += tag >= CONSTANT_CLASS && tag != CONSTANT_NAME_AND_TYPE;
    at += sizes_bytes[tag] + (tag == CONSTANT_UTF8 ? read_u2(bytes + at + 1) : 0);
    index += tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE;
  }
  file->resolvable_count = mask == UINT16_MAX ? resolvable : count;
  if (index != count)
    return refuse(refusal, JDK_CLASS_FORMAT_ERROR, "Illegal constant pool size %u in class file %.*s", count,
                  SYMBOL_ARGS(class->name));
  return at <= file->bytes.length ? at : refuse_truncated(refusal);
}

// Returns what follows an element_value (JVMS 4.7.16.1), or NULL if it is not a simple one.
static const uint8_t *skip_element_value(const uint8_t *at) {
  return *at == '[' || *at == '@' ? NULL : at + (*at == 'e' ? 5 : 3);
}

enum { FIELD_STABLE = 1 << 16 };

// The METHOD_* traits, and FIELD_STABLE, that a RuntimeVisibleAnnotations attribute asks for. No member that has one
// of these has an annotation with nested values before it.
static uint32_t read_annotations(const ClassFile *file, Bytes attribute) {
  static const struct {
    char descriptor[60];
    uint32_t trait;
  } known[] = {
#define JDK_ANNOTATION(descriptor, traits) {descriptor, traits},
#include "vm/runtime/library/well_known.def"
  };
  uint32_t traits = 0;
  const uint8_t *end = attribute.start + attribute.length;
  for (const uint8_t *at = attribute.start + 2; at && at + 4 <= end;) {
    uint32_t type = read_u2(at), pairs = read_u2(at + 2);
    if (constant_pool_tag(file, type) != CONSTANT_UTF8)
      break;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
      if (symbol_is(constant_pool_utf8(file, type), known[i].descriptor))
        traits |= known[i].trait;
    for (at += 4; pairs > 0 && at; pairs--)
      at = at + 2 < end ? skip_element_value(at + 2) : NULL;
  }
  return traits;
}

static uint32_t annotation_traits(const AttributeWalker *a) {
  bool counts = a->file->class->privileged && symbol_is(a->name, "RuntimeVisibleAnnotations");
  return counts ? read_annotations(a->file, a->body) : 0;
}

// These two return what follows the member.
static const uint8_t *parse_field(Class *class, const uint8_t *at, Field *field) {
  enum { FLAGS = 0x50df }; // Those that JVMS 4.5 defines.
  *field = (Field){.holder = class, .file_offset = at - class->file->bytes.start, .flags = read_u2(at) & FLAGS};
  field->type = type_of_descriptor(field_descriptor(field).bytes[0]);
  AttributeWalker a = attribute_walker_start(class->file, at + 6);
  while (attribute_walker_next(&a)) {
    field->stable |= (annotation_traits(&a) & FIELD_STABLE) != 0;
    field->flags |= symbol_is(a.name, "Synthetic") ? ACC_SYNTHETIC : 0;
  }
  return a.next;
}

// JVMS 2.9.3.
static bool is_signature_polymorphic(const Method *method) {
  return (method->flags & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS) &&
         class_name_is_polymorphic(method->holder->name);
}

static const uint8_t *parse_method(Class *class, const uint8_t *at, Method *method) {
  enum { FLAGS = 0x1dff }; // Those that JVMS 4.6 defines.
  method->holder = class;
  method->file = class->file;
  method->file_offset = at - class->file->bytes.start;
  method->flags = read_u2(at) & FLAGS;
  method->vtable_index = NO_VTABLE_INDEX;
  Symbol name = method_name(method), descriptor = method_descriptor(method);
  if (symbol_is(name, "<init>")) {
    method->traits = METHOD_CONSTRUCTOR;
  } else if (symbol_is(name, "<clinit>")) {
    method->traits = METHOD_CLASS_INITIALIZER;
    method->flags = ACC_STATIC | (method->flags & ACC_STRICT);
  } else if (is_signature_polymorphic(method)) {
    method->traits = METHOD_SIGNATURE_POLYMORPHIC;
  }
  method->traits |= class->hidden ? METHOD_HIDDEN : 0;
  method->key = members_key(name, descriptor);
  MethodShape shape = descriptor_shape(descriptor);
  method->argument_slots = shape.slot_count + !(method->flags & ACC_STATIC);
  method->result_type = shape.result_type;
  method->entry = compiler_bridge;
  class->has_defaults |= !(method->flags & (ACC_STATIC | ACC_ABSTRACT));

  AttributeWalker a = attribute_walker_start(class->file, at + 6);
  while (attribute_walker_next(&a)) {
    if (symbol_is(a.name, "Code")) {
      method->max_stack = read_u2(a.body.start);
      method->max_locals = read_u2(a.body.start + 2);
      method->bytecode_length = read_u4(a.body.start + 4);
      method->bytecode = a.body.start + 8;
    } else {
      method->traits |= (uint8_t)annotation_traits(&a);
      method->flags |= symbol_is(a.name, "Synthetic") ? ACC_SYNTHETIC : 0;
    }
  }
  return a.next;
}

static void index_bootstraps(Class *class) {
  Bytes attribute = class_attribute(class, "BootstrapMethods");
  if (!attribute.start)
    return;
  uint32_t count = read_u2(attribute.start), *offsets = ARENA_NEW(class->arena, uint32_t, count);
  const uint8_t *row = attribute.start + 2;
  for (uint32_t i = 0; i < count; i++, row += 4 + 2 * read_u2(row + 2))
    offsets[i] = row - class->file->bytes.start;
  class->file->bootstrap_offsets = offsets;
}

static void parse_after_constants(Class *class, const uint8_t *at) {
  class->flags = format_class_flags(class->file, read_u2(at));
  class->file->this_index = read_u2(at + 2);
  class->file->super_index = read_u2(at + 4);
  class->name = constant_pool_symbol(class->file, class->file->this_index);
  class->interface_count = read_u2(at + 6);
  class->file->interfaces_offset = at + 8 - class->file->bytes.start;
  at += 8 + 2 * class->interface_count;

  class->field_count = read_u2(at);
  class->fields = ARENA_NEW(class->arena, Field, class->field_count);
  at += 2;
  for (uint32_t i = 0; i < class->field_count; i++)
    at = parse_field(class, at, &class->fields[i]);

  class->method_count = read_u2(at);
  class->methods = class->file->methods = ARENA_NEW(class->arena, Method, class->method_count);
  at += 2;
  for (uint32_t i = 0; i < class->method_count; i++)
    at = parse_method(class, at, &class->methods[i]);

  class->file->attributes_offset = at - class->file->bytes.start;
  index_bootstraps(class);
}

bool parser_parse(Class *class, Refusal *refusal) {
  class->file = &class->first_file;
  class->file->class = class;
  class->file->arena = class->arena;
  if (!class->name.bytes)
    class->name = symbol_of("<Unknown>");
  if (class->file->bytes.length < HEADER_BYTES)
    return refuse_truncated(refusal);
  class->file->minor_version = read_u2(class->file->bytes.start + 4);
  class->file->major_version = read_u2(class->file->bytes.start + 6);
  TRY(format_check_header(class, refusal));
  uint32_t pool_end = index_constants(class, refusal);
  TRY(pool_end != 0);
  TRY(class->file->trusted || format_check(class, pool_end, refusal));
  parse_after_constants(class, class->file->bytes.start + pool_end);
  return members_index(class, refusal);
}

Symbol parser_interface_name(const Class *class, size_t index) {
  return constant_pool_symbol(class->file,
                              read_u2(class->file->bytes.start + class->file->interfaces_offset + 2 * index));
}
