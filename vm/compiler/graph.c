// Making and editing a graph, and working out its shape.
#include "vm/compiler/graph.h"

#include "gc/base/memory.h"

// What a loop is taken to run for each time that it is entered, and the share below which a way is cold.
static const float LOOP_ROUNDS = 10, COLD_SHARE = 0.03F;

// ---- Making and editing

Node *graph_node(Graph *g, uint32_t op, ResultKind kind, uint32_t count) {
  Node *node = bump_allocate(&g->memory, sizeof *node + count * sizeof(Node *));
  node->op = (uint16_t)op;
  node->kind = kind;
  node->count = (uint16_t)count;
  node->id = g->node_count++;
  node->in = (Node **)(node + 1);
  return node;
}

static Node *intern(Graph *g, IrOperation op, ResultKind kind, int64_t value) {
  Node **bucket = &g->constants[(uint64_t)value % (CONSTANT_BUCKETS - 1)];
  for (Node *node = *bucket; node; node = node->next)
    if (node->constant == value && node->kind == kind && node->op == op)
      return node;
  Node *node = graph_node(g, op, kind, 0);
  node->constant = value;
  node->non_null = op == IR_MIRROR;
  node->next = *bucket;
  return *bucket = node;
}

Node *graph_constant(Graph *g, ResultKind kind, int64_t value) {
  return intern(g, IR_CONSTANT, kind, kind == RESULT_WIDE ? value : (int32_t)value);
}

Node *graph_mirror(Graph *g, GcTypeId id) { return intern(g, IR_MIRROR, RESULT_REFERENCE, id); }

State *graph_state(Graph *g, uint32_t index, uint32_t count) {
  State *state = bump_allocate(&g->memory, sizeof *state + count * sizeof(Binding));
  *state = (State){index, count};
  return state;
}

Block *graph_block(Graph *g) {
  Block *block = GRAPH_NEW(g, Block, 1);
  block->share = 1;
  g->made_blocks++;
  return block;
}

// An array of pointers has room for the next power of two, and for at least two.
static void *with_room(Graph *g, void *items, uint32_t count) {
  if (count == 1 || count & (count - 1))
    return items;
  void *larger = GRAPH_NEW(g, void *, count ? 2 * (size_t)count : 2);
  return count ? memcpy(larger, items, count * sizeof(void *)) : larger;
}

void graph_link(Graph *g, Block *from, Block *to) {
  from->successors = with_room(g, from->successors, from->successor_count);
  from->successors[from->successor_count++] = to;
  to->predecessors = with_room(g, to->predecessors, to->predecessor_count);
  to->predecessors[to->predecessor_count++] = from;
}

void graph_add_input(Graph *g, Node *phi, Node *value) {
  phi->in = with_room(g, phi->in, phi->count);
  phi->in[phi->count++] = value;
}

void block_remove_predecessor(Block *block, uint32_t index) {
  block->predecessors[index] = block->predecessors[--block->predecessor_count];
  FOR_PHIS(phi, block) { phi->in[index] = phi->in[--phi->count]; }
}

uint32_t block_predecessor_index(const Block *block, const Block *predecessor) {
  uint32_t index = 0;
  while (block->predecessors[index] != predecessor)
    index++;
  return index;
}

Node *block_insert_before(Block *block, Node *place, Node *node) {
  node->block = block;
  node->next = place;
  node->previous = place ? place->previous : block->last;
  *(node->previous ? &node->previous->next : &block->first) = node;
  return *(place ? &place->previous : &block->last) = node;
}

void block_remove(Node *node) {
  *(node->previous ? &node->previous->next : &node->block->first) = node->next;
  *(node->next ? &node->next->previous : &node->block->last) = node->previous;
}

void node_replace(Node *node, Node *other) {
  node->replacement = other;
  block_remove(node);
}

void node_update(Node *node) {
  for (uint32_t i = 0; i < node->count; i++)
    node->in[i] = current(node->in[i]);
  for (uint32_t i = 0; node->state && i < node->state->count; i++)
    node->state->bindings[i].value = current(node->state->bindings[i].value);
}

// ---- The order: a depth-first search, reversed. The successor that is searched last comes next.

static bool leaves_loop(const Block *from, const Block *to) { return from->loop && !is_in_loop(to, from->loop); }

static bool goes_first(const Block *from, const Block *a, const Block *b) {
  return leaves_loop(from, a) != leaves_loop(from, b) ? leaves_loop(from, b) : a->share >= b->share;
}

static void search(Graph *g, Block *block, Block ***end) {
  block->visit = g->visit;
  uint32_t count = block->successor_count;
  bool backward = count != 2 || goes_first(block, block->successors[0], block->successors[1]);
  for (uint32_t i = 0; i < count; i++) {
    Block *next = block->successors[backward ? count - 1 - i : i];
    if (next->visit != g->visit)
      search(g, next, end);
  }
  *--*end = block;
}

static void sort_blocks(Graph *g) {
  Block **end = GRAPH_NEW(g, Block *, g->made_blocks + 1) + g->made_blocks;
  g->blocks = end;
  g->visit++;
  search(g, g->entry, &g->blocks);
  g->block_count = (uint32_t)(end - g->blocks);
  FOR_BLOCKS(block, g) {
    block->index = (uint32_t)(block_at - g->blocks);
    for (uint32_t i = block->predecessor_count; i-- > 0;)
      if (block->predecessors[i]->visit != g->visit)
        block_remove_predecessor(block, i);
  }
}

// ---- Dominators, after Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm".

static Block *common_dominator(Block *a, Block *b) {
  while (a != b)
    if (a->index > b->index)
      a = a->dominator;
    else
      b = b->dominator;
  return a;
}

static void find_dominators(Graph *g) {
  FOR_BLOCKS(block, g) {
    block->dominator = block == g->entry ? block : NULL;
    block->dominated_count = 1;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t b = 1; b < g->block_count; b++) {
      Block *block = g->blocks[b], *found = NULL;
      for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i]->dominator)
          found = found ? common_dominator(found, block->predecessors[i]) : block->predecessors[i];
      changed |= found != block->dominator;
      block->dominator = found;
    }
  }
  // A block's number is first taken from its dominator's.
  for (uint32_t b = g->block_count; b-- > 1;) {
    Block *block = g->blocks[b];
    block->first_dominated = block->dominator->dominated_count;
    block->dominator->dominated_count += block->dominated_count;
  }
  for (uint32_t b = 1; b < g->block_count; b++)
    g->blocks[b]->first_dominated += g->blocks[b]->dominator->first_dominated;
}

// ---- Loops, the inner ones first

static void add_to_loop(Block *block, Block *head) {
  if (!block->loop) {
    block->loop = head;
    FOR_NODES(node, block) { head->kills |= node->kills; }
  } else {
    for (block = block->loop; block->outer;)
      block = block->outer;
    if (block != head) {
      block->outer = head;
      head->kills |= block->kills;
    }
  }
  for (uint32_t i = 0; block != head && i < block->predecessor_count; i++)
    if (!is_in_loop(block->predecessors[i], head))
      add_to_loop(block->predecessors[i], head);
}

// Returns whether there are any.
static bool find_loops(Graph *g) {
  bool found = false;
  FOR_BLOCKS(block, g) {
    block->loop = block->outer = NULL;
    block->kills = 0;
    block->is_revisited = block->is_tangled = false;
  }
  for (uint32_t b = g->block_count; b-- > 0;) {
    Block *head = g->blocks[b];
    for (uint32_t i = 0; i < head->predecessor_count; i++) {
      Block *end = head->predecessors[i];
      if (end->index < b)
        continue;
      found = head->is_revisited = true;
      head->is_tangled |= !dominates(head, end);
      if (dominates(head, end)) {
        add_to_loop(head, head);
        add_to_loop(end, head);
      }
    }
  }
  return found;
}

static void find_frequencies(Graph *g) {
  FOR_BLOCKS(block, g) {
    float frequency = block == g->entry;
    bool is_cold = block != g->entry;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
      const Block *from = block->predecessors[i];
      if (from->index >= block->index)
        continue;
      float share = from->successor_count > 1 ? block->share : 1, here = from->frequency * share;
      if (leaves_loop(from, block)) { // Every loop is left in the end, however seldom in one round.
        const Block *left = from->loop;
        while (left->outer && !is_in_loop(block, left->outer))
          left = left->outer;
        here = left->frequency / LOOP_ROUNDS * (from->is_cold ? COLD_SHARE : 1);
        share = 1;
      }
      frequency += here;
      is_cold &= from->is_cold || (share < COLD_SHARE && from->last->op == IR_BRANCH);
    }
    if (block->loop != block && block != g->entry && block->dominator->loop == block->loop &&
        frequency > block->dominator->frequency)
      frequency = block->dominator->frequency;
    block->frequency = block->loop == block ? frequency * LOOP_ROUNDS : frequency;
    block->is_cold = (is_cold && block->loop != block) || block->last->op == IR_EXIT;
  }
}

// ---- Tidying

static Node *only_input(Node *phi) {
  Node *only = NULL;
  for (uint32_t i = 0; i < phi->count; i++) {
    Node *input = phi->in[i] = current(phi->in[i]);
    if (input != phi && only && input != only)
      return NULL;
    only = input == phi ? only : input;
  }
  return only;
}

void graph_remove_idle_phis(Graph *g) {
  for (bool changed = true; changed;) {
    changed = false;
    FOR_ALL_PHIS(phi, g) {
      Node *only = only_input(phi);
      if (only)
        node_replace(phi, only);
      changed |= only != NULL;
    }
  }
}

// Every merge is built with a poll, and needs it only if it is in a cycle.
static void remove_idle_polls(Graph *g) {
  FOR_BLOCKS(block, g) {
    Node *node = block->first;
    while (node->op == IR_PHI)
      node = node->next;
    if (node->op == IR_POLL && !block->is_revisited && block != g->entry)
      block_remove(node);
  }
}

void graph_order(Graph *g) {
  bool knows_loops = g->blocks != NULL;
  sort_blocks(g);
  find_dominators(g);
  if (find_loops(g) && !knows_loops) { // Now the blocks of each loop can be kept together.
    graph_order(g);
    return;
  }
  find_frequencies(g);
  graph_remove_idle_phis(g);
}

static void mark_needed(Node *node, Node ***stack) {
  if (!node->needed) {
    node->needed = true;
    *(*stack)++ = node;
  }
}

static bool has_effect(const Node *node) {
  if (node->op == IR_LOAD)
    return node->kills || node->state;
  return !is_repeatable(node) && node->op != IR_PHI && node->op != IR_PARAMETER && node->op != IR_NEW;
}

void graph_remove_dead_nodes(Graph *g) {
  remove_idle_polls(g);
  Node **bottom = GRAPH_NEW(g, Node *, g->node_count), **stack = bottom;
  FOR_ALL_NODES(node, g) {
    node->needed = false;
    if (has_effect(node))
      mark_needed(node, &stack);
  }
  while (stack > bottom) {
    Node *node = *--stack;
    node_update(node);
    for (uint32_t i = 0; i < node->count; i++)
      mark_needed(node->in[i], &stack);
    for (uint32_t i = 0; node->state && i < node->state->count; i++)
      mark_needed(node->state->bindings[i].value, &stack);
  }
  FOR_ALL_NODES(node, g) {
    if (!node->needed)
      block_remove(node);
  }
}

// ---- Checking

static void check_use(const Node *value, const Block *block, const bool *made) {
  CHECK(!value->replacement && value->kind != RESULT_NONE, "an input is no value");
  CHECK(!value->block || (dominates(value->block, block) && (!made || made[value->id])), "a value is used too early");
}

void graph_check(const Graph *g) {
  AUTO_FREE bool *made = memory_allocate(g->node_count, sizeof *made);
  FOR_BLOCKS(block, g) {
    CHECK(block->last->op >= IR_BRANCH, "a block has no end");
    CHECK(!block->is_revisited || block->predecessor_count > 1, "a loop has no way in");
    for (uint32_t i = 0; block->successor_count > 1 && i < block->successor_count; i++)
      CHECK(block->successors[i]->predecessor_count == 1, "an edge has no block of its own");
    FOR_NODES(node, block) {
      bool is_phi = node->op == IR_PHI;
      CHECK(node->block == block && (!is_phi || node->count == block->predecessor_count), "a node is misplaced");
      for (uint32_t i = 0; i < node->count; i++) {
        check_use(node->in[i], is_phi ? block->predecessors[i] : block, is_phi ? NULL : made);
        CHECK(node->in[i]->op != IR_VIRTUAL, "a virtual object is used");
        CHECK(!is_phi || node->in[i]->kind == node->kind || (is_wide(node) && node->in[i]->kind == RESULT_PRIMITIVE),
              "a phi mixes kinds");
      }
      for (uint32_t i = 0; node->state && i < node->state->count; i++)
        check_use(node->state->bindings[i].value, block, made);
      made[node->id] = true;
    }
  }
}
