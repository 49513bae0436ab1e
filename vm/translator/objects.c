// Fields, arrays, allocation, loadable constants and type tests.
//
// When the optimiser knows the object that a load gives, it still emits the load, marked pure, and notes the object as
// a fact. Whatever can be decided from the fact is decided now, and the loads that nothing needs in the end are removed
// as dead code. So the code never holds an object, and keeps none alive.
#include "vm/runtime/heap/typed_access.h"
#include "vm/translator/translator.h"

static uint32_t pool_index(const Translator *x) {
  return read_u2(x->activation->method->bytecode + x->activation->bci + 1);
}

void check_not_null(Translator *x, Operand *operand) {
  if (operand->non_null)
    return;
  emit_on(x, DO_NULL_CHECK, operand);
  learn_non_null(x, operand);
}

// ---- Constant fields and elements

static uint64_t read_value(GcRef object, size_t offset_bytes, BasicType type) {
  return load_typed(gc_field(object, offset_bytes), type, __ATOMIC_ACQUIRE);
}

static bool writes_final_field(const Method *method) {
  for (uint32_t bci = 0; bci < method->bytecode_length; bci += bytecode_length(method->bytecode, bci)) {
    if (method->bytecode[bci] != OP_PUTSTATIC)
      continue;
    MemberRef member = constant_pool_member(method->file, read_u2(method->bytecode + bci + 1));
    const Field *field = class_declared_field(method->holder, member.name, member.descriptor);
    if (field && field->flags & ACC_FINAL)
      return true;
  }
  return false;
}

// Before Java 9, any method of a class could write its final fields. System has natives that do.
static bool has_fixed_finals(Class *class) {
  enum { JAVA_9 = 53 };
  if (class->finals == FINALS_UNKNOWN) {
    bool written = class->well_known == JDK_SYSTEM;
    for (const Method *each = class->methods;
         class->file->major_version < JAVA_9 && each < class->methods + class->method_count; each++)
      written = written || (!(each->traits & METHOD_CLASS_INITIALIZER) && writes_final_field(each));
    class->finals = written ? FINALS_WRITTEN : FINALS_FIXED;
  }
  return class->finals == FINALS_FIXED;
}

// Whether a field that holds `bits` now always will. Reflection can change most final instance fields; not those of
// records and hidden classes, and the JDK counts on the same for java.lang.invoke. A zero may just be early.
static bool is_settled(const Field *field, uint64_t bits) {
  const Class *holder = field->holder;
  if (field->stable && bits != 0)
    return true;
  if (!(field->flags & ACC_FINAL) || field->stable)
    return false;
  if (field->flags & ACC_STATIC)
    return class_is_initialized(holder) && has_fixed_finals(field->holder);
  if (holder->trusted && class_is_in(holder, JDK_INVOKE_PACKAGE))
    return holder->well_known != JDK_CALL_SITE;
  return bits != 0 && (holder->hidden || (holder->super && holder->super->well_known == JDK_RECORD));
}

// @Stable goes only as deep as the declared type. What a List.of holds may be arrays too, and those do change.
static uint8_t stable_dimensions(const Field *field) {
  uint8_t count = 0;
  while (field->stable && field_descriptor(field).bytes[count] == '[')
    count++;
  return count;
}

// Pushes the result of a load whose value is known.
static void push_known(Translator *x, Node *load, BasicType type, uint64_t bits, uint8_t stable) {
  if (type != TYPE_REFERENCE || bits == GC_NULL) {
    node_remove(load);
    push_constant(x, type, bits);
    return;
  }
  push_result(x, load, type)->stable = stable;
  know_result(x, load, (GcRef)bits);
  if (node_does(load, DO_GET_32))
    load->code.b = GET_KNOWN_OBJECT;
  load->pure = true;
}

// ---- Fields

static void get_field(Translator *x, BasicType type, bool is_static) {
  Operand *object = is_static ? &(Operand){.non_null = true} : operand_pop(x);
  Node *node = emit_on(x, accesses_of[type].get, object);
  node->code.form = is_static ? FORM_S : FORM_R;
  const Field *field = link_node(x, node).field;
  bool is_linked = optimizing(x) && !node->code.unlinked;
  GcRef known = !is_linked         ? GC_NULL
                : is_static        ? class_mirror(field->holder)
                : object->constant ? (GcRef)object->bits
                                   : GC_NULL;
  // On a path that cannot be taken, a constant may be of any class.
  if (known != GC_NULL && (is_static || class_is_subtype(object->class, field->holder))) {
    uint64_t bits = read_value(known, field->offset_bytes, type);
    if (is_settled(field, bits)) {
      push_known(x, node, type, bits, stable_dimensions(field));
      return;
    }
  }
  node->pure = is_linked && object->non_null && !(field->flags & ACC_VOLATILE);
  learn_non_null(x, object);
  push_result(x, node, type);
}

static void put_field(Translator *x, BasicType type, bool is_static) {
  if (type == TYPE_BOOLEAN)
    operand_narrow(x, type);
  Operand *value = operand_pop(x), *object = is_static ? NULL : operand_pop(x);
  Instruction code = {.operation = accesses_of[type].put, .form = is_static ? FORM_S : FORM_R};
  if (object && fits_immediate(value)) {
    code.form = FORM_I;
    code.x = (int32_t)value->bits;
  } else {
    code.b = operand_use(x, value);
  }
  code.a = object ? operand_use(x, object) : 0;
  link_node(x, emit_code(x, code));
  if (object)
    learn_non_null(x, object);
}

void translate_field(Translator *x, Opcode opcode) {
  BasicType type =
      type_of_descriptor(constant_pool_member(x->activation->method->file, pool_index(x)).descriptor.bytes[0]);
  if (opcode == OP_GETFIELD || opcode == OP_GETSTATIC)
    get_field(x, type, opcode == OP_GETSTATIC);
  else
    put_field(x, type, opcode == OP_PUTSTATIC);
}

// ---- Arrays

void translate_array_load(Translator *x, BasicType type) {
  Operand *index = operand_pop(x), *array = operand_pop(x);
  Node *node = emit_on(x, accesses_of[type].load, array);
  node->code.form = index->constant ? FORM_I : FORM_R;
  node->code.x = index->constant ? (int32_t)index->bits : 0;
  node->code.b = index->source;
  if (array->stable && index->constant && class_is_array(array->class) && array->class->element_type == type &&
      index->bits < (uint64_t)gc_array_length((GcRef)array->bits)) {
    uint64_t bits =
        read_value((GcRef)array->bits, GC_ARRAY_ELEMENTS_OFFSET + (index->bits << type_size_shift(type)), type);
    if (bits != 0) {
      push_known(x, node, type, bits, array->stable - 1);
      return;
    }
  }
  learn_non_null(x, array);
  push_result(x, node, type);
}

void translate_array_store(Translator *x, BasicType type) {
  Operand *value = operand_pop(x), *index = operand_pop(x), *array = operand_pop(x);
  Instruction code = {.operation = accesses_of[type].store};
  if (type == TYPE_REFERENCE)
    count_receiver(x, value, false);
  if (fits_immediate(value) &&
      (type != TYPE_BYTE || value->bits <= 1 || array->class == class_of_primitive_array(type))) {
    code.form = FORM_K;
    code.y = (int32_t)value->bits;
  } else {
    code.d = operand_use(x, value);
  }
  code.a = operand_use(x, array);
  bool is_numbered = index->constant && index->bits <= UINT16_MAX;
  code.b = is_numbered ? (uint16_t)index->bits : operand_use(x, index);
  if (is_numbered)
    code.form = code.form == FORM_K ? FORM_NK : FORM_N;
  const Class *special =
      type == TYPE_BYTE ? class_of_primitive_array(TYPE_BOOLEAN) : jdk_loaded_class(JDK_OBJECT)->array_class;
  code.x = special ? (int32_t)special->id : 0;
  emit_code(x, code);
  learn_non_null(x, array);
}

// ---- Allocation

void translate_allocation(Translator *x, Opcode opcode) {
  const uint8_t *bytecode = x->activation->method->bytecode + x->activation->bci;
  Instruction code = {.operation = DO_NEW};
  if (opcode == OP_MULTIANEWARRAY) {
    uint32_t first = x->top - bytecode[3];
    settle_from(x, first);
    x->top = first;
    code = (Instruction){.operation = DO_NEW_MULTI_ARRAY, .a = (uint16_t)first, .b = bytecode[3]};
  } else if (opcode != OP_NEW) {
    code = (Instruction){.operation = DO_NEW_ARRAY, .a = operand_use(x, operand_pop(x))};
    code.y = (int32_t)type_size_shift(opcode == OP_NEWARRAY ? (BasicType)bytecode[1] : TYPE_REFERENCE);
  }
  Node *node = emit_code(x, code);
  node->argument_count = code.b;
  Class *class = opcode == OP_NEWARRAY ? class_of_primitive_array((BasicType)bytecode[1]) : link_node(x, node).class;
  if (opcode == OP_NEWARRAY)
    node->code.x = (int32_t) class->id;
  Operand *object = push_result(x, node, TYPE_REFERENCE);
  object->non_null = true;
  object->class = class;
  object->exact = class;
}

// ---- Loadable constants

void push_mirror(Translator *x, Class *class) {
  Node *node = emit_code(x, (Instruction){.operation = DO_MIRROR, .x = (int32_t) class->id});
  push_result(x, node, TYPE_REFERENCE);
  know_result(x, node, class_mirror(class));
}

void translate_ldc(Translator *x, uint32_t index) {
  const ClassFile *file = x->activation->method->file;
  ConstantTag tag = constant_pool_tag(file, index);
  if (tag <= CONSTANT_DOUBLE) {
    static const BasicType types[] = {[CONSTANT_INTEGER] = TYPE_INT, TYPE_FLOAT, TYPE_LONG, TYPE_DOUBLE};
    push_constant(x, types[tag], constant_pool_number(file, index).bits);
    return;
  }
  Node *node = emit_node(x, tag == CONSTANT_CLASS ? DO_MIRROR : DO_CLASS_CONSTANT);
  Linked linked = link_node(x, node);
  Operand *object = push_result(x, node, TYPE_REFERENCE);
  object->non_null = tag != CONSTANT_DYNAMIC;
  node->code.b = object->non_null ? GET_KNOWN_OBJECT : 0;
  if (optimizing(x) && linked.state == LINK_COMPLETE)
    know_result(x, node, linked.constant);
  BasicType type = tag == CONSTANT_DYNAMIC ? type_of_descriptor(constant_pool_member(file, index).descriptor.bytes[0])
                                           : TYPE_REFERENCE;
  if (type != TYPE_REFERENCE) {
    Node *unbox = emit_on(x, accesses_of[type].get, operand_pop(x));
    link_node(x, unbox);
    push_result(x, unbox, type);
  }
}

// ---- Type tests

// Whether the object, unless it is null, is an instance of `class`: 1, 0, or -1 for unknown.
static int32_t decide_subtype(const Operand *object, const Class *class) {
  if ((!class->super && !class_is_primitive(class)) || (object->class && class_is_subtype(object->class, class)))
    return 1;
  return object->exact || class_is_primitive(class) ? 0 : -1;
}

// If the profile has seen just one class here, and it passes, comparing ids is nearly the whole test.
static void use_profile(Translator *x, Instruction *test) {
  const ReceiverRows *rows = type_profile_rows(x->activation->profile, x->activation->bci);
  GcTypeId seen = rows ? rows->rows[0].class_id : 0;
  bool is_general = test->operation == DO_CAST || test->operation == DO_INSTANCE_OF;
  bool is_alone =
      seen && !rows->rows[1].class_id && !rows->other_count && class_table[seen] != jdk_loaded_class(JDK_CLASS);
  if (seen && class_is_subtype(class_table[seen], class_table[test->y]) &&
      (is_general || (is_alone && test->operation == DO_CAST_BY_DISPLAY))) {
    test->operation = is_general ? test->operation : DO_CAST;
    test->x = (int32_t)seen;
  }
}

void translate_instance_of(Translator *x, Class *class) {
  Operand *object = operand_pop(x);
  int32_t passes = is_null(object) ? 0 : decide_subtype(object, class);
  if (passes == 0 || (passes == 1 && object->non_null)) {
    push_constant(x, TYPE_BOOLEAN, (uint64_t)passes);
    return;
  }
  Node *node = emit_on(x, DO_INSTANCE_OF, object);
  push_result(x, node, TYPE_BOOLEAN);
  linking_fill_type_test(&node->code, class);
  if (optimizing(x))
    use_profile(x, &node->code);
}

void translate_type_test(Translator *x, Opcode opcode) {
  Operand *object = &x->operands[x->top - 1];
  Class *class = constant_pool_peek_class(x->activation->method->file, pool_index(x));
  count_receiver(x, object, profiling(x) && !(class && linking_is_leaf_class(class)));
  if (class && opcode == OP_INSTANCEOF) {
    translate_instance_of(x, class);
    return;
  }
  if (opcode == OP_CHECKCAST && (is_null(object) || (class && decide_subtype(object, class) == 1)))
    return;
  Node *node = emit_on(x, opcode == OP_CHECKCAST ? DO_CAST : DO_INSTANCE_OF, object);
  if (opcode == OP_INSTANCEOF) {
    operand_pop(x);
    push_result(x, node, TYPE_BOOLEAN);
  }
  link_node(x, node);
  if (class && optimizing(x)) {
    use_profile(x, &node->code);
    learn_class(x, object, class, false);
  }
}
