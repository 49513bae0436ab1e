// Methods of the class library that optimised code does not call, because an instruction or two does the same.
#include "vm/runtime/library/reflection.h"
#include "vm/translator/translator.h"

typedef struct Intrinsic Intrinsic;

struct Intrinsic {
  JdkClass class;
  char name[28], descriptor[64];
  // The arguments are on the stack. Returns false, having changed nothing, to decline.
  bool (*translate)(Translator *x, const Intrinsic *intrinsic);
  Operation operation;
  BasicType type;
};

static bool unary(Translator *x, const Intrinsic *intrinsic) {
  translate_unary(x, intrinsic->operation, intrinsic->type);
  return true;
}

static bool binary(Translator *x, const Intrinsic *intrinsic) {
  translate_binary(x, intrinsic->operation, intrinsic->type);
  return true;
}

static bool same_bits(Translator *x, const Intrinsic *intrinsic) {
  operand_reinterpret(x, intrinsic->type);
  return true;
}

static bool clear_sign(Translator *x, const Intrinsic *intrinsic) {
  push_constant(x, TYPE_LONG, intrinsic->type == TYPE_DOUBLE ? INT64_MAX : INT32_MAX);
  return binary(x, intrinsic);
}

static bool current_thread(Translator *x, const Intrinsic *intrinsic) {
  push_result(x, emit_node(x, intrinsic->operation), TYPE_REFERENCE);
  return true;
}

static bool keep_alive(Translator *x, const Intrinsic *intrinsic) {
  emit_on(x, intrinsic->operation, operand_pop(x));
  return true;
}

static bool get_class(Translator *x, const Intrinsic *intrinsic) {
  const Operand *object = &x->operands[x->top - 1];
  // A dead class's mirror could be asked for once the object is gone, so only lasting classes are folded.
  if (object->exact && object->non_null && (object->constant || object->class->permanent)) {
    push_mirror(x, operand_pop(x)->class);
    return true;
  }
  Operand *mirror = push_result(x, consume_object(x, intrinsic->operation), TYPE_REFERENCE);
  mirror->class = jdk_loaded_class(JDK_CLASS);
  mirror->non_null = mirror->exact = true;
  return true;
}

static bool is_instance(Translator *x, const Intrinsic *) {
  const Operand *mirror = &x->operands[x->top - 2];
  if (!mirror->constant || mirror->class != jdk_loaded_class(JDK_CLASS))
    return false;
  Class *class = class_from_mirror((GcRef)mirror->bits);
  operand_duplicate(x, 1, 1);
  x->top -= 2;
  translate_instance_of(x, class);
  return true;
}

// The caller of a method that has been inlined is known.
static bool get_caller_class(Translator *x, const Intrinsic *) {
  const Activation *caller = x->activation->caller;
  while (caller && reflection_only_carries_a_call(caller->method))
    caller = caller->caller;
  TRY(caller && x->activation->method->traits & METHOD_CALLER_SENSITIVE);
  push_mirror(x, caller->method->holder);
  return true;
}

// The arguments are the Unsafe, an object, an offset, and then none, one or two values.
static bool unsafe_access(Translator *x, const Intrinsic *intrinsic) {
  Instruction code = {.operation = intrinsic->operation, .y = intrinsic->type};
  bool is_put = operation_is(code.operation, USES_D), is_exchange = operation_is(code.operation, USES_PAIR);
  uint32_t value_slots = type_slot_count(intrinsic->type) * (is_put + 2U * is_exchange);
  check_not_null(x, &x->operands[x->top - value_slots - 4]);
  if (is_put)
    code.d = operand_use(x, operand_pop(x));
  for (uint32_t i = 2; is_exchange && i-- > 0;)
    code.pair[i] = operand_use(x, operand_pop(x));
  code.b = operand_use(x, operand_pop(x));
  code.a = operand_use(x, operand_pop(x));
  operand_pop(x);
  Node *node = emit_code(x, code);
  if (!is_put)
    push_result(x, node, is_exchange ? TYPE_BOOLEAN : intrinsic->type);
  return true;
}

static const Intrinsic intrinsics[] = {
#define INTRINSIC(class, name, descriptor, how, operation, type) \
  {JDK_##class, name, descriptor, how, DO_##operation, TYPE_##type},
#include "vm/runtime/library/intrinsics.def"
};

// A native method can never get another body.
static bool stand_in(Translator *x, const Intrinsic *intrinsic, Method *callee) {
  if (callee->bytecode) {
    TRY(x->may_rely && !(callee->traits & (METHOD_DONT_INLINE | METHOD_CHANGED)));
    rely_on(x, callee);
  }
  return intrinsic->translate(x, intrinsic);
}

bool translate_intrinsic(Translator *x, Method *callee) {
  JdkClass class = callee->holder->well_known;
  for (size_t i = 0; class != JDK_CLASSES_LISTED && i < sizeof intrinsics / sizeof *intrinsics; i++) {
    const Intrinsic *each = &intrinsics[i];
    if (each->class == class && symbol_is(method_name(callee), each->name) &&
        symbol_is(method_descriptor(callee), each->descriptor))
      return stand_in(x, each, callee);
  }
  return false;
}
