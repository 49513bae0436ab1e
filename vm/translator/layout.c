// Orders the basic blocks so that the commonest paths run straight on, where fused handlers can follow them.
//
// Every block starts as a chain of its own. The edges are taken heaviest first, and each joins two chains if it leads
// from the end of one to the start of the other. The chains then go in their old order, those never reached last.
#include "vm/translator/node.h"

typedef struct BasicBlock {
  Node *first, *last;       // The first is a label, and the last a jump or another end.
  struct BasicBlock *next;  // In its chain.
  struct BasicBlock *other; // At one end of a chain, the other end.
  bool follows;
} BasicBlock;

typedef struct {
  BasicBlock *from;
  const Node *to;
  float weight;
} Edge;

// Makes every way from one block to the next an explicit jump, and returns how many blocks there are. A guard has no
// opposite, so what follows it stays in its block.
static uint32_t separate_blocks(Program *program) {
  uint32_t count = 1;
  FOR_EACH_NODE(node, program) {
    if (node->next == &program->head)
      break;
    bool ends = node_is(node, ENDS);
    if (node->kind == NODE_LABEL || (!ends && !node_is_condition(node) && node->next->kind != NODE_LABEL))
      continue;
    Node *label = label_after(program, node);
    if (!ends) {
      float weight = node->weight * (node_is_condition(node) ? 1 - node_taken_share(node) : 1);
      node = node_new(program, NODE_INSTRUCTION);
      *node = (Node){.code.operation = DO_GOTO, .position.top = MAX_REGISTERS, .target = label, .weight = weight};
      node_insert_before(label, node);
    }
    count++;
  }
  return count;
}

static int compare_edges(const void *first, const void *second) {
  const Edge *a = first, *b = second;
  return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight) : (a > b) - (a < b);
}

static uint32_t list_edges(BasicBlock *block, Edge *edges) {
  const Node *jump = block->last, *condition = jump->previous;
  if (!node_does(jump, DO_GOTO))
    return 0;
  edges[0] = (Edge){block, jump->target, jump->weight};
  if (jump == block->first || !node_is_condition(condition)) {
    edges[0].weight *= 2; // Such a jump disappears, where a branch merely is not taken.
    return 1;
  }
  edges[1] = (Edge){block, condition->target, condition->weight * node_taken_share(condition)};
  return 2;
}

static void join(BasicBlock *from, BasicBlock *to) {
  if (from->next || to->follows || from->other == to)
    return;
  BasicBlock *start = from->other, *end = to->other;
  from->next = to;
  to->follows = true;
  start->other = end;
  end->other = start;
}

static void append_chain(Program *program, const BasicBlock *block) {
  for (; block; block = block->next) {
    block->first->previous = program->head.previous;
    program->head.previous->next = block->first;
    block->last->next = &program->head;
    program->head.previous = block->last;
  }
}

void layout_order_blocks(Program *program) {
  uint32_t count = separate_blocks(program), edge_count = 0;
  BasicBlock *blocks = scratch_allocate(program, count * sizeof *blocks), *block = blocks;
  Edge *edges = scratch_allocate(program, 2 * count * sizeof *edges);
  for (Node *node = program->head.next; block < blocks + count; block++, node = node->next) {
    *block = (BasicBlock){.first = node, .other = block};
    for (; node->kind == NODE_LABEL; node = node->next)
      node->block = block;
    while (!node_is(node, ENDS))
      node = node->next;
    block->last = node;
    edge_count += list_edges(block, edges + edge_count);
  }
  qsort(edges, edge_count, sizeof *edges, compare_edges);
  for (const Edge *edge = edges; edge < edges + edge_count; edge++)
    if (edge->to->block != blocks)
      join(edge->from, edge->to->block);

  program->head.next = program->head.previous = &program->head;
  append_chain(program, blocks);
  for (uint32_t reached = 2; reached-- > 0;)
    for (block = blocks + 1; block < blocks + count; block++)
      if (!block->follows && (block->last->weight > 0) == reached)
        append_chain(program, block);
}
