// Arithmetic, conversions and conditional branches.
#include "vm/interpreter/interpreter.h"
#include "vm/translator/translator.h"

void translate_unary(Translator *x, Operation operation, BasicType result) {
  Operand *a = operand_pop(x);
  if (a->constant)
    push_constant(x, result, interpreter_evaluate(operation, a->bits, 0));
  else
    push_result(x, emit_on(x, operation, a), result);
}

void translate_binary(Translator *x, Operation operation, BasicType result) {
  Operand *b = operand_pop(x), *a = operand_pop(x);
  if (a->constant && b->constant && operation_is(operation, FOLDS)) {
    push_constant(x, result, interpreter_evaluate(operation, a->bits, b->bits));
    return;
  }
  if (a->constant && operation_is(operation, COMMUTES)) {
    Operand *first = b;
    b = a;
    a = first;
  }
  Instruction code = {.operation = operation, .a = operand_use(x, a)};
  if (b->constant && operation_has_form(operation, FORM_I)) {
    code.form = FORM_I;
    code.operation = operation == DO_SUBTRACT ? DO_ADD : operation;
    code.wide = (int64_t)(operation == DO_SUBTRACT ? -b->bits : b->bits);
  } else {
    code.b = operand_use(x, b);
  }
  Node *node = emit_code(x, code);
  node->pure = b->constant && b->bits != 0; // Even if it divides.
  push_result(x, node, result);
}

void operand_reinterpret(Translator *x, BasicType type) {
  Operand value = *operand_pop(x);
  value.type = type;
  if (value.constant)
    push_constant(x, type, value.bits);
  else
    operand_push(x, value);
}

void operand_narrow(Translator *x, BasicType type) {
  BasicType known = x->operands[x->top - 1].type;
  if (known == type || known == TYPE_BOOLEAN)
    return;
  if (type == TYPE_BOOLEAN || type == TYPE_CHAR) {
    push_constant(x, TYPE_INT, type == TYPE_CHAR ? UINT16_MAX : 1);
    translate_binary(x, DO_AND, type);
  } else if (type == TYPE_BYTE || type == TYPE_SHORT) {
    translate_unary(x, type == TYPE_BYTE ? DO_INT_TO_BYTE : DO_INT_TO_SHORT, type);
  }
}

// A division takes several times as long as a multiplication by the reciprocal, which Granlund and Montgomery showed
// to be exact ("Division by invariant integers using multiplication", section 5). Returns whether the divisor allows
// it.
static bool divide_by_constant(Translator *x, BasicType type, bool wants_remainder) {
  uint32_t slots = type_slot_count(type);
  const Operand *constant = &x->operands[x->top - slots];
  if (!optimizing(x) || !constant->constant || (int64_t)constant->bits < 2 || (constant - slots)->constant)
    return false;
  uint64_t divisor = operand_pop(x)->bits;
  uint32_t log = 64 - (uint32_t)__builtin_clzll(divisor - 1), scale = 32 * slots - 1 + log;
  Instruction code = {.operation = DO_LONG_QUOTIENT, .b = (uint16_t)(scale % 64)};
  code.wide = (int64_t)(((unsigned __int128)1 << scale) / divisor + 1);
  if (type != TYPE_LONG) {
    code.operation = wants_remainder ? DO_INT_RESIDUE : DO_INT_QUOTIENT;
    code.x = (int32_t)code.wide;
    code.y = (int32_t)divisor;
  }
  bool subtracts = wants_remainder && type == TYPE_LONG;
  if (subtracts)
    operand_duplicate(x, slots, 0);
  code.a = operand_pop(x)->source;
  push_result(x, emit_code(x, code), type);
  if (subtracts) {
    push_constant(x, type, -divisor);
    translate_binary(x, DO_MULTIPLY, type);
    translate_binary(x, DO_ADD, type);
  }
  return true;
}

// ---- Branches

// Whether the branch is taken, if that is known: 1, 0, or -1 for unknown.
static int32_t decide(Operation operation, const Operand *a, const Operand *b) {
  if (a->constant && b->constant)
    return (int32_t)interpreter_evaluate(operation, a->bits, b->bits);
  return is_null(b) && a->non_null ? operation == DO_IF_NOT_EQUAL : -1;
}

// Makes b the immediate if it fits.
static bool set_immediate(Instruction *code, const Operand *b) {
  if (b->type == TYPE_DOUBLE) {
    double value = (Slot){.bits = b->bits}.d;
    if (!b->constant || !(value > -1e30 && value < 1e30) || (float)value != value)
      return false;
    code->x_float = (float)value;
  } else if (fits_immediate(b)) {
    code->x = (int32_t)b->bits;
  } else {
    return false;
  }
  code->form = FORM_I;
  return true;
}

// Records what a comparison with zero or null says on the path where the operand is neither.
static void learn_nonzero(Translator *x, const Operand *operand, const Node *producer) {
  if (operand->type == TYPE_REFERENCE) {
    learn_non_null(x, operand);
  } else if (producer && producer->code.a != producer->code.d) {
    Operand tested = {.source = producer->code.a};
    learn_non_null(x, &tested);
    learn_class(x, &tested, class_table[producer->code.y], false);
  }
}

// Pops two operands, and branches as the instruction at `bci` says.
static void branch_on(Translator *x, Operation operation, uint32_t bci) {
  Block *target = block_at(x, bci + (uint32_t)read_s2(x->activation->method->bytecode + bci + 1));
  Operand *b = operand_pop(x), *a = operand_pop(x);
  int32_t taken = decide(operation, a, b);
  if (taken == 1)
    block_jump(x, target);
  if (taken == 0)
    count_branch(x, NULL, bci);
  if (taken >= 0)
    return;
  if (a->constant && !operation_is(operation, TAKES_DOUBLES)) { // It goes second, to be an immediate.
    operation = mirrored_condition[operation];
    Operand *first = b;
    b = a;
    a = first;
  }

  const Node *last = x->program.head.previous;
  bool after_type_test = node_defines(last, a->source) && !last->code.unlinked && node_is(last, TESTS_TYPE);
  bool against_zero = optimizing(x) && b->constant && b->bits == 0;
  Instruction code = {.operation = operation, .a = operand_use(x, a)};
  if (!set_immediate(&code, b))
    code.b = operand_use(x, b);
  settle_from(x, x->activation->stack);
  after_type_test = after_type_test && last == x->program.head.previous;
  Node *node = emit_code(x, code);
  node->position.top = (uint16_t)x->top;

  if (against_zero && operation == DO_IF_NOT_EQUAL) {
    const Operand *before = obstack_copy(&x->program.scratch, x->operands, x->top * sizeof(Operand));
    learn_nonzero(x, a, after_type_test ? last : NULL);
    node->target = block_arrive(x, target);
    memcpy(x->operands, before, x->top * sizeof(Operand));
  } else {
    node->target = block_arrive(x, target);
  }
  if (against_zero && operation == DO_IF_EQUAL)
    learn_nonzero(x, a, after_type_test ? last : NULL);
  count_branch(x, node, bci);
}

// The conditions in the order of ifeq to ifle.
#define RELATIONS(prefix) \
  { prefix##_EQUAL, prefix##_NOT_EQUAL, prefix##_LESS, prefix##_NOT_LESS, prefix##_GREATER, prefix##_NOT_GREATER }
static const Operation of_ints[] = RELATIONS(DO_IF), of_longs[] = RELATIONS(DO_IF_LONG);

void translate_condition(Translator *x, Opcode opcode) {
  uint32_t relation;
  if (opcode >= OP_IFNULL) {
    push_constant(x, TYPE_REFERENCE, GC_NULL);
    relation = opcode - OP_IFNULL;
  } else if (opcode <= OP_IFLE) {
    push_constant(x, TYPE_INT, 0);
    relation = opcode - OP_IFEQ;
  } else {
    relation = opcode - (opcode >= OP_IF_ACMPEQ ? OP_IF_ACMPEQ : OP_IF_ICMPEQ);
  }
  branch_on(x, of_ints[relation], x->activation->bci);
}

// A comparison of longs or doubles and the branch after it become one instruction. Returns whether they did.
static bool fuse_comparison(Translator *x, Opcode opcode) {
  // By the branch, from ifeq to ifle. dcmpl counts NaN as less, and dcmpg as greater.
  static const Operation after_dcmpl[] = {DO_IF_DOUBLE_EQUAL,    DO_IF_DOUBLE_NOT_EQUAL, DO_IF_DOUBLE_NOT_AT_LEAST,
                                          DO_IF_DOUBLE_AT_LEAST, DO_IF_DOUBLE_GREATER,   DO_IF_DOUBLE_NOT_GREATER};
  static const Operation after_dcmpg[] = {DO_IF_DOUBLE_EQUAL,    DO_IF_DOUBLE_NOT_EQUAL,   DO_IF_DOUBLE_LESS,
                                          DO_IF_DOUBLE_NOT_LESS, DO_IF_DOUBLE_NOT_AT_MOST, DO_IF_DOUBLE_AT_MOST};
  Activation *a = x->activation;
  uint32_t next = a->bci + 1, relation = a->method->bytecode[next] - (uint32_t)OP_IFEQ;
  if (opcode == OP_FCMPL || opcode == OP_FCMPG || relation > OP_IFLE - OP_IFEQ || a->block_at[next] ||
      (a->catches_change && a->catches_change[next]))
    return false;
  a->bci = next;
  branch_on(x, (opcode == OP_LCMP ? of_longs : opcode == OP_DCMPL ? after_dcmpl : after_dcmpg)[relation], next);
  return true;
}

// ---- By opcode

// clang-format off
static const Operation operations[OP_DCMPG + 1] = {
    [OP_IADD] = DO_ADD, DO_ADD, DO_FLOAT_ADD, DO_DOUBLE_ADD,
    [OP_ISUB] = DO_SUBTRACT, DO_SUBTRACT, DO_FLOAT_SUBTRACT, DO_DOUBLE_SUBTRACT,
    [OP_IMUL] = DO_MULTIPLY, DO_MULTIPLY, DO_FLOAT_MULTIPLY, DO_DOUBLE_MULTIPLY,
    [OP_IDIV] = DO_INT_DIVIDE, DO_LONG_DIVIDE, DO_FLOAT_DIVIDE, DO_DOUBLE_DIVIDE,
    [OP_IREM] = DO_INT_REMAINDER, DO_LONG_REMAINDER, DO_FLOAT_REMAINDER, DO_DOUBLE_REMAINDER,
    [OP_INEG] = DO_NEGATE, DO_NEGATE,
    [OP_ISHL] = DO_INT_SHIFT_LEFT, DO_LONG_SHIFT_LEFT, DO_INT_SHIFT_RIGHT, DO_LONG_SHIFT_RIGHT,
    [OP_IUSHR] = DO_INT_SHIFT_UNSIGNED, DO_LONG_SHIFT_UNSIGNED,
    [OP_IAND] = DO_AND, DO_AND, DO_OR, DO_OR, DO_XOR, DO_XOR,
    [OP_I2L] = DO_INT_TO_LONG, DO_INT_TO_FLOAT, DO_INT_TO_DOUBLE,
    [OP_L2F] = DO_LONG_TO_FLOAT, DO_LONG_TO_DOUBLE,
    [OP_F2I] = DO_DOUBLE_TO_INT, DO_DOUBLE_TO_LONG, DO_FLOAT_TO_DOUBLE,
    [OP_D2I] = DO_DOUBLE_TO_INT, DO_DOUBLE_TO_LONG, DO_DOUBLE_TO_FLOAT,
    [OP_LCMP] = DO_LONG_COMPARE, DO_FLOAT_COMPARE_LOW, DO_FLOAT_COMPARE_HIGH, DO_DOUBLE_COMPARE_LOW, DO_DOUBLE_COMPARE_HIGH,
};
// clang-format on

void translate_arithmetic(Translator *x, Opcode opcode) {
  BasicType result = type_of_descriptor(opcode_table[opcode].pushes[0]);
  if (opcode >= OP_LCMP && fuse_comparison(x, opcode))
    return;
  switch (opcode) {
  case OP_IDIV ... OP_LDIV:
  case OP_IREM ... OP_LREM:
    if (divide_by_constant(x, result, opcode >= OP_IREM))
      return;
    break;
  case OP_L2I: operand_reinterpret(x, TYPE_INT); return;
  case OP_I2B: operand_narrow(x, TYPE_BYTE); return;
  case OP_I2C: operand_narrow(x, TYPE_CHAR); return;
  case OP_I2S: operand_narrow(x, TYPE_SHORT); return;
  case OP_F2I:
  case OP_F2L: translate_unary(x, DO_FLOAT_TO_DOUBLE, TYPE_DOUBLE); break;
  case OP_FNEG:
  case OP_DNEG:
    push_constant(x, result, opcode == OP_FNEG ? (uint64_t)1 << 31 : (uint64_t)1 << 63);
    translate_binary(x, DO_XOR, result);
    return;
  case OP_IAND: // The usual way to make a char of a byte, which a cast then need not cut down again.
    if (x->operands[x->top - 1].constant && x->operands[x->top - 1].bits <= UINT16_MAX)
      result = TYPE_CHAR;
    break;
  default: break;
  }
  if (opcode_table[opcode].pops[1])
    translate_binary(x, operations[opcode], result);
  else
    translate_unary(x, operations[opcode], result);
}
