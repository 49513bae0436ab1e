// One walk over the blocks, dominators first, that does three things to each node.
//
// It *folds* what is constant or does nothing. It *numbers* values: a node that repeats one in a dominating block gives
// way to it, and so does a load whose memory has not been written since an earlier load or store. And it *decides*
// tests from facts, which are the outcomes of the guards and branches that dominate them.
#include "vm/compiler/graph.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/linking.h"

enum { MAX_ROUNDS = 3, MAX_PROOF_DEPTH = 3, MAX_INITIALIZERS = 16 };

typedef enum { NO, YES, UNKNOWN } Answer;

// In all that `block` dominates, the node's Test comes out so, before any negation.
typedef struct Fact {
  const Node *node;
  const Block *block;
  bool holds;
  struct Fact *next;
} Fact;

typedef struct Known {
  const Node *node; // For a store, this stands for the load of what it wrote.
  uint32_t version;
  struct Known *next;
} Known;

typedef struct {
  Graph *g;
  Known **buckets;
  uint32_t bucket_mask;
  uint32_t last_version;
  bool lost_edges;
} Simplifier;

static Answer answer(bool yes) { return yes ? YES : NO; }

// ---- Facts

// The input that has the facts about a test.
static Node *subject_of(const Node *test) {
  return is_constant(test->in[0]) && test->count > 1 ? test->in[1] : test->in[0];
}

static void add_fact(Simplifier *s, const Node *test, const Block *block, bool passes) {
  Node *subject = subject_of(test);
  if (is_constant(subject))
    return;
  Fact *fact = GRAPH_NEW(s->g, Fact, 1);
  *fact = (Fact){test, block, passes != test->negated, subject->facts};
  subject->facts = fact;
}

#define FOR_FACTS(fact, value, where) \
  for (const Fact *(fact) = (value)->facts; (fact); (fact) = (fact)->next) \
    if (dominates((fact)->block, where))

static Answer recall(Test test, BasicType type, const Node *first, const Node *second, const Block *block) {
  FOR_FACTS(fact, is_constant(first) ? second : first, block) {
    const Node *known = fact->node;
    if (known->test == test && known->type == type && known->in[0] == first && known->in[1] == second)
      return answer(fact->holds);
  }
  return UNKNOWN;
}

static bool is_non_null(const Node *value, const Block *block) {
  FOR_FACTS(fact, value, block) {
    const Node *known = fact->node;
    if (known->test == TEST_EQUAL ? !fact->holds && is_zero(known->in[1]) : known->test == TEST_INSTANCE && fact->holds)
      return true;
  }
  return value->non_null && !has_test(value);
}

// The type id of an object that is not null, or 0 if that is not known.
static GcTypeId exact_type(const Node *value, const Block *block) {
  if (value->op == IR_NEW || value->op == IR_NEW_ARRAY)
    return value->class->id;
  FOR_FACTS(fact, value, block) {
    const Node *known = fact->node;
    if (fact->holds && known->test == TEST_CLASS)
      return (GcTypeId)known->constant;
    if (fact->holds && (known->test == TEST_INSTANCE || known->test == TEST_CAST) &&
        linking_is_leaf_class(known->class))
      return known->class->id;
  }
  return 0;
}

// Whether the object, unless it is null, is an instance of the class.
static Answer is_subtype(const Node *value, const Class *class, const Block *block) {
  GcTypeId exact = exact_type(value, block);
  if (exact)
    return answer(class_is_subtype(class_table[exact], class));
  FOR_FACTS(fact, value, block) {
    const Node *known = fact->node;
    if (known->test != TEST_INSTANCE && known->test != TEST_CAST)
      continue;
    if (fact->holds ? class_is_subtype(known->class, class) : class_is_subtype(class, known->class))
      return answer(fact->holds);
  }
  return !class->super && !class_is_primitive(class) ? YES : UNKNOWN;
}

// ---- Ranges

static bool is_increment(const Node *sum, const Node *value) {
  return sum->op == DO_ADD && !is_wide(sum) && sum->in[0] == value && is_constant(sum->in[1]) &&
         sum->in[1]->constant == 1;
}

static bool has_upper_bound(const Node *value, const Block *block) {
  FOR_FACTS(fact, value, block) {
    const Node *known = fact->node;
    if (fact->holds && known->test == TEST_LESS && known->type == TYPE_INT && known->in[0] == value)
      return true;
  }
  return false;
}

// Whether the int is not negative by the way that it is made.
static bool is_natural(const Node *value, uint32_t depth) {
  if (is_wide(value) || depth > MAX_PROOF_DEPTH)
    return false;
  switch (value->op) {
  case IR_CONSTANT: return value->constant >= 0;
  case IR_LOAD: return is_array_length(value) || value->type == TYPE_CHAR || value->type == TYPE_BOOLEAN;
  case DO_AND: return is_natural(value->in[0], depth + 1) || is_natural(value->in[1], depth + 1);
  case DO_INT_SHIFT_UNSIGNED:
    return (is_constant(value->in[1]) && value->in[1]->constant % 32 != 0) || is_natural(value->in[0], depth + 1);
  default: return false;
  }
}

// A counter that starts natural and goes up by one stays natural, if it is less than something whenever it does so.
// With a `limit`, it must also be less than that on every way into its block.
static bool is_counter(const Node *phi, const Node *limit) {
  if (phi->op != IR_PHI || is_wide(phi) || !phi->block || (limit && limit->block == phi->block))
    return false;
  for (uint32_t i = 0; i < phi->count; i++) {
    const Node *input = phi->in[i];
    const Block *from = phi->block->predecessors[i];
    bool is_less =
        limit && (is_constant(input) && is_constant(limit) ? input->constant < limit->constant
                                                           : recall(TEST_LESS, TYPE_INT, input, limit, from) == YES);
    if (limit && !is_less)
      return false;
    if (!is_natural(input, 0) && !(is_increment(input, phi) && (limit || has_upper_bound(phi, from))))
      return false;
  }
  return true;
}

// Whether a test before the guard has found its first input less than its second.
static bool is_less_at(const Node *guard) {
  FOR_FACTS(fact, guard->in[0], guard->block) {
    const Node *known = fact->node;
    if (fact->holds && known->test == TEST_LESS && known->type == TYPE_INT && known->in[0] == guard->in[0] &&
        known->in[1] == guard->in[1] && (known->block != guard->block || known->id < guard->id))
      return true;
  }
  return false;
}

// This needs the facts from the ends of loops, and so comes after the walk.
static void remove_bounds_checks(Graph *g) {
  FOR_ALL_NODES(node, g) {
    if (node->op != IR_GUARD || node->test != TEST_BELOW || node->negated || !node->block->loop)
      continue;
    const Node *index = node->in[0], *length = node->in[1];
    bool is_outside = !length->block || (index->block && dominates(length->block, index->block));
    if ((is_outside && is_counter(index, length)) || (is_less_at(node) && is_counter(index, NULL)))
      block_remove(node);
  }
}

// ---- Tests

static Answer compare_constants(const Node *test) {
  int64_t a = test->in[0]->constant, b = test->in[1]->constant;
  if (test->type == TYPE_INT)
    a = (int32_t)a, b = (int32_t)b;
  return answer(test->test == TEST_EQUAL ? a == b : test->test == TEST_LESS ? a < b : (uint64_t)a < (uint64_t)b);
}

static Answer decide_comparison(Graph *g, const Node *test) {
  const Node *first = test->in[0], *second = test->in[1];
  const Block *block = test->block;
  Answer known = recall(test->test, test->type, first, second, block);
  if (known != UNKNOWN || test->type == TYPE_FLOAT || test->type == TYPE_DOUBLE)
    return known;
  if (is_constant(first) && is_constant(second))
    return compare_constants(test);
  if (first == second)
    return answer(test->test == TEST_EQUAL);
  if (test->test == TEST_EQUAL && first->kind == RESULT_REFERENCE && is_zero(second) && is_non_null(first, block))
    return NO;
  if (test->type != TYPE_INT)
    return UNKNOWN;
  if (test->test == TEST_LESS && is_zero(second) && is_natural(first, 0))
    return NO;
  if (test->test == TEST_LESS && is_natural(second, 0) && recall(TEST_BELOW, TYPE_INT, first, second, block) == YES)
    return YES;
  if (test->test != TEST_BELOW)
    return UNKNOWN;
  if (recall(TEST_LESS, TYPE_INT, first, second, block) == YES &&
      (is_natural(first, 0) || recall(TEST_LESS, TYPE_INT, first, graph_constant(g, RESULT_PRIMITIVE, 0), block) == NO))
    return YES;
  FOR_FACTS(fact, second, block) {
    const Node *larger = fact->node->in[0];
    if (fact->holds && fact->node->test == TEST_BELOW && is_constant(first) && is_constant(larger) &&
        (uint32_t)first->constant <= (uint32_t)larger->constant)
      return YES;
  }
  return UNKNOWN;
}

static Answer decide_type_test(Node *test) {
  const Node *object = test->in[0];
  const Block *block = test->block;
  GcTypeId exact = exact_type(object, block);
  if (test->test == TEST_CLASS && exact)
    return answer(exact == test->constant);
  if (test->test == TEST_CLASS || test->test == TEST_INHERITS) {
    FOR_FACTS(fact, object, block) {
      if (fact->node->test == test->test && fact->node->constant == test->constant && fact->node->class == test->class)
        return answer(fact->holds);
    }
    const Class *class = exact ? class_table[exact] : NULL;
    return class && test->constant < class->vtable_length ? answer(class->vtable[test->constant]->holder == test->class)
                                                          : UNKNOWN;
  }
  if (is_zero(object))
    return answer(test->test != TEST_INSTANCE);
  test->non_null = test->op != IR_TEST && is_non_null(object, block); // A value may be moved away from the facts.
  if (test->test == TEST_STORABLE) {
    GcTypeId array = exact_type(test->in[1], block);
    const Node *source = object->op == IR_LOAD && object->addressing == AT_ELEMENT ? object->in[0] : NULL;
    bool fits =
        array && class_table[array]->component && is_subtype(object, class_table[array]->component, block) == YES;
    return fits || source == test->in[1] ? YES : UNKNOWN;
  }
  Answer passes = is_subtype(object, test->class, block);
  bool null_agrees = passes == answer(test->test == TEST_CAST);
  return null_agrees || is_non_null(object, block) ? passes : UNKNOWN;
}

static void swap_inputs(Node *node) {
  Node *first = node->in[0];
  node->in[0] = node->in[1];
  node->in[1] = first;
}

// A comparison of a three-way comparison with zero is a test of the original operands.
static void absorb_ordering(Node *test, const Node *order, bool zero_is_first) {
  bool is_float = order->op == DO_FLOAT_COMPARE_LOW || order->op == DO_FLOAT_COMPARE_HIGH;
  bool nan_is_low = order->op == DO_FLOAT_COMPARE_LOW || order->op == DO_DOUBLE_COMPARE_LOW;
  test->type = order->op == DO_LONG_COMPARE ? TYPE_LONG : is_float ? TYPE_FLOAT : TYPE_DOUBLE;
  test->in[0] = order->in[zero_is_first];
  test->in[1] = order->in[!zero_is_first];
  if (test->test == TEST_LESS && test->type != TYPE_LONG && nan_is_low != zero_is_first) { // It holds for NaN.
    test->test = TEST_AT_MOST;
    test->negated = !test->negated;
    swap_inputs(test);
  }
}

static void absorb_operand(Node *test) {
  if (test->test == TEST_EQUAL && is_constant(test->in[0]))
    swap_inputs(test);
  if (test->test > TEST_LESS || test->type != TYPE_INT || !(is_zero(test->in[0]) || is_zero(test->in[1])))
    return;
  bool zero_is_first = is_zero(test->in[0]);
  const Node *operand = test->in[zero_is_first];
  if (has_trait(operand, GIVES_ORDER)) {
    absorb_ordering(test, operand, zero_is_first);
  } else if (operand->op == IR_TEST && test->test == TEST_EQUAL) {
    test->negated = test->negated == operand->negated;
    test->test = operand->test;
    test->type = operand->type;
    test->constant = operand->constant;
    test->class = operand->class;
    test->count = operand->count;
    memcpy(test->in, operand->in, operand->count * sizeof(Node *));
  }
}

static void settle_branch(Simplifier *s, Node *branch, bool passes) {
  Block *block = branch->block;
  block_remove_predecessor(block->successors[passes], 0);
  block->successors[0] = block->successors[!passes];
  block->successor_count = 1;
  branch->op = IR_JUMP;
  branch->count = 0;
  s->lost_edges = true;
}

// Returns the value of an IR_TEST if that is known.
static Node *simplify_test(Simplifier *s, Node *node) {
  absorb_operand(node);
  Answer holds = node->test <= TEST_BELOW ? decide_comparison(s->g, node) : decide_type_test(node);
  bool passes = (holds == YES) != node->negated;
  if (node->op == IR_TEST)
    return holds == UNKNOWN ? NULL : graph_constant(s->g, RESULT_PRIMITIVE, passes);
  if (node->op == IR_GUARD && holds != UNKNOWN && passes) {
    block_remove(node);
  } else if (node->op == IR_GUARD) {
    add_fact(s, node, node->block, true);
  } else if (holds != UNKNOWN) {
    settle_branch(s, node, passes);
  } else {
    add_fact(s, node, node->block->successors[0], true);
    add_fact(s, node, node->block->successors[1], false);
  }
  return NULL;
}

// ---- Folding

// Whether `constant` as the second operand leaves the first as it is.
static bool is_neutral(const Node *node, int64_t constant) {
  switch (node->op) {
  case DO_ADD:
  case DO_SUBTRACT:
  case DO_OR:
  case DO_XOR:
  case DO_INT_SHIFT_LEFT:
  case DO_INT_SHIFT_RIGHT:
  case DO_INT_SHIFT_UNSIGNED: return constant == 0;
  case DO_MULTIPLY: return constant == 1;
  case DO_AND:
    return constant == -1 || (constant == UINT8_MAX && node->in[0]->op == IR_LOAD && node->in[0]->type == TYPE_BOOLEAN);
  default: return false;
  }
}

static Node *fold_arithmetic(Simplifier *s, Node *node) {
  Operation operation = node->op;
  if (is_constant(node->in[0]) && operation_is(operation, COMMUTES))
    swap_inputs(node);
  Node *first = node->in[0], *second = node->count > 1 ? node->in[1] : first;
  if (!is_constant(second))
    return NULL;
  if (is_constant(first) && operation_is(operation, FOLDS))
    return graph_constant(
        s->g, node->kind,
        (int64_t)interpreter_evaluate(operation, (uint64_t)first->constant, (uint64_t)second->constant));
  if (operation == DO_AND && first->op == DO_INT_TO_LONG && second->constant == UINT32_MAX)
    node->in[0] = first->in[0]; // An int that is read as unsigned needs no sign.
  return first->kind == node->kind && is_neutral(node, second->constant) ? first : NULL;
}

// It stores zero in a field of a new object, and nothing since the allocation can have written there.
static bool stores_what_is_there(const Node *store) {
  const Node *object = store->in[0];
  if (!is_field_access(store) || store->is_volatile || object->op != IR_NEW || object->block != store->block ||
      !is_zero(store->in[2]))
    return false;
  const Node *between = store->previous;
  for (uint32_t left = MAX_INITIALIZERS; left > 0 && between != object; left--, between = between->previous) {
    bool is_other_field = is_field_access(between) && between->in[0] == object && between->constant != store->constant;
    if (!is_other_field && !is_repeatable(between))
      return false;
  }
  return between == object;
}

static Node *fold(Simplifier *s, Node *node) {
  if (node->count == 0)
    return NULL;
  Node *first = node->in[0];
  if (has_test(node))
    return simplify_test(s, node);
  if (is_arithmetic(node))
    return fold_arithmetic(s, node);
  if (node->op == IR_TRUNCATE)
    return is_constant(first) ? graph_constant(s->g, RESULT_PRIMITIVE, first->constant)
           : !is_wide(first)  ? first
           : first->op == DO_INT_TO_LONG && !is_wide(first->in[0]) ? first->in[0]
                                                                   : NULL;
  if (node->op == IR_TYPE_ID && exact_type(first, node->block))
    return graph_constant(s->g, RESULT_PRIMITIVE, exact_type(first, node->block));
  if (node->may_fault && node->op != IR_LEAF && is_non_null(first, node->block)) { // It is within the heap.
    node->may_fault = false;
    node->state = NULL;
  }
  return is_array_length(node) && first->op == IR_NEW_ARRAY ? first->in[0] : NULL;
}

// ---- Numbering

static uint32_t operation_key(const Node *node) { return node->op == IR_STORE ? IR_LOAD : node->op; }

static Known **bucket_of(const Simplifier *s, const Node *node) {
  uint32_t hash = operation_key(node) + (uint32_t)node->constant * 31 + node->in[0]->id * 97;
  return &s->buckets[(hash + (node->count > 1 ? node->in[1]->id * 13 : 0)) & s->bucket_mask];
}

static bool repeats(const Node *node, const Node *earlier) {
  return operation_key(earlier) == node->op && earlier->in[0] == node->in[0] &&
         (node->count == 1 || (earlier->count > 1 && earlier->in[1] == node->in[1])) &&
         earlier->constant == node->constant && earlier->class == node->class && earlier->type == node->type &&
         earlier->test == node->test && earlier->negated == node->negated && earlier->alias == node->alias &&
         (earlier->op == IR_STORE ? earlier->in[2] : earlier)->kind == node->kind &&
         dominates(earlier->block, node->block);
}

static void remember(Simplifier *s, const Node *node) {
  Known *known = GRAPH_NEW(s->g, Known, 1), **bucket = bucket_of(s, node);
  *known = (Known){node, node->block->versions[node->alias], *bucket};
  *bucket = known;
}

static Node *find_earlier(Simplifier *s, Node *node) {
  for (const Known *known = *bucket_of(s, node); known; known = known->next)
    if (known->version == node->block->versions[node->alias] && repeats(node, known->node))
      return known->node->op == IR_STORE ? known->node->in[2] : (Node *)known->node;
  remember(s, node);
  return NULL;
}

// A version names the contents of an alias. Each write makes a new one, and so does a merge of different ones.
static void kill(Simplifier *s, uint32_t *versions, uint64_t aliases) {
  s->last_version++;
  for (; aliases; aliases &= aliases - 1)
    versions[__builtin_ctzll(aliases)] = s->last_version;
}

static void merge_versions(Simplifier *s, Block *block) {
  uint64_t changed = block->is_tangled ? KILLS_ALL : block->loop == block ? block->kills : 0;
  const uint32_t *first = NULL;
  for (uint32_t i = 0; i < block->predecessor_count; i++) {
    const Block *from = block->predecessors[i];
    if (from->index >= block->index)
      continue;
    for (uint32_t alias = 0; first && alias < ALIAS_COUNT; alias++)
      changed |= (uint64_t)(first[alias] != from->versions[alias]) << alias;
    first = first ? first : from->versions;
  }
  block->versions = GRAPH_NEW(s->g, uint32_t, ALIAS_COUNT);
  if (first)
    memcpy(block->versions, first, ALIAS_COUNT * sizeof *first);
  kill(s, block->versions, first ? changed : KILLS_ALL);
}

// ---- The walk

static void simplify_block(Simplifier *s, Block *block) {
  merge_versions(s, block);
  FOR_NODES(node, block) {
    node->facts = NULL;
    if (node->op == IR_PHI)
      continue;
    node_update(node);
    Node *other = fold(s, node);
    if (!other && is_repeatable(node))
      other = find_earlier(s, node);
    if (other) {
      node_replace(node, other);
    } else if (node->kills) {
      if (node->op == IR_STORE && stores_what_is_there(node))
        block_remove(node);
      kill(s, block->versions, node->kills);
      if (node->op == IR_STORE && node->alias != ALIAS_ANY && type_size_shift(node->type) >= 2)
        remember(s, node);
    }
  }
}

static uint32_t count_phis(const Graph *g) {
  uint32_t count = 0;
  FOR_ALL_PHIS(phi, g) { count++; }
  return count;
}

void graph_simplify(Graph *g) {
  Simplifier s = {.g = g, .bucket_mask = UINT32_MAX >> __builtin_clz(g->node_count / 4 + 1)};
  for (uint32_t round = 1;; round++) {
    s.buckets = GRAPH_NEW(g, Known *, s.bucket_mask + 1);
    s.lost_edges = false;
    for (uint32_t i = 0; i < CONSTANT_BUCKETS; i++)
      for (Node *constant = g->constants[i]; constant; constant = constant->next)
        constant->facts = NULL;
    FOR_BLOCKS(block, g) { simplify_block(&s, block); }
    FOR_ALL_PHIS(phi, g) { node_update(phi); }
    remove_bounds_checks(g);
    uint32_t phi_count = count_phis(g);
    if (s.lost_edges)
      graph_order(g);
    else
      graph_remove_idle_phis(g);
    if (round == MAX_ROUNDS || count_phis(g) == phi_count)
      break;
  }
  graph_remove_dead_nodes(g);
}
