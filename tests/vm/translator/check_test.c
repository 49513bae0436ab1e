#include "vm/runtime/classes/class.h"
#include "vm/translator/node.h"

#include <criterion/criterion.h>

// A class file of one constant, at offset 6, and before it the method_info of a `static void (int)`.
static const uint8_t FILE_BYTES[] = {0, 0, 0, 0, 0, 0, 1, 0, 4, '(', 'I', ')', 'V'};
static Class holder = {.first_file = {.bytes = {FILE_BYTES, sizeof FILE_BYTES},
                                      .constant_offsets = (uint32_t[]){6},
                                      .offset_mask = UINT16_MAX}};
static Method method = {.holder = &holder, .flags = ACC_STATIC};
static Program program = {.method = &method,
                          .register_count = 4,
                          .scopes.count = 1,
                          .head = {.kind = NODE_LABEL, .next = &program.head, .previous = &program.head}};

// r1 = new; if (r0 == 0) goto end; check r1; end: return
static Node make = {.code = {.operation = DO_NEW, .result = RESULT_REFERENCE, .d = 1}}, end = {.kind = NODE_LABEL};
static Node branch = {.code = {.operation = DO_IF_EQUAL, .form = FORM_I}, .target = &end};
static Node use = {.code = {.operation = DO_NULL_CHECK, .a = 1}}, leave = {.code.operation = DO_RETURN_VOID};

static void build(void) {
  Node *nodes[] = {&make, &branch, &use, &end, &leave};
  for (size_t i = 0; i < sizeof nodes / sizeof(Node *); i++)
    node_insert_before(&program.head, nodes[i])->position.top = 2;
  cr_assert_null(program_check(&program).rule);
}

static void expect_fault(const Node *node, const char *rule) {
  Fault fault = program_check(&program);
  cr_assert_eq(fault.node, node);
  cr_assert_str_eq(fault.rule, rule);
}

TestSuite(check, .init = build);

Test(check, finds_a_register_that_was_given_up_too_early) {
  branch.position.top = 1;
  expect_fault(&use, "it reads a register that may hold no value");
}

Test(check, finds_a_number_that_is_followed_as_a_reference) {
  use.code.a = 0;
  expect_fault(&use, "it takes a number for a reference");
}

Test(check, finds_a_register_outside_the_frame) {
  use.code.a = 4;
  expect_fault(&use, "a register is outside the frame");
}

Test(check, finds_a_branch_to_a_removed_label) {
  node_remove(&end);
  expect_fault(&branch, "a branch leads to no label");
}

Test(check, finds_code_that_does_not_end) {
  node_remove(&leave);
  expect_fault(&end, "control runs off the end");
}

Test(check, finds_an_operand_that_is_not_in_the_accumulator) {
  branch.code.form = FORM_AI;
  expect_fault(&branch, "the accumulator does not hold the operand");
}
