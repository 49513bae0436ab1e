#include "vm/classfile/bytecode.h"

#include <criterion/criterion.h>

Test(bytecode, refuses_every_instruction_that_is_cut_short) {
  for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
    const uint8_t code[24] = {opcode, opcode == OP_WIDE ? OP_IINC : 0};
    uint32_t length = bytecode_length(code, 0);
    cr_expect_eq(bytecode_checked_length(code, length, 0), length, "%s", opcode_table[opcode].name);
    for (uint32_t cut = 1; cut < length; cut++)
      cr_expect_eq(bytecode_checked_length(code, cut, 0), 0, "%s", opcode_table[opcode].name);
  }
}

Test(bytecode, reads_a_padded_tableswitch_as_cases) {
  const uint8_t code[] = {
      OP_NOP, OP_TABLESWITCH, 0, 0, 0, 0, 0, 9, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 7, 255, 255, 255, 255};
  Switch cases = bytecode_switch(code, 1);
  cr_expect_eq(bytecode_length(code, 1), sizeof code - 1);
  cr_expect_eq(cases.default_offset, 9);
  cr_assert_eq(cases.case_count, 2);
  cr_expect(switch_key(&cases, 0) == -1 && switch_offset(&cases, 0) == 7);
  cr_expect(switch_key(&cases, 1) == 0 && switch_offset(&cases, 1) == -1);
}
