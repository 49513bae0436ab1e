// Register code in the making: a list of nodes, which the optimiser can rearrange before it is assembled.
#pragma once

#include "gc/base/list.h"
#include "vm/code/code.h"
#include "vm/runtime/upcalls.h"

#include <obstack.h>
#include <string.h>

typedef enum __attribute__((packed)) { NODE_INSTRUCTION, NODE_LABEL, NODE_CROSSING, NODE_RETREAT } NodeKind;

typedef struct Node {
  union {
    Instruction code; // In a crossing, x is the bci.
    // What a pass notes at a label. It lies over the handler, which only assembled instructions have.
    struct RegisterSet *live;
    struct BasicBlock *block;
    const Retreat *retreat; // Of a NODE_RETREAT.
  };
  Position position;
  struct Node *next, *previous;
  struct Node *target; // The label that it branches to.
  union {
    float weight;   // About how often it ran while the method was profiled.
    uint32_t index; // Once assembled, of this or the next instruction.
  };
  uint16_t argument_count;
  uint8_t taken; // How often a branch is taken, from 0 to UINT8_MAX.
  NodeKind kind : 2;
  bool catches : 1;   // It belongs to the start of a handler, which only a throw may reach.
  bool pure : 1;      // Here it cannot throw, though its operation can.
  bool exit_only : 1; // A retreat, or a copy of a crossing.
  bool relies : 1;    // What comes straight after it stands in for a call. Only until the retreats are pruned.
  bool reached : 1;
  bool targeted : 1;
} Node;

typedef struct {
  Catch catch;
  Node *label;
} PendingCatch;

typedef struct {
  Method *method;
  struct obstack scratch; // Holds the nodes, and all else that ends with the translation.
  Node head;              // Of the circular list; no part of the code.
  uint32_t node_count, register_count;
  uint32_t pinned_registers; // The root's locals and lock, which keep their values even if nothing reads them.
  bool relies;               // Some node does.
  LIST_OF(Scope) scopes;
  LIST_OF(PendingCatch) catches; // Entry NO_CATCH is unused.
} Program;

// Memory that is not cleared.
static inline void *scratch_allocate(Program *program, size_t size_bytes) {
  return obstack_alloc(&program->scratch, size_bytes);
}

static inline void *scratch_zeroed(Program *program, size_t size_bytes) {
  return memset(scratch_allocate(program, size_bytes), 0, size_bytes);
}

// A zeroed node that is in no list yet.
static inline Node *node_new(Program *program, NodeKind kind) {
  Node *node = scratch_zeroed(program, sizeof *node);
  node->kind = kind;
  program->node_count++;
  return node;
}

static inline Node *label_new(Program *program) { return node_new(program, NODE_LABEL); }

static inline Node *node_insert_before(Node *place, Node *node) {
  node->next = place;
  node->previous = place->previous;
  return place->previous = place->previous->next = node;
}

static inline Node *label_after(Program *program, Node *node) {
  bool has_one = node->next->kind == NODE_LABEL && node->next != &program->head;
  return has_one ? node->next : node_insert_before(node->next, label_new(program));
}

// The node keeps its own links, so a loop may go on from it.
static inline void node_remove(Node *node) {
  node->previous->next = node->next;
  node->next->previous = node->previous;
}

static inline bool node_is(const Node *node, OperationTrait any) {
  return node->kind == NODE_INSTRUCTION && operation_is(node->code.operation, any);
}

static inline bool node_does(const Node *node, Operation operation) {
  return node->kind == NODE_INSTRUCTION && node->code.operation == operation;
}

static inline bool node_is_condition(const Node *node) { return node_is(node, BRANCHES) && node_is(node, FOLDS); }
static inline float node_taken_share(const Node *branch) { return (float)branch->taken / UINT8_MAX; }

static inline bool node_defines(const Node *node, uint32_t reg) {
  return node->code.result != RESULT_NONE && node->code.d == reg;
}

static inline bool node_is_removable(const Node *node) {
  return node->pure || (node_is(node, PURE) && !node->code.unlinked);
}

// The handlers that it can reach by throwing.
static inline uint32_t node_first_catch(const Node *node) {
  bool can_throw = node->kind == NODE_INSTRUCTION && !node_is_removable(node) && !node_is(node, BRANCHES);
  return can_throw ? node->position.first_catch : NO_CATCH;
}

#define FOR_EACH_NODE(node, program) \
  for (Node * (node) = (program)->head.next; (node) != &(program)->head; (node) = (node)->next)

// jumps.c: removes what cannot be reached, and the jumps that lead where control would go anyway.
void jumps_tidy(Program *program);

// jumps.c: shortens the paths through jumps, moves and tests of constants, and then tidies.
void jumps_simplify(Program *program);

// jumps.c: copies the test of each loop to its end, which saves a jump in every round, and then tidies.
void jumps_invert_loops(Program *program);

// jumps.c: where a jump leads to a few instructions and then another jump, copies those in its place, and then tidies.
void jumps_copy_tails(Program *program);

// layout.c: puts the blocks in the order in which they mostly run. It leaves jumps to tidy.
void layout_order_blocks(Program *program);

// liveness.c: removes the instructions whose results nothing reads, and the moves that a result can skip.
void liveness_remove_dead_code(Program *program);

// check.c: the first rule of register code that the program breaks, and where; `rule` is NULL if there is none.
typedef struct {
  const char *rule;
  const Node *node;
} Fault;

Fault program_check(const Program *program);

// retreats.c: removes the retreats that nothing needs. It comes before all other passes.
void retreats_prune(Program *program);

// retreats.c: gives each retreat an instruction that no other way leads to. It comes after all other passes.
void retreats_separate(Program *program);

// assemble.c
Code *assemble(Program *program, uint32_t generation);
