// Moves to before a loop the nodes whose inputs, and memory, are the same in all its rounds. Inner loops go first.
//
// A guard moves too, and then leaves to the interpreter at the loop's start. That is a guess, since the loop might
// never have come to it. A node that reads an object is safe only after the tests of that object, so it stays behind
// any of them that stays.
#include "vm/compiler/graph.h"

static const float USUAL_SHARE = 0.3F; // Of a loop's rounds. What runs less often is left where it is.

typedef struct {
  const Block *head;
  State *state; // On the way in; NULL if no guard may move.
} Loop;

static State *state_on_entry(Graph *g, const Block *head, uint32_t way_in) {
  const Node *poll = head->first;
  while (poll->op == IR_PHI)
    poll = poll->next;
  if (poll->op != IR_POLL || g->exited[poll->state->index])
    return NULL;
  State *state = graph_state(g, poll->state->index, poll->state->count);
  for (uint32_t i = 0; i < state->count; i++) {
    Binding binding = poll->state->bindings[i];
    binding.value = binding.value->block == head ? binding.value->in[way_in] : binding.value;
    state->bindings[i] = binding;
  }
  return state;
}

static bool may_trap(const Node *node) { return has_trait(node, DIVIDES) && !has_trait(node, PURE); }

// Null may have a test too, and code behind that which never runs.
static bool is_safe_to_read(const Loop *loop, const Node *value) {
  return is_constant(value) ? value->kind != RESULT_REFERENCE : value->tested_in != loop->head;
}

static bool can_move(const Loop *loop, const Node *node) {
  if (node->op == IR_GUARD ? !loop->state : !is_repeatable(node) || may_trap(node))
    return false;
  bool is_element = node->op == IR_LOAD && node->addressing == AT_ELEMENT && !is_array_length(node);
  if ((node->op == IR_LOAD && loop->head->kills >> node->alias & 1) || (is_element && node->in[0]->op == IR_NEW_ARRAY))
    return false;
  bool reads_memory = !is_arithmetic(node) && !(has_test(node) && node->test <= TEST_BELOW);
  for (uint32_t i = 0; i < node->count; i++)
    if (is_in_loop(node->in[i]->block, loop->head) || (reads_memory && !is_safe_to_read(loop, node->in[i])))
      return false;
  return !is_element || !node->in[0]->length_tested;
}

static void note_test(const Loop *loop, const Node *test) {
  for (uint32_t i = 0; i < test->count; i++) {
    Node *input = test->in[i];
    if (!is_constant(input) && !(test->test == TEST_STORABLE && i == 1)) // That says nothing new of the array.
      input->tested_in = loop->head;
    if (is_array_length(input))
      input->in[0]->length_tested = true;
  }
}

static void hoist_from(Graph *g, Block *head) {
  uint32_t way_in = 0, ways_in = 0;
  for (uint32_t i = 0; i < head->predecessor_count; i++)
    if (!is_in_loop(head->predecessors[i], head)) {
      way_in = i;
      ways_in++;
    }
  if (ways_in != 1)
    return;
  Block *before = head->predecessors[way_in];
  Loop loop = {head, state_on_entry(g, head, way_in)};
  for (Block **at = g->blocks + head->index; *at; at++) {
    Block *block = *at;
    if (!is_in_loop(block, head))
      continue;
    bool is_usual = block->frequency >= head->frequency * USUAL_SHARE && !block->is_cold;
    for (Node *node = block->first, *next; node; node = next) {
      next = node->next;
      if (is_usual && can_move(&loop, node)) {
        block_remove(node);
        block_insert_before(before, before->last, node);
        if (node->op == IR_GUARD) {
          node->state = loop.state;
          node->is_guess = true;
        }
      } else if (has_test(node)) {
        note_test(&loop, node);
      }
    }
  }
}

void graph_hoist(Graph *g) {
  for (uint32_t i = g->block_count; i-- > 0;)
    if (g->blocks[i]->loop == g->blocks[i] && !g->blocks[i]->is_tangled)
      hoist_from(g, g->blocks[i]);
}
