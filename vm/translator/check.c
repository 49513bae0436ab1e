// The rules of register code, as code. Debug builds run it after every pass.
//
// First each node is looked at alone and with its neighbours. Then two sets flow forward until they stop growing: the
// registers that may not hold a value, and those that may hold a number. The first includes all that a call or a
// position's `top` has given up, since the reference maps count on nothing reading those.
#include "gc/base/table.h"
#include "vm/classfile/descriptor.h"
#include "vm/code/register_set.h"
#include "vm/runtime/classes/class.h"
#include "vm/translator/node.h"

typedef struct {
  bool reached;
  RegisterSet unset, numbers;
} State;

typedef struct {
  const Program *program;
  Table states; // By label.
  bool changed;
  Fault fault;
} Checker;

static bool require(Checker *c, const Node *node, bool holds, const char *rule) {
  if (!holds && !c->fault.rule)
    c->fault = (Fault){rule, node};
  return holds;
}

static State *state_at(const Checker *c, const Node *label) { return table_get(&c->states, (uintptr_t)label); }

// ---- One node

// The instruction whose result is in the accumulator, on every way to `node`.
static const Node *producer_of(const Node *node) {
  for (uint32_t distance = 0; distance < ACCUMULATOR_REACH;) {
    node = node->previous;
    if (node->kind != NODE_INSTRUCTION && !node->exit_only)
      return NULL;
    if (node->kind == NODE_INSTRUCTION && node->code.result != RESULT_NONE)
      return node;
    if (node_is(node, NEW_FRAME | ENDS))
      return NULL;
    distance += node->kind == NODE_INSTRUCTION;
  }
  return NULL;
}

static void check_accumulator(Checker *c, const Node *node) {
  const Instruction *code = &node->code;
  const Node *next = node->next;
  while (next->kind == NODE_CROSSING || next->kind == NODE_RETREAT)
    next = next->next;
  require(c, node, !code->fleeting || (next->kind == NODE_INSTRUCTION && instruction_takes_accumulator(&next->code)),
          "a fleeting result is not taken");
  if (!instruction_takes_accumulator(code))
    return;
  uint16_t reg = code->form == FORM_A || code->form == FORM_AI   ? code->a
                 : code->form == FORM_B || code->form == FORM_SB ? code->b
                                                                 : code->d;
  const Node *producer = producer_of(node);
  require(c, node,
          producer && producer->code.d == reg && (!node_is(node, TAKES_DOUBLES) || node_is(producer, GIVES_DOUBLE)),
          "the accumulator does not hold the operand");
}

static void check_switch(Checker *c, const Node *node) {
  const Node *row = node->next;
  int32_t count = 0;
  for (; node_does(row, DO_CASE); row = row->next, count++)
    require(c, row, count == 0 || row->code.x > row->previous->code.x, "the keys of a switch do not ascend");
  require(c, node, count == node->code.y && node_does(row, DO_DEFAULT), "a switch lacks its cases");
}

static void check_catches(Checker *c, const Node *node) {
  const Program *program = c->program;
  for (uint32_t i = node_first_catch(node), limit = program->catches.count; i != NO_CATCH;
       limit = i, i = program->catches.items[i].catch.next) {
    if (!require(c, node, i < limit && state_at(c, program->catches.items[i].label), "a handler is missing"))
      return;
    const Node *start = program->catches.items[i].label;
    while (start->kind == NODE_LABEL && start != &program->head)
      start = start->next;
    require(c, node, node_does(start, DO_CATCH), "a handler does not start with CATCH");
  }
}

static void check_instruction(Checker *c, const Node *node) {
  const Program *program = c->program;
  const Instruction *code = &node->code;
  bool is_data = operation_table[code->operation].forms == 0;
  require(c, node, is_data || operation_has_form(code->operation, code->form), "the operation has no such form");
  uint16_t operands[MAX_OPERANDS];
  bool fits = (code->result == RESULT_NONE || code->d < program->register_count) &&
              (node->argument_count == 0 || code->a + node->argument_count <= program->register_count);
  for (uint32_t i = instruction_operands(code, operands); i-- > 0;)
    fits &= operands[i] < program->register_count;
  require(c, node, fits, "a register is outside the frame");
  require(c, node, node->position.scope < program->scopes.count, "its scope is missing");
  require(c, node, !node_is(node, BRANCHES) || state_at(c, node->target), "a branch leads to no label");
  if (node_does(node, DO_TABLE_SWITCH) || node_does(node, DO_LOOKUP_SWITCH))
    check_switch(c, node);
  check_catches(c, node);
  check_accumulator(c, node);
}

// ---- The flow

static void give_up_from(State *state, uint32_t first) {
  for (uint32_t word = first / SET_WORD_BITS; word < SET_WORD_COUNT; word++)
    state->unset.words[word] |= word == first / SET_WORD_BITS ? ~(set_bit(first) - 1) : UINT64_MAX;
}

static void define(State *state, uint32_t reg, bool is_reference) {
  set_remove(&state->unset, reg);
  (is_reference ? set_remove : set_add)(&state->numbers, reg);
}

static void flow_to(Checker *c, const Node *label, const State *from) {
  State *to = state_at(c, label), before = *to;
  set_add_all(&to->unset, &from->unset);
  set_add_all(&to->numbers, &from->numbers);
  c->changed |= !to->reached || memcmp(&to->unset, &before.unset, sizeof(RegisterSet)) != 0 ||
                memcmp(&to->numbers, &before.numbers, sizeof(RegisterSet)) != 0;
  to->reached = true;
}

static void flow_through(Checker *c, const Node *node, State *state) {
  const Instruction *code = &node->code;
  uint16_t operands[MAX_OPERANDS];
  for (uint32_t i = instruction_operands(code, operands); i-- > 0;)
    require(c, node, !set_has(&state->unset, operands[i]), "it reads a register that may hold no value");
  bool follows_a = node_does(node, DO_MOVE) ? code->result == RESULT_REFERENCE
                                            : node_is(node, A_IS_REFERENCE) && instruction_reads_a(code);
  require(c, node, !follows_a || !set_has(&state->numbers, code->a), "it takes a number for a reference");
  if (node_is(node, NEW_FRAME))
    give_up_from(state, code->a);
  for (uint32_t i = node_first_catch(node); i != NO_CATCH; i = c->program->catches.items[i].catch.next)
    flow_to(c, c->program->catches.items[i].label, state);
  if (code->result != RESULT_NONE)
    define(state, code->d, code->result == RESULT_REFERENCE);
  give_up_from(state, node->position.top);
  if (node_is(node, BRANCHES))
    flow_to(c, node->target, state);
  state->reached = !node_is(node, ENDS);
}

static State state_at_entry(const Method *method) {
  State state = {.reached = true};
  give_up_from(&state, 0);
  uint32_t reg = 0;
  if (!(method->flags & ACC_STATIC))
    define(&state, reg++, true);
  for (ParameterWalker p = parameter_walker_start(method_descriptor(method)); parameter_walker_next(&p);
       reg += type_slot_count(p.type))
    define(&state, reg, p.type == TYPE_REFERENCE);
  return state;
}

static void check_flow(Checker *c) {
  do {
    c->changed = false;
    State state = state_at_entry(c->program->method);
    FOR_EACH_NODE(node, c->program) {
      if (node->kind == NODE_LABEL && state.reached)
        flow_to(c, node, &state);
      if (node->kind == NODE_LABEL)
        state = *state_at(c, node);
      if (node->kind == NODE_INSTRUCTION && state.reached)
        flow_through(c, node, &state);
    }
    require(c, c->program->head.previous, !state.reached, "control runs off the end");
  } while (c->changed && !c->fault.rule);
}

Fault program_check(const Program *program) {
  Checker c = {.program = program};
  Bump states = {0};
  FOR_EACH_NODE(node, program) {
    if (!require(&c, node, node->next->previous == node, "the list is broken"))
      break;
    if (node->kind == NODE_LABEL)
      table_put(&c.states, (uintptr_t)node, bump_allocate(&states, sizeof(State)));
  }
  for (const Node *node = program->head.next; !c.fault.rule && node != &program->head; node = node->next)
    if (node->kind == NODE_INSTRUCTION)
      check_instruction(&c, node);
  if (!c.fault.rule && program->register_count <= MAX_OPTIMIZED_REGISTERS)
    check_flow(&c);
  table_clear(&c.states);
  bump_free(&states);
  return c.fault;
}
