// The instructions for arithmetic. An operation on 32 bits clears the upper half of its result, as the graph wants.
#include "vm/compiler/x86_64/emit.h"

static const uint32_t ANY = UINT32_MAX;

static uint32_t only(Place place) { return is_slot(place) ? 0 : 1U << place; }

static void copy(Assembler *a, uint32_t width, Place to, Place from) {
  if (to != from)
    encode(a, width | MOV, to, at_place(from));
}

// Defines the node in a register that starts as its first input.
static Place define_as_first(Generator *e, const Node *node) {
  Place first = use_anywhere(e, node->in[0], false), result = define(e, node, only(first));
  copy(&e->assembler, width_of(node), result, first);
  return result;
}

// ---- Integers

static void emit_with_immediate(Generator *e, const Node *node, Alu operation) {
  Assembler *a = &e->assembler;
  int64_t immediate = node->in[1]->constant;
  if (operation == ALU_SUB && immediate != INT32_MIN) {
    operation = ALU_ADD;
    immediate = -immediate;
  }
  Place first = use_anywhere(e, node->in[0], false), result = define(e, node, only(first));
  if (operation == ALU_ADD && result != first && !is_slot(first)) {
    encode(a, width_of(node) | LEA, result, at_offset(first, immediate));
  } else if (operation == ALU_AND && (immediate == UINT8_MAX || immediate == UINT16_MAX)) {
    encode(a, immediate == UINT8_MAX ? BYTE_REGISTER | ZERO_EXTEND_8 : ZERO_EXTEND_16, result, at_place(first));
  } else {
    copy(a, width_of(node), result, first);
    alu_immediate(a, operation, width_of(node), in_register(result), immediate);
  }
}

// For an opcode that goes `reg, operand`.
static void emit_two_operands(Generator *e, const Node *node, uint32_t opcode) {
  Assembler *a = &e->assembler;
  Place first = use_anywhere(e, node->in[0], false), second = use_anywhere(e, node->in[1], false);
  Place result = define(e, node, operation_is(node->op, COMMUTES) ? only(first) | only(second) : only(first));
  if (result == second) {
    second = first;
    first = result;
  }
  if (node->op == DO_ADD && result != first && !is_slot(first) && !is_slot(second)) {
    encode(a, width_of(node) | LEA, result, at_index(first, second, 0, 0));
    return;
  }
  copy(a, width_of(node), result, first);
  if (node->op == DO_INT_MINIMUM || node->op == DO_INT_MAXIMUM)
    alu(a, ALU_CMP, 0, result, at_place(second));
  encode(a, width_of(node) | opcode, result, at_place(second));
}

// A mask on a floating-point number stays among the floating-point registers.
static void emit_alu(Generator *e, const Node *node, Alu operation) {
  if (node->floating) {
    Place first = use_register(e, node->in[0], true);
    Operand mask = use_floating(e, node->in[1]);
    encode_all(&e->assembler, AVX | (operation == ALU_AND ? 0x54 : 0x57), define(e, node, ANY), first, mask, 0);
  } else if (operation == ALU_AND && is_constant(node->in[1]) && node->in[1]->constant == UINT32_MAX) {
    Place first = use_anywhere(e, node->in[0], false);
    encode(&e->assembler, MOV, define(e, node, ANY), at_place(first));
  } else if (is_immediate(node->in[1])) {
    emit_with_immediate(e, node, operation);
  } else {
    emit_two_operands(e, node, operation << 3 | 3);
  }
}

static void emit_multiply(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  int64_t factor = node->in[1]->constant;
  if (!is_immediate(node->in[1])) {
    emit_two_operands(e, node, MAP_0F | 0xaf);
  } else if (factor > 1 && (factor & (factor - 1)) == 0) {
    shift(a, SHIFT_SHL, width_of(node), define_as_first(e, node), __builtin_ctzll((uint64_t)factor));
  } else if (factor == 3 || factor == 5 || factor == 9) {
    Place first = use_register(e, node->in[0], false);
    Operand sum = at_index(first, first, (uint32_t)__builtin_ctzll((uint64_t)factor - 1), 0);
    encode(a, width_of(node) | LEA, define(e, node, ANY), sum);
  } else {
    Place first = use_anywhere(e, node->in[0], false);
    encode_immediate(a, width_of(node) | IMMEDIATE_32 | 0x69, define(e, node, ANY), at_place(first), (int32_t)factor);
  }
}

static void emit_shift(Generator *e, const Node *node, Place extension, uint32_t prefix) {
  Assembler *a = &e->assembler;
  int64_t distance = is_constant(node->in[1]) ? node->in[1]->constant & (is_wide(node) ? 63 : 31) : 0;
  if (distance != 0) {
    shift(a, extension, width_of(node), define_as_first(e, node), distance);
    return;
  }
  Place first = use_anywhere(e, node->in[0], false), count = use_register(e, node->in[1], false);
  encode_all(a, VEX | MAP_0F38 | prefix | width_of(node) | 0xf7, define(e, node, ANY), count, at_place(first), 0);
}

static void emit_rotation(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  uint32_t width = width_of(node);
  Place first = use_anywhere(e, node->in[0], false);
  if (is_constant(node->in[1])) { // rorx
    encode_immediate(a, VEX | MAP_0F3A | PREFIX_F2 | IMMEDIATE_8 | width | 0xf0, define(e, node, ANY), at_place(first),
                     (int32_t)(-(uint64_t)node->in[1]->constant & (width ? 63 : 31)));
    return;
  }
  Place count = use_register(e, node->in[1], false);
  encode_all(a, VEX | MAP_0F38 | PREFIX_66 | width | 0xf7, RAX, count, at_place(first), 0);
  encode(a, MOV, RDX, in_register(count));
  encode(a, UNARY, UNARY_NEG, in_register(RDX));
  encode_all(a, VEX | MAP_0F38 | PREFIX_F2 | width | 0xf7, RDX, RDX, at_place(first), 0);
  alu(a, ALU_OR, width, RAX, in_register(RDX));
  define_from_result(e, node);
}

// The one quotient that overflows would trap, so a divisor of -1 goes its own way.
static void emit_division(Generator *e, const Node *node, bool wants_remainder) {
  Assembler *a = &e->assembler;
  uint32_t width = width_of(node);
  Place dividend = use_anywhere(e, node->in[0], false), divisor = use_anywhere(e, node->in[1], false);
  Place result = define(e, node, ANY);
  Piece *by_minus_one = piece_new(a, true);
  copy(a, width, RAX, dividend);
  alu_immediate(a, ALU_CMP, width, at_place(divisor), -1);
  piece_jump_if(a, IF_EQUAL, by_minus_one, false);
  encode_bytes(a, width ? "\x48\x99" : "\x99", width ? 2 : 1); // cqo or cdq
  encode(a, width | UNARY, UNARY_IDIV, at_place(divisor));
  Piece *rest = begin_aside(e, by_minus_one);
  encode(a, width | UNARY, UNARY_NEG, in_register(RAX));
  alu(a, ALU_XOR, 0, RDX, in_register(RDX));
  piece_begin(a, rest);
  copy(a, width, result, wants_remainder ? RDX : RAX);
}

static void emit_multiply_high(Generator *e, const Node *node) {
  Place first = use_anywhere(e, node->in[0], false), second = use_anywhere(e, node->in[1], false);
  copy(&e->assembler, WIDE, RAX, first);
  encode(&e->assembler, WIDE | UNARY, UNARY_IMUL, at_place(second));
  copy(&e->assembler, WIDE, define(e, node, ANY), RDX);
}

static void emit_quotient(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  uint32_t width = width_of(node);
  Place dividend = use_register(e, node->in[0], false);
  encode_constant(a, RAX, width ? (uint64_t)node->constant : (uint32_t)node->constant);
  if (width) {
    encode(a, WIDE | UNARY, UNARY_IMUL, in_register(dividend));
    alu(a, ALU_ADD, WIDE, RDX, in_register(dividend));
  } else {
    encode(a, SIGN_EXTEND_32, RDX, in_register(dividend));
    encode(a, WIDE | MAP_0F | 0xaf, RDX, in_register(RAX));
  }
  shift(a, SHIFT_SAR, WIDE, RDX, node->shift);
  Place result = define(e, node, ANY);
  copy(a, width, result, dividend);
  shift(a, SHIFT_SHR, width, result, width ? 63 : 31);
  alu(a, ALU_ADD, width, result, in_register(RDX));
}

static void emit_unary(Generator *e, const Node *node, uint32_t opcode) {
  Place first = use_anywhere(e, node->in[0], false);
  encode(&e->assembler, opcode, define(e, node, ANY), at_place(first));
}

static void emit_absolute(Generator *e, const Node *node) {
  Place first = use_anywhere(e, node->in[0], false);
  copy(&e->assembler, 0, RAX, first);
  encode(&e->assembler, UNARY, UNARY_NEG, in_register(RAX));
  encode(&e->assembler, MOVE_IF | IF_SIGN, RAX, at_place(first));
  define_from_result(e, node);
}

// ---- Floating point

static void emit_floating(Generator *e, const Node *node, uint32_t opcode) {
  Place first = use_register(e, node->in[0], true);
  Operand second = node->count > 1 ? use_floating(e, node->in[1]) : in_register(first);
  encode_all(&e->assembler, opcode, define(e, node, ANY), first, second, 0);
}

// The cleared register spares it a wait for whatever was in its target.
static void emit_to_floating(Generator *e, const Node *node, uint32_t width) {
  Place first = use_anywhere(e, node->in[0], false);
  encode_all(&e->assembler, AVX | 0x57, XMM15, XMM15, in_register(XMM15), 0);
  encode_all(&e->assembler, scalar(is_wide(node)) | width | 0x2a, define(e, node, ANY), XMM15, at_place(first), 0);
}

// The processor gives the least integer for all that is out of range. That is right for the negative only.
static void emit_to_integer(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  uint32_t width = width_of(node);
  Place first = use_register(e, node->in[0], true), result = define(e, node, 0);
  Piece *least = piece_new(a, true);
  encode(a, scalar(true) | width | 0x2c, result, in_register(first));
  alu_immediate(a, ALU_CMP, width, in_register(result), 1);
  piece_jump_if(a, IF_OVERFLOW, least, false);
  Piece *rest = begin_aside(e, least);
  encode(a, AVX | PREFIX_66 | WIDE | 0x7e, first, in_register(RAX));
  shift(a, SHIFT_SAR, WIDE, RAX, 63);
  encode(a, WIDE | UNARY, UNARY_NOT, in_register(RAX));
  alu(a, ALU_XOR, width, result, in_register(RAX));
  encode_constant(a, RAX, 0);
  encode(a, AVX | PREFIX_66 | 0x2e, first, in_register(first));
  encode(a, width | MOVE_IF | IF_UNORDERED, result, in_register(RAX));
  piece_begin(a, rest);
}

// -1, 0 or 1. A comparison with NaN sets the flags as for "below", so for it to be high the operands change places.
static void emit_order(Generator *e, const Node *node, uint32_t comparison, bool nan_is_high) {
  Assembler *a = &e->assembler;
  bool floating = comparison & VEX;
  Place first = use_register(e, node->in[nan_is_high], floating);
  encode(a, comparison, first, at_place(use_anywhere(e, node->in[!nan_is_high], floating)));
  encode(a, SET_IF | (floating ? IF_ABOVE : IF_GREATER), 0, in_register(nan_is_high ? RDX : RAX));
  encode(a, SET_IF | (floating ? IF_BELOW : IF_LESS), 0, in_register(nan_is_high ? RAX : RDX));
  encode_bytes(a, "\x28\xd0", 2); // sub al, dl
  encode(a, SIGN_EXTEND_8, define(e, node, ANY), in_register(RAX));
}

void emit_arithmetic(Generator *e, const Node *node) {
  enum { COUNT = PREFIX_F3 | MAP_0F };
  uint32_t precision = scalar(is_wide(node));
  // clang-format off
  switch (node->op) {
  case DO_ADD: emit_alu(e, node, ALU_ADD); break;
  case DO_SUBTRACT: emit_alu(e, node, ALU_SUB); break;
  case DO_AND: emit_alu(e, node, ALU_AND); break;
  case DO_OR: emit_alu(e, node, ALU_OR); break;
  case DO_XOR: emit_alu(e, node, ALU_XOR); break;
  case DO_MULTIPLY: emit_multiply(e, node); break;
  case DO_LONG_MULTIPLY_HIGH: emit_multiply_high(e, node); break;
  case DO_NEGATE: encode(&e->assembler, width_of(node) | UNARY, UNARY_NEG, in_register(define_as_first(e, node))); break;
  case DO_INT_DIVIDE: case DO_LONG_DIVIDE: emit_division(e, node, false); break;
  case DO_INT_REMAINDER: case DO_LONG_REMAINDER: emit_division(e, node, true); break;
  case DO_INT_QUOTIENT: case DO_LONG_QUOTIENT: emit_quotient(e, node); break;
  case DO_INT_SHIFT_LEFT: case DO_LONG_SHIFT_LEFT: emit_shift(e, node, SHIFT_SHL, PREFIX_66); break;
  case DO_INT_SHIFT_RIGHT: case DO_LONG_SHIFT_RIGHT: emit_shift(e, node, SHIFT_SAR, PREFIX_F3); break;
  case DO_INT_SHIFT_UNSIGNED: case DO_LONG_SHIFT_UNSIGNED: emit_shift(e, node, SHIFT_SHR, PREFIX_F2); break;
  case DO_INT_ROTATE_LEFT: case DO_LONG_ROTATE_LEFT: emit_rotation(e, node); break;
  case DO_INT_MINIMUM: emit_two_operands(e, node, MOVE_IF | IF_GREATER); break;
  case DO_INT_MAXIMUM: emit_two_operands(e, node, MOVE_IF | IF_LESS); break;
  case DO_INT_ABSOLUTE: emit_absolute(e, node); break;
  case DO_INT_LEADING_ZEROS: emit_unary(e, node, COUNT | 0xbd); break;
  case DO_INT_TRAILING_ZEROS: emit_unary(e, node, COUNT | 0xbc); break;
  case DO_INT_BIT_COUNT: emit_unary(e, node, COUNT | 0xb8); break;
  case DO_LONG_LEADING_ZEROS: emit_unary(e, node, COUNT | WIDE | 0xbd); break;
  case DO_LONG_TRAILING_ZEROS: emit_unary(e, node, COUNT | WIDE | 0xbc); break;
  case DO_LONG_BIT_COUNT: emit_unary(e, node, COUNT | WIDE | 0xb8); break;
  case IR_TRUNCATE: emit_unary(e, node, MOV); break;
  case DO_INT_TO_BYTE: emit_unary(e, node, BYTE_REGISTER | SIGN_EXTEND_8); break;
  case DO_INT_TO_SHORT: emit_unary(e, node, SIGN_EXTEND_16); break;
  case DO_INT_TO_LONG: emit_unary(e, node, SIGN_EXTEND_32); break;
  case DO_FLOAT_ADD: case DO_DOUBLE_ADD: emit_floating(e, node, precision | 0x58); break;
  case DO_FLOAT_MULTIPLY: case DO_DOUBLE_MULTIPLY: emit_floating(e, node, precision | 0x59); break;
  case DO_FLOAT_SUBTRACT: case DO_DOUBLE_SUBTRACT: emit_floating(e, node, precision | 0x5c); break;
  case DO_FLOAT_DIVIDE: case DO_DOUBLE_DIVIDE: emit_floating(e, node, precision | 0x5e); break;
  case DO_DOUBLE_SQUARE_ROOT: emit_floating(e, node, precision | 0x51); break;
  case DO_FLOAT_TO_DOUBLE: case DO_DOUBLE_TO_FLOAT: emit_floating(e, node, scalar(!is_wide(node)) | 0x5a); break;
  case DO_INT_TO_FLOAT: case DO_INT_TO_DOUBLE: emit_to_floating(e, node, 0); break;
  case DO_LONG_TO_FLOAT: case DO_LONG_TO_DOUBLE: emit_to_floating(e, node, WIDE); break;
  case DO_DOUBLE_TO_INT: case DO_DOUBLE_TO_LONG: emit_to_integer(e, node); break;
  case DO_LONG_COMPARE: emit_order(e, node, WIDE | ALU_CMP << 3 | 3, false); break;
  case DO_FLOAT_COMPARE_LOW: emit_order(e, node, AVX | 0x2e, false); break;
  case DO_FLOAT_COMPARE_HIGH: emit_order(e, node, AVX | 0x2e, true); break;
  case DO_DOUBLE_COMPARE_LOW: emit_order(e, node, AVX | PREFIX_66 | 0x2e, false); break;
  case DO_DOUBLE_COMPARE_HIGH: emit_order(e, node, AVX | PREFIX_66 | 0x2e, true); break;
  default: CHECK(false, "an operation has no instructions");
  }
  // clang-format on
}
