// What the files that write the instructions of the nodes share.
#pragma once

#include "vm/compiler/generator.h"

// Opcodes. Those that go `reg, operand` take their target first.
enum {
  MOV = 0x8b,
  MOV_TO = 0x89,
  MOV_IMMEDIATE = IMMEDIATE_32 | 0xc7,
  LEA = 0x8d,
  TEST_BITS = 0x85,
  SHIFT_BY = IMMEDIATE_8 | 0xc1,
  UNARY = 0xf7,
  INDIRECT = 0xff,
  MOVE_IF = MAP_0F | 0x40,
  SET_IF = MAP_0F | 0x90,
  ZERO_EXTEND_8 = MAP_0F | 0xb6,
  ZERO_EXTEND_16 = MAP_0F | 0xb7,
  SIGN_EXTEND_8 = MAP_0F | 0xbe,
  SIGN_EXTEND_16 = MAP_0F | 0xbf,
  SIGN_EXTEND_32 = WIDE | 0x63,
  AVX = VEX | MAP_0F,
};

// The extensions of the opcodes that have eight operations.
typedef enum { ALU_ADD, ALU_OR, ALU_AND = 4, ALU_SUB, ALU_XOR, ALU_CMP } Alu;
enum { SHIFT_SHL = 4, SHIFT_SHR, SHIFT_SAR = 7 };
enum { UNARY_NOT = 2, UNARY_NEG, UNARY_IMUL = 5, UNARY_IDIV = 7 };
enum { INDIRECT_CALL = 2, INDIRECT_JUMP = 4 };

static inline uint32_t width_of(const Node *node) { return is_wide(node) ? WIDE : 0; }
static inline uint32_t scalar(bool is_double) { return AVX | (is_double ? PREFIX_F2 : PREFIX_F3); }
static inline bool is_immediate(const Node *node) {
  return is_constant(node) && node->constant == (int32_t)node->constant;
}

static inline Operand at_place(Place place) {
  return is_slot(place) ? at_offset(RSP, (place - REGISTER_COUNT) * (int64_t)sizeof(Slot)) : in_register(place);
}
static inline Operand in_object(Place reference, int64_t offset_bytes) {
  return at_index(NOWHERE, reference, GC_ALIGNMENT_SHIFT, offset_bytes);
}
#define IN_THREAD(member) at_offset(R15, offsetof(Thread, member))

static inline void alu(Assembler *a, Alu operation, uint32_t width, Place reg, Operand operand) {
  encode(a, width | operation << 3 | 3, reg, operand);
}
static inline void alu_immediate(Assembler *a, Alu operation, uint32_t width, Operand operand, int64_t immediate) {
  encode_immediate(a, width | (immediate == (int8_t)immediate ? IMMEDIATE_8 | 0x83 : IMMEDIATE_32 | 0x81), operation,
                   operand, (int32_t)immediate);
}
static inline void shift(Assembler *a, Place extension, uint32_t width, Place reg, int64_t count) {
  encode_immediate(a, width | SHIFT_BY, extension, in_register(reg), (int32_t)count);
}

// ---- emit.c

// The value as the second operand of a floating-point instruction.
Operand use_floating(Generator *e, const Node *value);

// Defines the node with what is in rax.
void define_from_result(Generator *e, const Node *node);

// Goes on in a cold piece, which the current one reaches only by a jump. Returns the piece in which the two meet again.
Piece *begin_aside(Generator *e, Piece *cold);

// Has the cold piece call the runtime, and come back.
void emit_site_aside(Generator *e, Piece *cold, const Node *node, SiteKind kind);

void load_type_id(Assembler *a, Place to, Place object);

// ---- emit_arithmetic.c, emit_tests.c, emit_memory.c

void emit_arithmetic(Generator *e, const Node *node);

// An IR_TEST, IR_GUARD or IR_BRANCH.
void emit_test(Generator *e, const Node *node);

void emit_memory_load(Generator *e, const Node *node);
void emit_memory_store(Generator *e, const Node *node);
void emit_exchange(Generator *e, const Node *node);
void emit_allocation(Generator *e, const Node *node);
