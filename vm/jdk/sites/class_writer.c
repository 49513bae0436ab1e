// Each part of the class file (JVMS 4.1) grows in a section of its own, and they are joined at the end. Constants are
// not shared: the classes are tiny, and looking for a twin would cost more than it saved.
#include "vm/jdk/sites/class_writer.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/library/boxing.h"
#include "vm/runtime/loading/loader.h"

#include <stdio.h>

enum { OBJECT_CLASS = 4, CODE_NAME = 5, JAVA_17 = 61 };

static void put(Section *section, const void *bytes, size_t length) { buffer_append(&section->data, bytes, length); }

static void put_u1(Section *section, uint8_t value) { put(section, &value, 1); }
static void put_u2(Section *section, uint16_t value) { put(section, (uint8_t[]){value >> 8, value}, 2); }

static void put_u4(Section *section, uint32_t value) {
  put_u2(section, value >> 16);
  put_u2(section, value);
}

static void put_section(Section *file, const Section *section) {
  put_u2(file, section->count);
  put(file, section->data.bytes, section->data.size_bytes);
}

static ConstantIndex constant(ClassWriter *w, ConstantTag tag, uint16_t first) {
  put_u1(&w->constants, tag);
  put_u2(&w->constants, first);
  return w->constants.count++;
}

static ConstantIndex pair(ClassWriter *w, ConstantTag tag, ConstantIndex first, ConstantIndex second) {
  ConstantIndex index = constant(w, tag, first);
  put_u2(&w->constants, second);
  return index;
}

static ConstantIndex utf8(ClassWriter *w, Symbol text) {
  CHECK(text.length <= UINT16_MAX, "a constant is too long");
  ConstantIndex index = constant(w, CONSTANT_UTF8, text.length);
  put(&w->constants, text.bytes, text.length);
  return index;
}

ConstantIndex writer_class(ClassWriter *w, Symbol name) { return constant(w, CONSTANT_CLASS, utf8(w, name)); }

ClassWriter writer_start(const char *name) {
  ClassWriter w = {.constants.count = 1};
  writer_class(&w, symbol_of(name));
  writer_class(&w, symbol_of("java/lang/Object"));
  utf8(&w, symbol_of("Code"));
  return w;
}

void writer_free(ClassWriter *w) {
  free(w->constants.data.bytes);
  free(w->interfaces.data.bytes);
  free(w->fields.data.bytes);
  free(w->methods.data.bytes);
  free(w->code.data.bytes);
  free(w->handlers.data.bytes);
}

void writer_add_interface(ClassWriter *w, Symbol name) {
  put_u2(&w->interfaces, writer_class(w, name));
  w->interfaces.count++;
}

static void add_member(ClassWriter *w, Section *section, uint16_t flags, Symbol name, Symbol descriptor,
                       uint16_t attribute_count) {
  put_u2(section, flags);
  put_u2(section, utf8(w, name));
  put_u2(section, utf8(w, descriptor));
  put_u2(section, attribute_count);
  section->count++;
}

void writer_add_field(ClassWriter *w, uint16_t flags, Symbol name, Symbol descriptor) {
  add_member(w, &w->fields, flags, name, descriptor, 0);
}

void writer_end_method(ClassWriter *w, uint16_t flags, Symbol name, Symbol descriptor, uint16_t max_stack) {
  Section *methods = &w->methods;
  add_member(w, methods, flags, name, descriptor, w->code.data.size_bytes > 0);
  if (w->code.data.size_bytes == 0)
    return;
  put_u2(methods, CODE_NAME);
  put_u4(methods, 12 + w->code.data.size_bytes + w->handlers.data.size_bytes);
  put_u2(methods, max_stack);
  put_u2(methods, descriptor_shape(descriptor).slot_count + !(flags & ACC_STATIC));
  put_u4(methods, w->code.data.size_bytes);
  put(methods, w->code.data.bytes, w->code.data.size_bytes);
  put_section(methods, &w->handlers);
  put_u2(methods, 0); // No attributes.
  w->code.data.size_bytes = w->handlers.data.size_bytes = w->handlers.count = 0;
}

bool writer_define(Thread *t, ClassWriter *w, ClassFile *host, Method **out) {
  Section *file = &w->code; // It is free now.
  put_u4(file, 0xcafebabe);
  put_u4(file, JAVA_17);
  put_section(file, &w->constants);
  put_u2(file, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC);
  put_u2(file, THIS_CLASS);
  put_u2(file, OBJECT_CLASS);
  put_section(file, &w->interfaces);
  put_section(file, &w->fields);
  put_section(file, &w->methods);
  put_u2(file, 0);
  Class *class;
  TRY(loader_define_hidden(t, host, (Bytes){file->data.bytes, file->data.size_bytes}, &class));
  *out = &class->methods[0];
  return class_initialize(t, class);
}

// ---- Instructions

void emit(ClassWriter *w, Opcode opcode) { put_u1(&w->code, opcode); }

void emit_with_u2(ClassWriter *w, Opcode opcode, uint16_t operand) {
  emit(w, opcode);
  put_u2(&w->code, operand);
}

void emit_string(ClassWriter *w, Symbol text) {
  emit_with_u2(w, OP_LDC_W, constant(w, CONSTANT_STRING, utf8(w, text)));
}

void emit_int(ClassWriter *w, int32_t value) {
  emit_with_u2(w, OP_LDC_W, pair(w, CONSTANT_INTEGER, (uint32_t)value >> 16, (uint16_t)value));
}

Branch emit_branch(ClassWriter *w, Opcode opcode) {
  Branch branch = {w->code.data.size_bytes};
  emit_with_u2(w, opcode, 0);
  return branch;
}

void emit_target(ClassWriter *w, Branch branch) {
  size_t distance = w->code.data.size_bytes - branch.bci;
  memcpy(w->code.data.bytes + branch.bci + 1, (uint8_t[]){distance >> 8, distance}, 2);
}

void writer_catch_all_since(ClassWriter *w, Branch start) {
  put_u2(&w->handlers, start.bci);
  put_u2(&w->handlers, w->code.data.size_bytes);
  put_u2(&w->handlers, w->code.data.size_bytes);
  put_u2(&w->handlers, 0);
  w->handlers.count++;
}

// The loads and the returns each come in the order int, long, float, double, reference, and then void.
static Opcode typed(Opcode for_int, BasicType type) {
  static const uint8_t distances[] = {
      [TYPE_LONG] = 1, [TYPE_FLOAT] = 2, [TYPE_DOUBLE] = 3, [TYPE_REFERENCE] = 4, [TYPE_VOID] = 5};
  return (Opcode)(for_int + distances[type]);
}

void emit_return(ClassWriter *w, BasicType type) { emit(w, typed(OP_IRETURN, type)); }

uint32_t emit_load(ClassWriter *w, BasicType type, uint32_t slot) {
  emit(w, typed(OP_ILOAD, type));
  put_u1(&w->code, slot);
  return slot + type_slot_count(type);
}

void emit_member(ClassWriter *w, Opcode opcode, ConstantTag tag, ConstantIndex class, Symbol name, Symbol descriptor) {
  ConstantIndex name_index = utf8(w, name);
  emit_with_u2(w, opcode, pair(w, tag, class, pair(w, CONSTANT_NAME_AND_TYPE, name_index, utf8(w, descriptor))));
  if (opcode == OP_INVOKEINTERFACE)
    put(&w->code, (uint8_t[]){1 + descriptor_shape(descriptor).slot_count, 0}, 2);
}

void emit_call(ClassWriter *w, Opcode opcode, const char *class, const char *name, const char *descriptor) {
  emit_member(w, opcode, CONSTANT_METHODREF, writer_class(w, symbol_of(class)), symbol_of(name), symbol_of(descriptor));
}

void emit_box_call(ClassWriter *w, BasicType type, const char *name, int count, const char *result) {
  char descriptor[32], letters[] = {type_letter(type), type_letter(type)};
  snprintf(descriptor, sizeof descriptor, "(%.*s)%s", count, letters, result);
  ConstantIndex box = writer_class(w, jdk_class_name(box_class(type)));
  emit_member(w, OP_INVOKESTATIC, CONSTANT_METHODREF, box, symbol_of(name), symbol_of(descriptor));
}

void emit_box(ClassWriter *w, BasicType type) {
  if (type == TYPE_REFERENCE)
    return;
  AUTO_FREE char *box = memory_format("L%.*s;", SYMBOL_ARGS(jdk_class_name(box_class(type))));
  emit_box_call(w, type, "valueOf", 1, box);
}

void emit_unbox(ClassWriter *w, JdkClass holder, BasicType type) {
  char name[16], descriptor[] = {'(', ')', type_letter(type), '\0'};
  snprintf(name, sizeof name, "%sValue", type_keyword(type));
  ConstantIndex class = writer_class(w, jdk_class_name(holder));
  emit_with_u2(w, OP_CHECKCAST, class);
  emit_member(w, OP_INVOKEVIRTUAL, CONSTANT_METHODREF, class, symbol_of(name), symbol_of(descriptor));
}
