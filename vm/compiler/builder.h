// What the parts of the graph's builder share. Each function works at the end of the current block, and for the current
// instruction.
#pragma once

#include "vm/compiler/flow.h"
#include "vm/compiler/graph.h"
#include "vm/runtime/threads/thread.h"

typedef struct {
  Graph *g;
  Flow flow;
  bool guesses; // It may leave out a branch that has never been taken.
  bool failed;

  Block *block; // NULL once it has its end.
  Node **registers;
  uint32_t index;
  const Instruction *ip;
  State *state; // Before the instruction, once something has asked.

  struct Copy *copies, *copy;
  struct Task *tasks;
} Builder;

// ---- build.c

// Appends a node. Of the three inputs, it has those that are not NULL.
Node *build(Builder *b, uint32_t op, ResultKind kind, Node *first, Node *second, Node *third);

static inline Node *build_int(Builder *b, int32_t value) { return graph_constant(b->g, RESULT_PRIMITIVE, value); }
static inline Node *build_pointer(Builder *b, uintptr_t value) {
  return graph_constant(b->g, RESULT_WIDE, (int64_t)value);
}
static inline Node *build_int_operation(Builder *b, Operation operation, Node *first, Node *second) {
  return build(b, operation, RESULT_PRIMITIVE, first, second, NULL);
}

Node *read_register(Builder *b, uint32_t reg);
Node *read_a(Builder *b);
Node *narrowed(Builder *b, Node *value);
void write_result(Builder *b, Node *value);

// Before the instruction; and with no register from `end` on, as during a call.
State *build_state(Builder *b);
State *build_state_below(Builder *b, uint32_t end);

// Whether a guess at this instruction has not failed yet.
static inline bool may_guess(const Builder *b) { return !b->g->exited[b->index]; }

// A test, before it is made into a node.
typedef struct {
  Test test;
  BasicType type;
  Node *first, *second;
  bool negated;
  int64_t constant;
  Class *class;
} Condition;

static inline Condition compare(Test test, Node *first, Node *second) {
  return (Condition){.test = test, .type = TYPE_INT, .first = first, .second = second};
}

static inline Condition negate(Condition condition) {
  condition.negated = !condition.negated;
  return condition;
}

Condition is_nonzero(Builder *b, Node *value);
Node *build_test(Builder *b, IrOperation op, Condition condition);
void build_guard(Builder *b, Condition condition);
void build_guess(Builder *b, Condition condition);
Node *build_null_check(Builder *b, Node *object);
void build_exit(Builder *b, bool is_guess);

// Goes on where the condition does not hold, and returns the block where it does, which is so in `share` of the runs.
Block *build_fork(Builder *b, Condition condition, float share);

// Joins the current block, which has `value`, with `other`, which has `other_value`. Returns the one that applies.
Node *build_join(Builder *b, Node *value, Block *other, Node *other_value);

// Joins the current block with `*aside`, if there is one yet, and leaves the result there. Goes on in `next`.
void build_set_aside(Builder *b, Block **aside, Block *next);

// Follows a call of which an exception has come: goes on where it has returned, and builds the way to the handlers.
void build_catch(Builder *b, Node *call);

// ---- build_objects.c

typedef struct {
  Addressing addressing;
  BasicType type;
  uint8_t alias;
  Node *base, *index; // Either may be NULL.
  int64_t offset_bytes;
} Access;

Access field_access(Node *object, const Class *holder, uint32_t offset_bytes, BasicType type);
Access element_access(Node *array, Node *index, BasicType type);
Node *build_load(Builder *b, Access access);
Node *build_store(Builder *b, Access access, Node *value);
Node *build_length(Builder *b, Node *array);
Node *build_class(Builder *b, Node *object);

static inline Access pointer_access(Node *pointer, size_t offset_bytes, BasicType type, uint8_t alias) {
  return (Access){AT_POINTER, type, alias, pointer, NULL, (int64_t)offset_bytes};
}
static inline Access object_access(Node *object, int64_t offset_bytes, BasicType type, uint8_t alias) {
  return (Access){AT_FIELD, type, alias, object, NULL, offset_bytes};
}
static inline Access thread_access(size_t offset_bytes, BasicType type) {
  return (Access){AT_THREAD, type, ALIAS_ANY, NULL, NULL, (int64_t)offset_bytes};
}

// A cast or type test stays unlinked for as long as it has met only null. Returns false if the instruction is neither.
bool build_unlinked_type_test(Builder *b);

// Returns false if the instruction is not one on fields, arrays, types or counters.
bool build_object_instruction(Builder *b);

// ---- build_calls.c

// Returns false if the instruction is not one that calls Java or C.
bool build_call_instruction(Builder *b);

// A call of a C function that stands in for a step.
Node *build_step(Builder *b, Leaf *step, ResultKind kind, Node *first, Node *second, Node *third);

// The call of the current CALL_LEAF.
Node *build_leaf_call(Builder *b);

// ---- build_profiles.c

// The current PROFILE or PROFILE_EXACTLY.
void build_receiver_count(Builder *b);

// ---- build_leaves.c

// Does the common case of the current CALL_LEAF with no call, if it knows how.
bool build_known_leaf(Builder *b);
