// The compiler's form of a method: blocks of nodes, in static single assignment. docs/compiler.md has the whole design.
//
// Two things hold between the passes. A block with several successors is the only predecessor of each, so every edge
// has a block to put moves in. And a value that is not RESULT_WIDE is zero above its 32 bits.
#pragma once

#include "gc/base/bump.h"
#include "vm/code/code.h"
#include "vm/runtime/classes/class.h"

typedef struct Node Node;
typedef struct Block Block;

// What a node does. Arithmetic keeps its Operation, with the meaning that semantics.h gives it.
typedef enum {
  IR_CONSTANT = OPERATION_COUNT, // These two are in no block, and are loaded wherever they are needed.
  IR_MIRROR,                     // Of the class with the id `constant`.
  IR_PARAMETER,                  // The one in argument register `constant`.
  IR_PHI,
  IR_TRUNCATE,
  IR_TEST,     // 1 if its Test holds, else 0.
  IR_TYPE_ID,  // Of an object that is not null.
  IR_ITABLE,   // The ItableEntry that a Class has for the interface `class`, or 0.
  IR_LOAD,     // Inputs: base, index.
  IR_STORE,    // Base, index, value.
  IR_EXCHANGE, // Base, index, expected, wanted. Gives whether it stored.
  IR_NEW,      // An instance of `class`.
  IR_NEW_ARRAY,
  IR_VIRTUAL, // An IR_NEW that does not happen. It is in no block, and only states name it.
  IR_CALL,    // The arguments by slot, and last the Method.
  IR_LEAF,    // Calls the Leaf `constant`, which may decline if the node has a state.
  IR_FENCE,   // Does nothing but keep its inputs alive, and loads on their side of it.
  IR_POLL,
  IR_GUARD, // Leaves to the interpreter unless its Test holds.
  // The ends of blocks.
  IR_BRANCH, // To the first successor if its Test holds.
  IR_SWITCH, // To successor `cases[input]`.
  IR_JUMP,
  IR_RETURN,
  IR_EXIT,
} IrOperation;

typedef enum __attribute__((packed)) {
  TEST_EQUAL, // These four compare two inputs of `type`.
  TEST_LESS,
  TEST_AT_MOST,  // Of floating-point numbers only.
  TEST_BELOW,    // Unsigned.
  TEST_CLASS,    // The object, which is not null, has the type id `constant`.
  TEST_INHERITS, // The object, which is not null, has a method of `class` at the vtable index `constant`.
  TEST_INSTANCE, // It is an instance of `class`. The type id `constant` is likely, and passes.
  TEST_CAST,     // The same, or it is null.
  TEST_STORABLE, // The first input may be stored in the array that is the second.
} Test;

// How an access finds its address. It adds `constant` to each.
typedef enum __attribute__((packed)) {
  AT_FIELD,   // The object.
  AT_ELEMENT, // The array, plus the index times the size of `type`.
  AT_UNSAFE,  // The object, which may be null, plus a long.
  AT_POINTER, // The pointer, plus the index times the size of `type`.
  AT_THREAD,
} Addressing;

// Accesses with different aliases never touch the same memory. A set of them is a uint64_t.
enum {
  ALIAS_FIXED,    // It never changes.
  ALIAS_ANY,      // A load must be made exactly where it stands.
  ALIAS_THREAD,   // Only calls change it.
  ALIAS_ELEMENTS, // One for each size, and one for references.
  ALIAS_FIELDS = ALIAS_ELEMENTS + 5,
  ALIAS_COUNT = 64,
};
#define KILLS_ALL (~(uint64_t)0 << ALIAS_ANY)

// A value that the interpreter needs: in register `place`, or in the field at that offset of a virtual `object`.
typedef struct {
  Node *value, *object;
  uint16_t place;
  BasicType type; // Of a field.
  bool caught;    // An exception handler needs it.
} Binding;

// How to make an interpreter frame that is about to run instruction `index`, or is in the midst of that call.
typedef struct {
  uint32_t index, count;
  Binding bindings[];
} State;

struct Node {
  uint16_t op; // An Operation or an IrOperation.
  ResultKind kind;
  BasicType type; // Of an access or a comparison. TYPE_BOOLEAN loads an unsigned byte.
  union {
    Test test;
    Addressing addressing;
  };
  uint8_t alias;
  bool negated : 1;   // Of a test.
  bool non_null : 1;  // Its result is never null; in a test, its first input.
  bool is_guess : 1;  // If it often leaves to the interpreter, another compilation can do better.
  bool may_fault : 1; // It may touch a mapped file.
  bool catches : 1;   // If its call throws, the code goes on with the exception pending.
  bool is_volatile : 1;
  bool floating : 1; // It lives in a floating-point register.
  bool needed : 1;
  bool length_tested : 1; // For hoist.c: a test of the length of this array has stayed in a loop.
  uint16_t count;
  uint32_t id;
  int64_t constant;
  union {
    Class *class;
    const uint32_t *cases; // `constant` of them.
    int32_t shift;         // Of a division by a constant.
  };
  uint64_t kills; // The aliases that it may write.
  Node **in;
  State *state;
  Block *block;
  Node *next, *previous;
  Node *replacement;
  union { // For one pass at a time.
    struct Fact *facts;
    struct Candidate *candidate;
    const Block *tested_in;
    struct Life *life;
  };
};

struct Block {
  Node *first, *last; // The phis come first.
  Block **predecessors, **successors;
  uint32_t predecessor_count, successor_count;
  float share; // Of the runs of its one predecessor, if that branches.

  // `graph_order` finds the rest.
  uint32_t index, visit;
  Block *dominator;
  uint32_t first_dominated, dominated_count; // In a numbering of the dominator tree.
  Block *loop;                               // The head of the innermost loop that it is in, or NULL.
  Block *outer;                              // Of a head: the head of the loop around its own.
  uint64_t kills;                            // Of a head: all that its loop may write.
  float frequency;                           // For each entry to the code.
  bool is_revisited;                         // A block that is not before it jumps to it.
  bool is_tangled;                           // And it does not dominate that block.
  bool is_cold;

  union { // For one pass at a time.
    uint32_t *versions;
    Node **fields;
    struct Allocation *allocation;
  };
};

enum { CONSTANT_BUCKETS = 64 };

typedef struct {
  Bump memory;
  const Code *code;
  const uint8_t *exited; // By instruction: whether a guess there has failed.
  Block *entry;
  Block **blocks; // Each after its predecessors, but for those that jump back.
  uint32_t block_count, made_blocks, node_count, visit;
  Node *constants[CONSTANT_BUCKETS];
  Node *unused;             // Stands for the second half of a long or a double among arguments.
  uint32_t callee_offset;   // The most registers by which the frame of a callee lies beyond this one.
  uint32_t wide_parameters; // A bit for each argument register.
} Graph;

#define GRAPH_NEW(graph, Type, count) ((Type *)bump_allocate(&(graph)->memory, (count) * sizeof(Type)))

// The loop may remove the node.
#define FOR_NODES(node, block) for (Node * (node) = (block)->first; (node); (node) = (node)->next)
#define FOR_PHIS(phi, block) for (Node * (phi) = (block)->first; (phi)->op == IR_PHI; (phi) = (phi)->next)
#define FOR_BLOCKS(block, graph) \
  for (Block **block##_at = (graph)->blocks, *(block); ((block) = *block##_at); block##_at++)
#define FOR_ALL_NODES(node, graph) FOR_BLOCKS(node##_block, graph) FOR_NODES(node, node##_block)
#define FOR_ALL_PHIS(phi, graph) FOR_BLOCKS(phi##_block, graph) FOR_PHIS(phi, phi##_block)

static inline bool is_constant(const Node *node) { return node->op == IR_CONSTANT; }
static inline bool is_zero(const Node *node) { return is_constant(node) && node->constant == 0; }
static inline bool is_wide(const Node *node) { return node->kind == RESULT_WIDE; }
static inline bool is_arithmetic(const Node *node) { return node->op < OPERATION_COUNT; }
static inline bool has_trait(const Node *node, OperationTrait any) {
  return is_arithmetic(node) && operation_is(node->op, any);
}
static inline bool has_test(const Node *node) {
  return node->op == IR_TEST || node->op == IR_GUARD || node->op == IR_BRANCH;
}

// Whether it gives the same for the same inputs, and for a load the same memory, and does nothing else.
static inline bool is_repeatable(const Node *node) {
  return is_arithmetic(node) || node->op == IR_TRUNCATE || node->op == IR_TEST || node->op == IR_TYPE_ID ||
         node->op == IR_ITABLE || (node->op == IR_LOAD && node->alias != ALIAS_ANY);
}

static inline bool is_field_access(const Node *node) {
  return (node->op == IR_LOAD || node->op == IR_STORE) && node->addressing == AT_FIELD && node->alias >= ALIAS_FIELDS;
}

static inline bool is_array_length(const Node *node) {
  return node->op == IR_LOAD && node->addressing == AT_ELEMENT && node->constant == GC_ARRAY_LENGTH_OFFSET;
}

static inline Node *current(Node *node) {
  while (node->replacement)
    node = node->replacement;
  return node;
}

static inline bool dominates(const Block *a, const Block *b) {
  return b->first_dominated - a->first_dominated < a->dominated_count;
}

static inline bool is_in_loop(const Block *block, const Block *head) {
  for (const Block *loop = block ? block->loop : NULL; loop; loop = loop->outer)
    if (loop == head)
      return true;
  return false;
}

// ---- graph.c

// A node that is in no block yet, with room for `count` inputs.
Node *graph_node(Graph *g, uint32_t op, ResultKind kind, uint32_t count);
Node *graph_constant(Graph *g, ResultKind kind, int64_t value);
Node *graph_mirror(Graph *g, GcTypeId id);
State *graph_state(Graph *g, uint32_t index, uint32_t count);
Block *graph_block(Graph *g);

// A new edge, and a new input for a phi.
void graph_link(Graph *g, Block *from, Block *to);
void graph_add_input(Graph *g, Node *phi, Node *value);

// Removes an edge, with its inputs to phis. The predecessor's own list is the caller's to mend.
void block_remove_predecessor(Block *block, uint32_t index);
uint32_t block_predecessor_index(const Block *block, const Block *predecessor);

// `place` is a node of the block, or NULL for its end.
Node *block_insert_before(Block *block, Node *place, Node *node);
void block_remove(Node *node);

// Removes the node. Those that name it find the other through `current`, or by `node_update`.
void node_replace(Node *node, Node *other);
void node_update(Node *node);

// Drops the blocks that cannot be reached, orders the rest, and finds their dominators, loops and frequencies. Then
// removes the phis that choose nothing.
void graph_order(Graph *g);
void graph_remove_idle_phis(Graph *g);

void graph_remove_dead_nodes(Graph *g);

// Checks what the opening of this file promises, and that each value is made before it is used.
void graph_check(const Graph *g);

// ---- The passes, in their order.

// build.c: from the instruction at `index`, which is an ENTER. Returns false if the code is beyond the compiler.
bool graph_build(Graph *g, uint32_t index, bool takes_arguments, bool guesses);

// simplify.c: computes what is constant, and removes repeated work and tests whose outcome is known.
void graph_simplify(Graph *g);

// escape.c: keeps the fields of objects that do not escape as values.
void graph_remove_allocations(Graph *g);

// hoist.c: moves out of loops what is the same in every round.
void graph_hoist(Graph *g);
