// The equals, hashCode and toString of records: what ObjectMethods does, as one static method of a nestmate.
//
// The components are visited in the JDK's order and through the same library methods, so that side effects and stack
// traces are the same.
#include "gc/base/memory.h"
#include "vm/jdk/sites/class_writer.h"
#include "vm/jdk/sites/common_sites.h"

#define STRING "Ljava/lang/String;"

enum { FIRST_GETTER = 2, MAX_COMPONENTS = 255 };

typedef struct {
  Class *class;
  uint32_t count;
  const Field *components[MAX_COMPONENTS];
} Record;

// Succeeds if the arguments are the caller, the names of some of its instance fields, and getters of those fields.
static bool read_components(const Site *site, Record *record) {
  Class *class = record->class = site->caller;
  uint16_t names_index = site_argument(site, 1, CONSTANT_STRING);
  if (site_argument(site, 0, CONSTANT_CLASS) != site->file->this_index || !names_index || class->hidden ||
      site->bootstrap.argument_count > FIRST_GETTER + MAX_COMPONENTS)
    return false;
  Symbol names = constant_pool_symbol(site->file, names_index);
  for (record->count = 0; FIRST_GETTER + record->count < site->bootstrap.argument_count; record->count++) {
    uint16_t index = site_argument(site, FIRST_GETTER + record->count, CONSTANT_METHOD_HANDLE);
    if (!index || constant_pool_method_handle(site->file, index).kind != REF_GET_FIELD)
      return false;
    MemberRef member = constant_pool_member(site->file, constant_pool_method_handle(site->file, index).member_index);
    const Field *field = class_declared_field(class, member.name, member.descriptor);
    const char *separator = memchr(names.bytes, ';', names.length);
    uint32_t length = separator ? separator - names.bytes : names.length;
    if (member.class_index != site->file->this_index || !field || (field->flags & ACC_STATIC) ||
        !symbol_equals(symbol_slice(names, 0, length), member.name))
      return false;
    names = symbol_slice(names, length + (separator != NULL), names.length);
    record->components[record->count] = field;
  }
  return names.length == 0;
}

static void emit_component(ClassWriter *w, const Field *field, uint32_t slot) {
  ConstantIndex record = writer_class(w, field->holder->name);
  emit_load(w, TYPE_REFERENCE, slot);
  if (slot > 0)
    emit_with_u2(w, OP_CHECKCAST, record);
  emit_member(w, OP_GETFIELD, CONSTANT_FIELDREF, record, field_name(field), field_descriptor(field));
}

// Returns `answer` unless the branch is taken.
static void emit_answer_unless(ClassWriter *w, Opcode branch, bool answer) {
  Branch taken = emit_branch(w, branch);
  emit(w, answer ? OP_ICONST_1 : OP_ICONST_0);
  emit(w, OP_IRETURN);
  emit_target(w, taken);
}

static void emit_equals(ClassWriter *w, const Record *record) {
  emit(w, OP_ALOAD_0);
  emit(w, OP_ALOAD_1);
  emit_answer_unless(w, OP_IF_ACMPNE, true);
  emit(w, OP_ALOAD_1);
  emit_with_u2(w, OP_INSTANCEOF, writer_class(w, record->class->name));
  emit_answer_unless(w, OP_IFNE, false);
  for (uint32_t i = record->count; i-- > 0;) {
    BasicType type = record->components[i]->type;
    emit_component(w, record->components[i], 0);
    emit_component(w, record->components[i], 1);
    Opcode if_equal = OP_IFEQ;
    if (type == TYPE_REFERENCE) {
      emit_call(w, OP_INVOKESTATIC, "java/util/Objects", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
      if_equal = OP_IFNE;
    } else if (type == TYPE_FLOAT || type == TYPE_DOUBLE) {
      emit_box_call(w, type, "compare", 2, "I");
    } else if (type == TYPE_LONG) {
      emit(w, OP_LCMP);
    } else {
      if_equal = OP_IF_ICMPEQ;
    }
    emit_answer_unless(w, if_equal, false);
  }
  emit(w, OP_ICONST_1);
  emit(w, OP_IRETURN);
}

static void emit_hash_code(ClassWriter *w, const Record *record) {
  if (record->count == 0)
    emit(w, OP_ICONST_0);
  for (uint32_t i = 0; i < record->count; i++) {
    BasicType type = record->components[i]->type;
    if (i > 0) {
      emit_with_u2(w, OP_SIPUSH, 31);
      emit(w, OP_IMUL);
    }
    emit_component(w, record->components[i], 0);
    if (type == TYPE_REFERENCE)
      emit_call(w, OP_INVOKESTATIC, "java/util/Objects", "hashCode", "(Ljava/lang/Object;)I");
    else
      emit_box_call(w, type, "hashCode", 1, "I");
    if (i > 0)
      emit(w, OP_IADD);
  }
  emit(w, OP_IRETURN);
}

static void emit_append(ClassWriter *w) {
  emit_call(w, OP_INVOKEVIRTUAL, "java/lang/StringBuilder", "append", "(" STRING ")Ljava/lang/StringBuilder;");
}

static void emit_to_string(ClassWriter *w, const Record *record) {
  emit_with_u2(w, OP_NEW, writer_class(w, symbol_of("java/lang/StringBuilder")));
  emit(w, OP_DUP);
  emit_with_u2(w, OP_SIPUSH, 16 * (record->count + 2));
  emit_call(w, OP_INVOKESPECIAL, "java/lang/StringBuilder", "<init>", "(I)V");
  emit_with_u2(w, OP_LDC_W, writer_class(w, record->class->name));
  emit_call(w, OP_INVOKEVIRTUAL, "java/lang/Class", "getSimpleName", "()" STRING);
  emit_append(w);
  for (uint32_t i = 0; i < record->count; i++) {
    const Field *field = record->components[i];
    AUTO_FREE char *label = memory_format("%s%.*s=", i == 0 ? "[" : ", ", SYMBOL_ARGS(field_name(field)));
    emit_string(w, symbol_of(label));
    emit_append(w);
    emit_component(w, field, 0);
    if (field->type == TYPE_REFERENCE)
      emit_call(w, OP_INVOKESTATIC, "java/util/Objects", "toString", "(Ljava/lang/Object;)" STRING);
    else
      emit_box_call(w, field->type, "toString", 1, STRING);
    emit_append(w);
  }
  emit_string(w, symbol_of(record->count == 0 ? "[]" : "]"));
  emit_append(w);
  emit_call(w, OP_INVOKEVIRTUAL, "java/lang/StringBuilder", "toString", "()" STRING);
  emit(w, OP_ARETURN);
}

bool record_site_link(Thread *t, const Site *site, CallSite *out) {
  static const struct {
    const char *name, *after_record;
    void (*emit)(ClassWriter *w, const Record *record);
  } methods[] = {{"equals", "Ljava/lang/Object;)Z", emit_equals},
                 {"hashCode", ")I", emit_hash_code},
                 {"toString", ")" STRING, emit_to_string}};
  Record record;
  if (site->file->bytes.length > UINT16_MAX || !read_components(site, &record)) // So no label is too long.
    return true;
  for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
    AUTO_FREE char *descriptor = memory_format("(L%.*s;%s", SYMBOL_ARGS(record.class->name), methods[i].after_record);
    if (!symbol_is(site->name, methods[i].name) || !symbol_is(site->descriptor, descriptor))
      continue;
    AUTO_FREE char *name = memory_format("%.*s$$Record", SYMBOL_ARGS(record.class->name));
    CLASS_WRITER(w, name);
    methods[i].emit(&w, &record);
    writer_end_method(&w, ACC_STATIC, site->name, site->descriptor, 4);
    return writer_define(t, &w, site->file, &out->invoker);
  }
  return true;
}
