// The run-time constant pool (JVMS 5.1): reading its entries, and resolving them (JVMS 5.4.3).
//
// Reading needs no resolution. Each `resolve` remembers its result, or its LinkageError, and initializes no class.
// Its `peek` twin gives the same result if there is one already, and otherwise NULL; it never collects or blocks.
#pragma once

#include "vm/runtime/classes/class.h"

typedef enum {
  CONSTANT_NONE = 0, // Index 0, and the entry after a long or a double.
  CONSTANT_UTF8 = 1,
  CONSTANT_INTEGER = 3,
  CONSTANT_FLOAT = 4,
  CONSTANT_LONG = 5,
  CONSTANT_DOUBLE = 6,
  CONSTANT_CLASS = 7,
  CONSTANT_STRING = 8,
  CONSTANT_FIELDREF = 9,
  CONSTANT_METHODREF = 10,
  CONSTANT_INTERFACE_METHODREF = 11,
  CONSTANT_NAME_AND_TYPE = 12,
  CONSTANT_METHOD_HANDLE = 15,
  CONSTANT_METHOD_TYPE = 16,
  CONSTANT_DYNAMIC = 17,
  CONSTANT_INVOKE_DYNAMIC = 18,
  CONSTANT_MODULE = 19, // These two stand only in a module-info, which is no class.
  CONSTANT_PACKAGE = 20,
} ConstantTag;

// JVMS table 4.4-C.
static inline bool constant_is_loadable(ConstantTag tag) {
  return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
         (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

// JVMS 5.4.3.5.
typedef enum {
  REF_GET_FIELD = 1,
  REF_GET_STATIC,
  REF_PUT_FIELD,
  REF_PUT_STATIC,
  REF_INVOKE_VIRTUAL,
  REF_INVOKE_STATIC,
  REF_INVOKE_SPECIAL,
  REF_NEW_INVOKE_SPECIAL,
  REF_INVOKE_INTERFACE,
} ReferenceKind;

// The bytes after the tag.
static inline const uint8_t *constant_pool_body(const ClassFile *file, uint32_t index) {
  return file->bytes.start + (file->constant_offsets[index] & file->offset_mask) + 1;
}

// Takes any index at all.
static inline ConstantTag constant_pool_tag(const ClassFile *file, uint32_t index) {
  bool present = index < file->constant_count && file->constant_offsets[index];
  return present ? (ConstantTag)constant_pool_body(file, index)[-1] : CONSTANT_NONE;
}

// An integer, float, long or double.
static inline Slot constant_pool_number(const ClassFile *file, uint32_t index) {
  const uint8_t *body = constant_pool_body(file, index);
  return body[-1] >= CONSTANT_LONG ? (Slot){.bits = read_u8(body)} : (Slot){.i = read_s4(body)};
}

// The name in a Class, the text of a String, or the descriptor in a MethodType.
static inline Symbol constant_pool_symbol(const ClassFile *file, uint32_t index) {
  return constant_pool_utf8(file, read_u2(constant_pool_body(file, index)));
}

// A Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic.
typedef struct {
  union {
    uint16_t class_index;
    uint16_t bootstrap_index;
  };
  Symbol name, descriptor;
} MemberRef;

static inline MemberRef constant_pool_member(const ClassFile *file, uint32_t index) {
  const uint8_t *body = constant_pool_body(file, index);
  const uint8_t *name_and_type = constant_pool_body(file, read_u2(body + 2));
  return (MemberRef){{read_u2(body)},
                     constant_pool_utf8(file, read_u2(name_and_type)),
                     constant_pool_utf8(file, read_u2(name_and_type + 2))};
}

typedef struct {
  ReferenceKind kind;
  uint16_t member_index;
} MethodHandleRef;

static inline MethodHandleRef constant_pool_method_handle(const ClassFile *file, uint32_t index) {
  const uint8_t *body = constant_pool_body(file, index);
  return (MethodHandleRef){(ReferenceKind)body[0], read_u2(body + 1)};
}

// A row of BootstrapMethods. Argument i is the constant at `read_u2(arguments + 2 * i)`.
typedef struct {
  uint16_t method_handle_index, argument_count;
  const uint8_t *arguments;
} Bootstrap;

static inline Bootstrap constant_pool_bootstrap(const ClassFile *file, uint32_t bootstrap_index) {
  const uint8_t *row = file->bytes.start + file->bootstrap_offsets[bootstrap_index];
  return (Bootstrap){read_u2(row), read_u2(row + 2), row + 4};
}

MUST_CHECK bool constant_pool_resolve_class(Thread *t, ClassFile *file, uint32_t index, Class **out);
Class *constant_pool_peek_class(const ClassFile *file, uint32_t index);

// These take the instruction, and the method that it is in, and make the instruction's linking checks too: static or
// not, who may write a final field. For invokespecial the result is the method to run, which may be abstract. A
// signature-polymorphic method resolves to its one declaration.
MUST_CHECK bool constant_pool_resolve_field(Thread *t, const Method *caller, Opcode opcode, uint32_t index,
                                            Field **out);
Field *constant_pool_peek_field(const Method *caller, Opcode opcode, uint32_t index);
MUST_CHECK bool constant_pool_resolve_method(Thread *t, const Method *caller, Opcode opcode, uint32_t index,
                                             Method **out);
Method *constant_pool_peek_method(const Method *caller, Opcode opcode, uint32_t index);

// Resolves a String, MethodType, MethodHandle or Dynamic to an index for `class_constant`. A Dynamic of primitive type
// is held boxed. The peek returns -1 for none.
MUST_CHECK bool constant_pool_resolve_constant(Thread *t, ClassFile *file, uint32_t index, int32_t *out);
int32_t constant_pool_peek_constant(const ClassFile *file, uint32_t index);
