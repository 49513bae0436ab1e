// Escape analysis. An object that is only loaded from, stored to and named in states is never allocated: each of its
// fields becomes a value like any other. A state that names it lists those values, and frames.c makes the object if the
// interpreter takes over.
//
// An object that is stored in another escapes at first. Once the other is gone it may not, so the pass is repeated.
#include "vm/compiler/graph.h"

enum { MAX_FIELDS = 16, MAX_ROUNDS = 4, MAX_OBJECTS = 200 };

typedef struct {
  uint16_t offset_bytes;
  BasicType type;
} UsedField;

typedef struct Candidate {
  bool escapes;
  uint32_t field_count;
  UsedField fields[MAX_FIELDS];
} Candidate;

// ---- Finding the objects

static uint32_t field_index(const Candidate *candidate, const Node *access) {
  uint32_t i = 0;
  while (i < candidate->field_count && candidate->fields[i].offset_bytes != access->constant)
    i++;
  return i;
}

static void note_use(const Node *user, uint32_t input) {
  Candidate *candidate = user->in[input]->candidate;
  uint32_t i = field_index(candidate, user);
  // On a path that cannot be taken, an object may be treated as one of any class.
  if (input > 0 || !is_field_access(user) || i == MAX_FIELDS ||
      user->constant >= user->in[0]->class->instance_size_bytes ||
      (i < candidate->field_count && result_of(candidate->fields[i].type) != result_of(user->type)))
    candidate->escapes = true;
  else if (i == candidate->field_count)
    candidate->fields[candidate->field_count++] = (UsedField){(uint16_t)user->constant, user->type};
}

// Making an object may fail, and so no handler must count on one.
static void find_escapes(Graph *g) {
  FOR_ALL_NODES(node, g) {
    if (node->op == IR_NEW) {
      node->candidate = GRAPH_NEW(g, Candidate, 1);
      node->candidate->escapes = node->class->has_finalizer || node->class->instance_size_bytes > UINT16_MAX;
    }
  }
  FOR_ALL_NODES(node, g) {
    for (uint32_t i = 0; i < node->count; i++)
      if (node->in[i]->op == IR_NEW)
        note_use(node, i);
    for (uint32_t i = 0; node->state && i < node->state->count; i++)
      if (node->state->bindings[i].caught && node->state->bindings[i].value->op == IR_NEW)
        node->state->bindings[i].value->candidate->escapes = true;
  }
}

// ---- Replacing one

static void describe(Graph *g, Node *node, Node *object, Node *const *fields) {
  const State *old = node->state;
  bool is_named = false;
  for (uint32_t i = 0; i < old->count; i++)
    is_named |= current(old->bindings[i].value) == object;
  if (!is_named)
    return;
  State *state = node->state = graph_state(g, old->index, old->count + object->candidate->field_count);
  memcpy(state->bindings, old->bindings, old->count * sizeof(Binding));
  state->count = old->count;
  for (uint32_t i = 0; i < object->candidate->field_count; i++) {
    UsedField field = object->candidate->fields[i];
    if (!is_zero(fields[i]))
      state->bindings[state->count++] = (Binding){fields[i], object, field.offset_bytes, field.type, false};
  }
}

// A field that is narrower than an int cuts down what was stored in it.
static void replace_load(Graph *g, Node *load, Node *value) {
  if (type_size_shift(load->type) >= 2) {
    node_replace(load, value);
    return;
  }
  load->op = load->type == TYPE_CHAR ? DO_AND : load->type == TYPE_SHORT ? DO_INT_TO_SHORT : DO_INT_TO_BYTE;
  load->count = load->type == TYPE_CHAR ? 2 : 1;
  load->in[0] = value;
  load->in[1] = graph_constant(g, RESULT_PRIMITIVE, UINT16_MAX);
  load->alias = ALIAS_FIXED;
}

static void enter_block(Graph *g, Block *block, const Node *object) {
  const Candidate *candidate = object->candidate;
  block->fields = GRAPH_NEW(g, Node *, 2 * (size_t)candidate->field_count); // The phis are kept in the second half.
  for (uint32_t i = 0; i < candidate->field_count; i++) {
    ResultKind kind = result_of(candidate->fields[i].type);
    if (block == object->block)
      block->fields[i] = graph_constant(g, kind, 0);
    else if (block->predecessor_count == 1)
      block->fields[i] = block->predecessors[0]->fields[i];
    else
      block->fields[i] = block->fields[candidate->field_count + i] =
          block_insert_before(block, block->first, graph_node(g, IR_PHI, kind, 0));
  }
}

static void replace_object(Graph *g, Node *object) {
  const Candidate *candidate = object->candidate;
  Block *home = object->block;
  FOR_BLOCKS(block, g) {
    if (!dominates(home, block))
      continue;
    enter_block(g, block, object);
    for (Node *node = block == home ? object->next : block->first; node; node = node->next) {
      if (node->state)
        describe(g, node, object, block->fields);
      if (!is_field_access(node) || node->in[0] != object)
        continue;
      Node **field = &block->fields[field_index(candidate, node)];
      if (node->op == IR_LOAD) {
        replace_load(g, node, *field);
      } else {
        *field = node->in[2];
        block_remove(node);
      }
    }
  }
  FOR_BLOCKS(block, g) {
    for (uint32_t p = 0;
         block != home && dominates(home, block) && block->predecessor_count > 1 && p < block->predecessor_count; p++)
      for (uint32_t i = 0; i < candidate->field_count; i++)
        graph_add_input(g, block->fields[candidate->field_count + i], block->predecessors[p]->fields[i]);
  }
  block_remove(object);
  object->op = IR_VIRTUAL;
  object->block = NULL;
  object->state = NULL;
}

void graph_remove_allocations(Graph *g) {
  uint32_t removed = 0;
  for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
    uint32_t before = removed;
    find_escapes(g);
    FOR_ALL_NODES(node, g) {
      if (node->op == IR_NEW && !node->candidate->escapes && removed < MAX_OBJECTS) {
        replace_object(g, node);
        removed++;
      }
    }
    if (removed == before)
      break;
    graph_order(g);
    graph_simplify(g);
  }
}
