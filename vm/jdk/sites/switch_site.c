// Switches on patterns: what SwitchBootstraps does, as one static method of a nestmate.
//
// The method takes the value and the index of the first label to try, and gives the index of the first that matches:
// -1 for null, and the number of labels if none does. It tests the labels one after another, as the JDK's does.
#include "gc/base/memory.h"
#include "vm/classfile/descriptor.h"
#include "vm/jdk/sites/class_writer.h"
#include "vm/jdk/sites/common_sites.h"

enum { MAX_LABELS = 500 }; // So many fit in one method.

typedef struct {
  const Site *site;
  ClassWriter *w;
  Class *selector;
  bool of_enum; // Its strings name constants of the selector.
} PatternSwitch;

// Argument `position` of a Dynamic that calls `owner.of` with `count` of them, as javac writes a description; else 0.
static uint16_t described(const ClassFile *file, uint16_t index, const char *owner, size_t position, size_t count) {
  if (constant_pool_tag(file, index) != CONSTANT_DYNAMIC)
    return 0;
  Bootstrap row = constant_pool_bootstrap(file, constant_pool_member(file, index).bootstrap_index);
  bool as_expected =
      row.argument_count == 1 + count &&
      site_handle_names(file, row.method_handle_index, "java/lang/invoke/ConstantBootstraps", "invoke") &&
      site_handle_names(file, read_u2(row.arguments), owner, "of");
  return as_expected ? read_u2(row.arguments + 2 + 2 * position) : 0;
}

// Emits a test that the value is an instance of a class, and returns the branch for when it is not.
static Branch emit_is_a(ClassWriter *w, Symbol class) {
  emit(w, OP_ALOAD_0);
  emit_with_u2(w, OP_INSTANCEOF, writer_class(w, class));
  return emit_branch(w, OP_IFEQ);
}

// Ends the tests of a label: `fails` is the last. The label is the answer, unless the switch restarts after it.
static void emit_answer(ClassWriter *w, uint16_t position, Opcode fails) {
  Branch differs = emit_branch(w, fails);
  emit(w, OP_ILOAD_1);
  emit_with_u2(w, OP_SIPUSH, position);
  Branch passed = emit_branch(w, OP_IF_ICMPGT);
  emit_with_u2(w, OP_SIPUSH, position);
  emit(w, OP_IRETURN);
  emit_target(w, differs);
  emit_target(w, passed);
}

// The value is that string or, if there is a class, its constant of that name.
static void emit_text_label(ClassWriter *w, uint16_t position, const Class *enum_class, Symbol text) {
  Branch other = emit_is_a(w, enum_class ? enum_class->name : jdk_class_name(JDK_STRING));
  emit_string(w, text);
  emit(w, OP_ALOAD_0);
  if (enum_class)
    emit_call(w, OP_INVOKEVIRTUAL, "java/lang/Enum", "name", "()Ljava/lang/String;");
  emit_call(w, OP_INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
  emit_answer(w, position, OP_IFEQ);
  emit_target(w, other);
}

static void emit_number_label(ClassWriter *w, uint16_t position, JdkClass box, BasicType type, int32_t number) {
  Branch other = emit_is_a(w, jdk_class_name(box));
  emit(w, OP_ALOAD_0);
  emit_unbox(w, box, type);
  emit_int(w, number);
  emit_answer(w, position, OP_IF_ICMPNE);
  emit_target(w, other);
}

// The qualified name of an enum's constant is EnumDesc.of(ClassDesc.of("Class"), "NAME").
static bool emit_described_label(Thread *t, const PatternSwitch *s, uint16_t position, uint16_t index, bool *served) {
  ClassFile *file = s->site->file;
  uint16_t name = described(file, index, "java/lang/Enum$EnumDesc", 1, 2);
  uint16_t class =
      described(file, described(file, index, "java/lang/Enum$EnumDesc", 0, 2), "java/lang/constant/ClassDesc", 0, 1);
  *served = constant_pool_tag(file, name) == CONSTANT_STRING && constant_pool_tag(file, class) == CONSTANT_STRING;
  if (!*served)
    return true;
  AUTO_FREE char *descriptor = memory_format("L%.*s;", SYMBOL_ARGS(constant_pool_symbol(file, class)));
  Class *type;
  TRY(site_resolve_type(t, s->site, symbol_of(text_replace(descriptor, '.', '/')), &type));
  *served = type->super && type->super->well_known == JDK_ENUM;
  emit_text_label(s->w, position, type, constant_pool_symbol(file, name));
  return true;
}

// Clears `served` for a label of a kind that is left to the JDK.
static bool emit_label(Thread *t, const PatternSwitch *s, uint16_t position, bool *served) {
  ClassFile *file = s->site->file;
  uint16_t index = read_u2(s->site->bootstrap.arguments + 2 * (size_t)position);
  ConstantTag tag = constant_pool_tag(file, index);
  if (tag == CONSTANT_CLASS) {
    Class *class;
    TRY(constant_pool_resolve_class(t, file, index, &class));
    *served = !s->of_enum || class == s->selector;
    emit(s->w, OP_ALOAD_0);
    emit_with_u2(s->w, OP_INSTANCEOF, writer_class(s->w, class->name));
    emit_answer(s->w, position, OP_IFEQ);
  } else if (tag == CONSTANT_STRING) {
    emit_text_label(s->w, position, s->of_enum ? s->selector : NULL, constant_pool_symbol(file, index));
  } else if (s->of_enum) {
    *served = false;
  } else if (tag == CONSTANT_INTEGER) {
    emit_number_label(s->w, position, JDK_NUMBER, TYPE_INT, constant_pool_number(file, index).i);
    emit_number_label(s->w, position, JDK_CHARACTER, TYPE_CHAR, constant_pool_number(file, index).i);
  } else {
    return emit_described_label(t, s, position, index, served);
  }
  return true;
}

static bool link_switch(Thread *t, const Site *site, bool of_enum, CallSite *out) {
  uint16_t count = site->bootstrap.argument_count;
  ParameterWalker value = parameter_walker_start(site->descriptor);
  if (count > MAX_LABELS || site->caller->hidden || !parameter_walker_next(&value) || value.type != TYPE_REFERENCE ||
      !symbol_is(symbol_slice(site->descriptor, 1 + value.descriptor.length, site->descriptor.length), "I)I"))
    return true;
  AUTO_FREE char *name = memory_format("%.*s$$TypeSwitch", SYMBOL_ARGS(site->caller->name));
  CLASS_WRITER(w, name);
  PatternSwitch s = {site, &w, .of_enum = of_enum};
  TRY(site_resolve_type(t, site, value.descriptor, &s.selector));
  emit(&w, OP_ILOAD_1);
  emit_with_u2(&w, OP_SIPUSH, count + 1);
  emit_call(&w, OP_INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I");
  emit(&w, OP_POP);
  emit(&w, OP_ALOAD_0);
  Branch present = emit_branch(&w, OP_IFNONNULL);
  emit(&w, OP_ICONST_M1);
  emit(&w, OP_IRETURN);
  emit_target(&w, present);
  bool served = !of_enum || (s.selector->super && s.selector->super->well_known == JDK_ENUM);
  for (uint16_t i = 0; served && i < count; i++)
    TRY(emit_label(t, &s, i, &served));
  if (!served)
    return true;
  emit_with_u2(&w, OP_SIPUSH, count);
  emit(&w, OP_IRETURN);
  writer_end_method(&w, ACC_STATIC, symbol_of("typeSwitch"), site->descriptor, 2);
  return writer_define(t, &w, site->file, &out->invoker);
}

bool type_switch_site_link(Thread *t, const Site *site, CallSite *out) { return link_switch(t, site, false, out); }
bool enum_switch_site_link(Thread *t, const Site *site, CallSite *out) { return link_switch(t, site, true, out); }
