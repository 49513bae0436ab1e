// The table of opcodes, and the three instructions whose length varies: the two switches and `wide`.
#include "vm/classfile/bytecode.h"

enum {
  LENGTH_NO_OPERANDS = 1,
  LENGTH_BYTE = 2,
  LENGTH_SHORT = 3,
  LENGTH_LOCAL = 2,
  LENGTH_LOCAL_AND_BYTE = 3,
  LENGTH_CONSTANT_BYTE = 2,
  LENGTH_CONSTANT = 3,
  LENGTH_CONSTANT_AND_BYTE = 4,
  LENGTH_CONSTANT_AND_SHORT = 5,
  LENGTH_BRANCH = 3,
  LENGTH_WIDE_BRANCH = 5,
  LENGTH_VARIABLE = 0,
};

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OPCODE(name, byte, format, pops, pushes) [byte] = {#name, pops, pushes, FORMAT_##format, LENGTH_##format},
#include "vm/classfile/opcodes.def"
#undef OPCODE
};

// The operands of a switch start at a multiple of four.
static uint32_t switch_operands_bci(uint32_t bci) { return (bci + 4) & ~3U; }

Switch bytecode_switch(const uint8_t *code, uint32_t bci) {
  const uint8_t *operands = code + switch_operands_bci(bci);
  if (code[bci] == OP_LOOKUPSWITCH)
    return (Switch){.default_offset = read_s4(operands), .case_count = read_u4(operands + 4), .cases = operands + 8};
  return (Switch){.default_offset = read_s4(operands),
                  .case_count = read_u4(operands + 8) - read_u4(operands + 4) + 1,
                  .low = read_s4(operands + 4),
                  .is_table = true,
                  .cases = operands + 12};
}

uint32_t bytecode_variable_length(const uint8_t *code, uint32_t bci) {
  if (code[bci] == OP_WIDE)
    return code[bci + 1] == OP_IINC ? 6 : 4;
  Switch s = bytecode_switch(code, bci);
  return (uint32_t)(s.cases - code) + s.case_count * (s.is_table ? 4 : 8) - bci;
}

// Whether `bytecode_variable_length` can read what it needs, and will not overflow.
static bool has_sound_header(const uint8_t *code, uint32_t code_length, uint32_t bci) {
  if (code[bci] == OP_WIDE) {
    if (bci + 1 == code_length || code[bci + 1] >= OPCODE_COUNT)
      return false;
    OperandFormat format = opcode_table[code[bci + 1]].format;
    return format == FORMAT_LOCAL || format == FORMAT_LOCAL_AND_BYTE;
  }
  uint32_t at = switch_operands_bci(bci);
  if (code[bci] == OP_LOOKUPSWITCH)
    return at + 8 <= code_length && read_u4(code + at + 4) < code_length;
  if (at + 12 > code_length)
    return false;
  int64_t span = (int64_t)read_s4(code + at + 8) - read_s4(code + at + 4);
  return span >= 0 && span < code_length;
}

uint32_t bytecode_checked_length(const uint8_t *code, uint32_t code_length, uint32_t bci) {
  if (code[bci] >= OPCODE_COUNT)
    return 0;
  if (opcode_table[code[bci]].format == FORMAT_VARIABLE && !has_sound_header(code, code_length, bci))
    return 0;
  uint32_t length = bytecode_length(code, bci);
  return length <= code_length - bci ? length : 0;
}
