// Dead code elimination. A backward sweep keeps the set of registers that something will still read, and is repeated
// until the sets at the labels stop growing. A removable instruction whose result is dead reads nothing, so a whole
// chain of them goes at once.
#include "vm/code/register_set.h"
#include "vm/translator/node.h"

static void add_operands(RegisterSet *live, const Node *node) {
  uint16_t operands[MAX_OPERANDS];
  for (uint32_t i = instruction_operands(&node->code, operands); i-- > 0;)
    set_add(live, operands[i]);
  for (uint32_t i = 0; i < node->argument_count; i++)
    set_add(live, node->code.a + i);
}

static bool is_needed(const Program *program, const RegisterSet *live, uint32_t reg) {
  return reg < program->pinned_registers || set_has(live, reg);
}

// `a = ...; d = a` becomes `d = ...` if nothing else reads a. Returns whether the move is left with nothing to do.
static bool absorb_move(const Program *program, const RegisterSet *live, const Node *move) {
  Node *producer = move->previous;
  if (move->code.a == move->code.d)
    return true;
  if (!node_defines(producer, move->code.a) || is_needed(program, live, move->code.a))
    return false;
  producer->code.d = move->code.d;
  producer->position.top = move->position.top;
  return true;
}

// Returns whether the set at any label has grown.
static bool sweep(Program *program, bool remove) {
  bool grown = false;
  RegisterSet live = {0};
  for (Node *node = program->head.previous; node != &program->head; node = node->previous) {
    if (node->kind == NODE_LABEL) {
      grown |= memcmp(node->live, &live, sizeof live) != 0;
      *node->live = live;
    }
    for (uint32_t i = 0; node->kind == NODE_RETREAT && i < node->retreat->value_count; i++)
      if (node->retreat->values[i].operation == DO_MOVE)
        set_add(&live, node->retreat->values[i].source);
    if (node->kind != NODE_INSTRUCTION)
      continue;
    if (node_is(node, ENDS))
      live = (RegisterSet){0};
    if (node_is(node, BRANCHES))
      set_add_all(&live, node->target->live);
    bool is_dead = node_is_removable(node) && !is_needed(program, &live, node->code.d);
    if (is_dead || (remove && node_does(node, DO_MOVE) && absorb_move(program, &live, node))) {
      if (remove)
        node_remove(node);
      continue;
    }
    if (node->code.result != RESULT_NONE)
      set_remove(&live, node->code.d);
    add_operands(&live, node);
    for (uint32_t i = node_first_catch(node); i != NO_CATCH; i = program->catches.items[i].catch.next)
      set_add_all(&live, program->catches.items[i].label->live);
  }
  return grown;
}

void liveness_remove_dead_code(Program *program) {
  FOR_EACH_NODE(node, program) {
    if (node->kind == NODE_LABEL)
      node->live = scratch_zeroed(program, sizeof(RegisterSet));
  }
  while (sweep(program, false))
    continue;
  sweep(program, true);
}
