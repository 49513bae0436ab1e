// Methods of the class library that optimised code does not call, because an instruction or two does the same.
#include "vm/translator/translator.h"

typedef struct Intrinsic Intrinsic;

struct Intrinsic {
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
  uint16_t reg = operand_use(x, operand_pop(x));
  emit_node(x, intrinsic->operation)->code.a = reg;
  return true;
}

static bool get_class(Translator *x, const Intrinsic *intrinsic) {
  Operand *object = operand_pop(x);
  // A dead class's mirror could be asked for once the object is gone, so only lasting classes are folded.
  if (object->exact && object->non_null && (object->constant || object->class->permanent)) {
    push_mirror(x, object->class);
    return true;
  }
  uint16_t reg = operand_use(x, object);
  Node *node = emit_node(x, intrinsic->operation);
  node->code.a = reg;
  node->pure = object->non_null;
  learn_non_null(x, object);
  *push_result(x, node, TYPE_REFERENCE) = (Operand){.class = jdk_loaded_class(JDK_CLASS),
                                                    .source = node->code.d,
                                                    .type = TYPE_REFERENCE,
                                                    .non_null = true,
                                                    .exact = true};
  return true;
}

static bool is_instance(Translator *x, const Intrinsic *intrinsic) {
  (void)intrinsic;
  const Operand *mirror = &x->operands[x->top - 2];
  if (!mirror->constant || mirror->class != jdk_loaded_class(JDK_CLASS))
    return false;
  Class *class = class_from_mirror((GcRef)mirror->bits);
  operand_duplicate(x, 1, 1);
  x->top -= 2;
  translate_instance_of(x, class);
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
  Node *node = emit_node(x, code.operation);
  node->code = code;
  if (!is_put)
    push_result(x, node, is_exchange ? TYPE_BOOLEAN : intrinsic->type);
  return true;
}

#define OBJECT "Ljava/lang/Object;"
#define UNSAFE_PLAIN(Name, letter, type, suffix) \
  {"get" Name suffix, "(" OBJECT "J)" letter, unsafe_access, DO_UNSAFE_GET, type}, { \
    "put" Name suffix, "(" OBJECT "J" letter ")V", unsafe_access, DO_UNSAFE_PUT, type \
  }
#define UNSAFE_ATOMIC(Name, letter, type) \
  UNSAFE_PLAIN(Name, letter, type, ""), \
      {"get" Name "Volatile", "(" OBJECT "J)" letter, unsafe_access, DO_UNSAFE_GET_VOLATILE, type}, \
      {"put" Name "Release", "(" OBJECT "J" letter ")V", unsafe_access, DO_UNSAFE_PUT, type}, \
      {"put" Name "Volatile", "(" OBJECT "J" letter ")V", unsafe_access, DO_UNSAFE_PUT_VOLATILE, type}, { \
    "compareAndSet" Name, "(" OBJECT "J" letter letter ")Z", unsafe_access, DO_UNSAFE_COMPARE_AND_SET, type \
  }

// Each list ends in an empty row.
static const Intrinsic of_unsafe[] = {
    UNSAFE_ATOMIC("Int", "I", TYPE_INT),
    UNSAFE_ATOMIC("Long", "J", TYPE_LONG),
    UNSAFE_ATOMIC("Reference", OBJECT, TYPE_REFERENCE),
    UNSAFE_PLAIN("Byte", "B", TYPE_BYTE, ""),
    UNSAFE_PLAIN("Char", "C", TYPE_CHAR, ""),
    UNSAFE_PLAIN("Short", "S", TYPE_SHORT, ""),
    UNSAFE_PLAIN("Float", "F", TYPE_FLOAT, ""),
    UNSAFE_PLAIN("Double", "D", TYPE_DOUBLE, ""),
    UNSAFE_PLAIN("Int", "I", TYPE_INT, "Unaligned"),
    UNSAFE_PLAIN("Long", "J", TYPE_LONG, "Unaligned"),
    {.translate = NULL},
};

static const Intrinsic of_math[] = {
    {"sqrt", "(D)D", unary, DO_DOUBLE_SQUARE_ROOT, TYPE_DOUBLE},
    {"min", "(II)I", binary, DO_INT_MINIMUM, TYPE_INT},
    {"max", "(II)I", binary, DO_INT_MAXIMUM, TYPE_INT},
    {"abs", "(I)I", unary, DO_INT_ABSOLUTE, TYPE_INT},
    {"abs", "(D)D", clear_sign, DO_AND, TYPE_DOUBLE},
    {"abs", "(F)F", clear_sign, DO_AND, TYPE_FLOAT},
    {.translate = NULL},
};

static const Intrinsic of_integer[] = {
    {"rotateLeft", "(II)I", binary, DO_INT_ROTATE_LEFT, TYPE_INT},
    {"numberOfLeadingZeros", "(I)I", unary, DO_INT_LEADING_ZEROS, TYPE_INT},
    {"numberOfTrailingZeros", "(I)I", unary, DO_INT_TRAILING_ZEROS, TYPE_INT},
    {"bitCount", "(I)I", unary, DO_INT_BIT_COUNT, TYPE_INT},
    {.translate = NULL},
};

static const Intrinsic of_long[] = {
    {"rotateLeft", "(JI)J", binary, DO_LONG_ROTATE_LEFT, TYPE_LONG},
    {"numberOfLeadingZeros", "(J)I", unary, DO_LONG_LEADING_ZEROS, TYPE_INT},
    {"numberOfTrailingZeros", "(J)I", unary, DO_LONG_TRAILING_ZEROS, TYPE_INT},
    {"bitCount", "(J)I", unary, DO_LONG_BIT_COUNT, TYPE_INT},
    {"compare", "(JJ)I", binary, DO_LONG_COMPARE, TYPE_INT},
    {.translate = NULL},
};

// These have names that no other class in their list has.
static const Intrinsic of_others[] = {
    {"floatToRawIntBits", "(F)I", same_bits, DO_MOVE, TYPE_INT},
    {"intBitsToFloat", "(I)F", same_bits, DO_MOVE, TYPE_FLOAT},
    {"doubleToRawLongBits", "(D)J", same_bits, DO_MOVE, TYPE_LONG},
    {"longBitsToDouble", "(J)D", same_bits, DO_MOVE, TYPE_DOUBLE},
    {"getClass", "()Ljava/lang/Class;", get_class, DO_CLASS_OF, TYPE_REFERENCE},
    {"isInstance", "(" OBJECT ")Z", is_instance, DO_INSTANCE_OF, TYPE_BOOLEAN},
    {"currentThread", "()Ljava/lang/Thread;", current_thread, DO_CURRENT_THREAD, TYPE_REFERENCE},
    {"reachabilityFence", "(" OBJECT ")V", keep_alive, DO_KEEP_ALIVE, TYPE_VOID},
    {.translate = NULL},
};

static const struct {
  char name[28];
  const Intrinsic *intrinsics;
} classes[] = {
    {"jdk/internal/misc/Unsafe", of_unsafe}, {"java/lang/Math", of_math},
    {"java/lang/Integer", of_integer},       {"java/lang/Long", of_long},
    {"java/lang/Float", of_others},          {"java/lang/Double", of_others},
    {"java/lang/Object", of_others},         {"java/lang/Class", of_others},
    {"java/lang/Thread", of_others},         {"java/lang/ref/Reference", of_others},
};

bool translate_intrinsic(Translator *x, const Method *callee) {
  for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
    if (!symbol_is(callee->holder->name, classes[i].name))
      continue;
    for (const Intrinsic *each = classes[i].intrinsics; each->translate; each++)
      if (symbol_is(method_name(callee), each->name) && symbol_is(method_descriptor(callee), each->descriptor))
        return each->translate(x, each);
  }
  return false;
}
