// The traits of an operation say which operands to print.
#include "vm/interpreter/listing.h"

#include "vm/runtime/classes/class.h"

#include <inttypes.h>

void instruction_print_name(const Instruction *instruction, FILE *out) {
  static const char operations[OPERATION_COUNT][24] = {
#define OPERATION(name, ...) #name,
#include "vm/code/operations.def"
#undef OPERATION
  };
  static const char forms[FORM_COUNT][3] = {"R", "A", "B", "D", "I", "AI", "K", "S", "SB", "N", "ND", "NK"};
  fprintf(out, "%s_%s%s", operations[instruction->operation], forms[instruction->form],
          instruction->fleeting ? "_F" : "");
}

static void print_operands(const Code *code, const Instruction *ip, FILE *out) {
  if (operation_is(ip->operation, USES_A | USES_ARGUMENTS) && !form_is_static(ip->form))
    fprintf(out, " r%u", ip->a);
  if (operation_is(ip->operation, USES_B) && !form_has_immediate(ip->form))
    fprintf(out, form_has_index(ip->form) ? " %u" : " r%u", ip->b);
  if (instruction_reads_d(ip))
    fprintf(out, " r%u", ip->d);
  if (ip->unlinked)
    fputs(" unlinked", out);
  else if (operation_is(ip->operation, BRANCHES))
    fprintf(out, " (%" PRId32 ") to %td", ip->x, instruction_target(ip) - code->instructions);
  else if (operation_is(ip->operation, DIRECT))
    fprintf(out, " %s.%.*s", ip->method->holder->binary_name, SYMBOL_ARGS(method_name(ip->method)));
  else if (ip->wide != 0)
    fprintf(out, " (%" PRId32 ", %" PRId32 ")", ip->x, ip->y);
}

void code_print(const Code *code, FILE *out) {
  for (uint32_t i = 0; i < code->instruction_count; i++) {
    const Instruction *ip = &code->instructions[i];
    Symbol name = method_name(code_method_at(code, ip));
    fprintf(out, "%5u %24.*s@%-4u ", i, SYMBOL_ARGS(name), code->positions[i].bci);
    if (ip->result != RESULT_NONE)
      fprintf(out, "r%u = ", ip->d);
    instruction_print_name(ip, out);
    print_operands(code, ip, out);
    fputc('\n', out);
  }
}
