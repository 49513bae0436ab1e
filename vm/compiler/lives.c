// What the register allocator must know beforehand: which values are live where, where each is next wanted in a
// register, and which kind of register suits it.
#include "vm/compiler/generator.h"

static const float USUAL_SHARE = 0.25F; // Of a loop's rounds.

uint32_t clobbered_by(const Node *node) {
  uint32_t all = (uint32_t)GENERAL_REGISTERS | FLOATING_REGISTERS;
  return node->op == IR_CALL ? all : node->op != IR_LEAF ? 0 : node->may_fault ? all : all & ~KEPT_BY_C;
}

void life_advance(const Generator *e, Life *life) {
  for (; life->uses && life->uses->position < e->position; life->uses = life->uses->next)
    life->last_passed = life->uses->position;
}

// ---- Kinds of register

static bool takes_floating(const Node *node) {
  return has_trait(node, TAKES_FLOATS | TAKES_DOUBLES) ||
         (has_test(node) && (node->type == TYPE_FLOAT || node->type == TYPE_DOUBLE));
}

// Negation and absolute values are done to the bits.
static bool is_mask(const Node *node) { return (node->op == DO_AND || node->op == DO_XOR) && is_constant(node->in[1]); }

// These can put their result in either kind, and so follow the nodes that they meet.
static bool make_floating(Node *node) {
  bool is_free = node->op == IR_PHI || node->op == IR_PARAMETER || node->op == IR_CALL || node->op == IR_LEAF ||
                 is_mask(node) || (node->op == IR_LOAD && type_size_shift(node->type) >= 2);
  bool changes = is_free && !node->floating && node->kind != RESULT_REFERENCE;
  node->floating |= changes;
  return changes;
}

static void choose_kinds(Graph *g) {
  bool changed = false;
  FOR_ALL_NODES(node, g) {
    changed |= node->floating = has_trait(node, GIVES_FLOAT | GIVES_DOUBLE);
    for (uint32_t i = 0; takes_floating(node) && i < node->count; i++)
      changed |= make_floating(node->in[i]);
  }
  while (changed) {
    changed = false;
    FOR_ALL_NODES(node, g) {
      for (uint32_t i = 0; (node->op == IR_PHI || is_mask(node)) && i < node->count; i++)
        changed |= node->floating ? make_floating(node->in[i]) : node->in[i]->floating && make_floating(node);
    }
  }
}

// ---- Lives

static void number_values(Generator *e) {
  Graph *g = e->g;
  e->lives = GRAPH_NEW(g, Life *, g->node_count);
  uint32_t position = 0;
  FOR_BLOCKS(block, g) {
    Allocation *allocation = block->allocation = GRAPH_NEW(g, Allocation, 1);
    allocation->start = ++position;
    FOR_NODES(node, block) {
      position += node->op != IR_PHI;
      e->calls |= node->op == IR_CALL;
      for (Block *loop = block->loop; loop && clobbered_by(node); loop = loop->outer) {
        loop->allocation->has_call = true;
        if (block->frequency >= loop->frequency * USUAL_SHARE)
          loop->allocation->clobbered |= clobbered_by(node);
      }
      if (node->kind == RESULT_NONE)
        continue;
      node->life = e->lives[e->life_count] = GRAPH_NEW(g, Life, 1);
      *node->life =
          (Life){node, e->life_count++, position, position, .reg = NOWHERE, .slot = NOWHERE, .preferred = NOWHERE};
    }
    allocation->end = position;
    for (Block *loop = block->loop; loop; loop = loop->outer)
      loop->allocation->loop_end = position;
  }
  e->word_count = e->life_count / 64 + 1;
}

// The walk is backward, so each use goes to the front.
static void note_use(Generator *e, const Node *value, const Block *block, uint32_t position, bool wants_register) {
  if (!has_life(value))
    return;
  Life *life = value->life;
  life->end = position > life->end ? position : life->end;
  if (value->block != block)
    values_add(block->allocation->live_in, life);
  if (wants_register && !block->is_cold) {
    Use *use = GRAPH_NEW(e->g, Use, 1);
    *use = (Use){position, block->frequency, life->uses};
    life->uses = use;
  }
}

static void note_uses(Generator *e, const Block *block) {
  static const Place argument_registers[] = ARGUMENT_REGISTERS;
  Allocation *allocation = block->allocation;
  allocation->live_in = GRAPH_NEW(e->g, uint64_t, e->word_count);
  allocation->live_out = GRAPH_NEW(e->g, uint64_t, e->word_count);
  uint32_t position = allocation->end;
  if (block->successor_count == 1) {
    uint32_t way = block_predecessor_index(block->successors[0], block);
    FOR_PHIS(phi, block->successors[0]) {
      const Node *value = phi->in[way];
      note_use(e, value, block, position, value != phi && value->op != IR_PHI);
      if (has_life(value)) {
        values_add(allocation->live_out, value->life);
        value->life->phi = value == phi ? value->life->phi : phi->life;
      }
    }
  }
  for (const Node *node = block->last; node && node->op != IR_PHI; node = node->previous, position--) {
    for (uint32_t i = 0; i < node->count; i++) {
      note_use(e, node->in[i], block, position, node->op != IR_FENCE);
      if (node->op == IR_CALL && i + 1 < node->count && i < ARGUMENT_REGISTER_COUNT && has_life(node->in[i]) &&
          !block->is_cold)
        node->in[i]->life->preferred = argument_registers[i];
    }
    for (uint32_t i = 0; node->state && i < node->state->count; i++)
      note_use(e, node->state->bindings[i].value, block, position, false);
  }
}

// Returns whether a block that is jumped back to needs more than it did.
static bool spread_needs(Generator *e) {
  bool changed = false;
  for (uint32_t b = e->g->block_count; b-- > 0;) {
    const Block *block = e->g->blocks[b];
    Allocation *allocation = block->allocation;
    for (uint32_t w = 0; w < e->word_count; w++) {
      for (uint32_t i = 0; i < block->successor_count; i++)
        allocation->live_out[w] |= block->successors[i]->allocation->live_in[w];
      for (uint64_t more = allocation->live_out[w] & ~allocation->live_in[w]; more; more &= more - 1) {
        const Life *life = e->lives[w * 64 + (uint32_t)__builtin_ctzll(more)];
        if (life->node->block != block) {
          values_add(allocation->live_in, life);
          changed |= block->is_revisited;
        }
      }
    }
  }
  return changed;
}

void lives_analyze(Generator *e) {
  choose_kinds(e->g);
  number_values(e);
  for (uint32_t b = e->g->block_count; b-- > 0;)
    note_uses(e, e->g->blocks[b]);
  while (spread_needs(e))
    continue;
  FOR_BLOCKS(block, e->g) {
    FOR_VALUES(life, e, block->allocation->live_out) {
      life->end = block->allocation->end > life->end ? block->allocation->end : life->end;
    }
  }
}
