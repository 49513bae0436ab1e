// The encoding of instructions (JVMS 6.5), and readers for the big-endian numbers of a class file.
#pragma once

#include "vm/base/types.h"

typedef enum {
#define OPCODE(name, byte, ...) OP_##name = (byte),
#include "vm/classfile/opcodes.def"
#undef OPCODE
  OPCODE_COUNT
} Opcode;

// What follows the opcode.
typedef enum __attribute__((packed)) {
  FORMAT_NO_OPERANDS,
  FORMAT_BYTE,
  FORMAT_SHORT,
  FORMAT_LOCAL,
  FORMAT_LOCAL_AND_BYTE,
  FORMAT_CONSTANT_BYTE, // A constant pool index of one byte.
  FORMAT_CONSTANT,
  FORMAT_CONSTANT_AND_BYTE,
  FORMAT_CONSTANT_AND_SHORT,
  FORMAT_BRANCH,
  FORMAT_WIDE_BRANCH,
  FORMAT_VARIABLE,
} OperandFormat;

// A row of opcodes.def.
typedef struct {
  char name[16]; // In upper case.
  char pops[4], pushes[2];
  OperandFormat format;
  uint8_t length_bytes; // 0 if it varies.
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

static inline uint16_t read_u2(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }
static inline uint32_t read_u4(const uint8_t *at) { return (uint32_t)read_u2(at) << 16 | read_u2(at + 2); }
static inline uint64_t read_u8(const uint8_t *at) { return (uint64_t)read_u4(at) << 32 | read_u4(at + 4); }
static inline int16_t read_s2(const uint8_t *at) { return (int16_t)read_u2(at); }
static inline int32_t read_s4(const uint8_t *at) { return (int32_t)read_u4(at); }

// A tableswitch or a lookupswitch, seen as a list of cases.
typedef struct {
  int32_t default_offset;
  uint32_t case_count;
  int32_t low; // The first key of a tableswitch.
  bool is_table;
  const uint8_t *cases;
} Switch;

// The functions below take code whose instructions are known to be whole.
Switch bytecode_switch(const uint8_t *code, uint32_t bci);

static inline int32_t switch_key(const Switch *s, size_t i) {
  return s->is_table ? (int32_t)((uint32_t)s->low + i) : read_s4(s->cases + 8 * i);
}

// From the bci of the switch.
static inline int32_t switch_offset(const Switch *s, size_t i) {
  return read_s4(s->cases + (s->is_table ? 4 * i : 8 * i + 4));
}

uint32_t bytecode_variable_length(const uint8_t *code, uint32_t bci);

// The bytes that the instruction at `bci` takes.
static inline uint32_t bytecode_length(const uint8_t *code, uint32_t bci) {
  uint32_t length = opcode_table[code[bci]].length_bytes;
  return length ? length : bytecode_variable_length(code, bci);
}

// The same for code that nobody has checked: 0 if the opcode is undefined or the instruction is not whole.
uint32_t bytecode_checked_length(const uint8_t *code, uint32_t code_length, uint32_t bci);

// The local that the instruction at `code` names, or -1 unless it is iinc or one of the loads, or of the stores, that
// start with these two opcodes. Each kind has five types, and each type four short forms.
static inline int32_t bytecode_local(const uint8_t *code, Opcode first, Opcode first_short) {
  Opcode opcode = code[*code == OP_WIDE];
  if (opcode >= first_short && opcode < first_short + 5 * 4)
    return (int32_t)(opcode - first_short) % 4;
  if ((opcode < first || opcode >= first + 5) && opcode != OP_IINC)
    return -1;
  return *code == OP_WIDE ? read_u2(code + 2) : code[1];
}

static inline int32_t bytecode_loaded_local(const uint8_t *code) { return bytecode_local(code, OP_ILOAD, OP_ILOAD_0); }
static inline int32_t bytecode_stored_local(const uint8_t *code) {
  return bytecode_local(code, OP_ISTORE, OP_ISTORE_0);
}
