// Turns register code into a graph: its control flow and its arithmetic.
//
// The builder follows each path with the node that every register holds. Where paths merge, every live register gets a
// phi, so the order of the work does not matter; `graph_order` removes most of them again. What has never run is not
// followed at all, and becomes an exit to the interpreter.
#include "vm/base/options.h"
#include "vm/compiler/builder.h"
#include "vm/compiler/machine_code.h"
#include "vm/runtime/classes/constant_pool.h"

enum {
  MAX_INSTRUCTIONS = 12000,
  MAX_BLOCKS = 4000, // The searches of the graph recurse.
  MAX_COPIES = 4,
  MAX_COPIED_INSTRUCTIONS = 600,
  FORCED_EXIT_SPACING = 5, // Under -XX:+ExitALot: of the instructions, those that may leave;
  FORCED_EXIT_ODDS = 40,   // and of their runs, those that do.
};

// An entry at a loop comes into the midst of the loops around it. So that each still has one way in, the code is built
// anew whenever control goes back to before all that has run so far.
typedef struct Copy {
  uint32_t first_index;
  Block **merges; // By instruction.
} Copy;

// A block that has yet to be filled.
typedef struct Task {
  Block *block;
  Node **registers;
  uint32_t index;
  Copy *copy;
  struct Task *next;
} Task;

// ---- Nodes

Node *build(Builder *b, uint32_t op, ResultKind kind, Node *first, Node *second, Node *third) {
  Node *inputs[] = {first, second, third};
  Node *node = graph_node(b->g, op, kind, third ? 3 : second ? 2 : first != NULL);
  memcpy(node->in, inputs, node->count * sizeof(Node *));
  return block_insert_before(b->block, NULL, node);
}

Node *read_register(Builder *b, uint32_t reg) {
  bool has_value = set_has(&b->flow.points[b->index].live, reg);
  ASSERT(has_value, "an instruction reads a register that holds nothing");
  b->failed |= !has_value;
  return has_value ? b->registers[reg] : build_int(b, 0);
}

Node *read_a(Builder *b) {
  return form_is_static(b->ip->form) ? graph_mirror(b->g, (GcTypeId)b->ip->x) : read_register(b, b->ip->a);
}

Node *narrowed(Builder *b, Node *value) {
  return is_wide(value) ? build(b, IR_TRUNCATE, RESULT_PRIMITIVE, value, NULL, NULL) : value;
}

void write_result(Builder *b, Node *value) {
  if (b->ip->result != RESULT_NONE)
    b->registers[b->ip->d] = b->ip->result == RESULT_WIDE ? value : narrowed(b, value);
}

State *build_state_below(Builder *b, uint32_t end) {
  RegisterSet live = b->flow.points[b->index].live, caught = {0};
  set_remove_from(&live, end);
  flow_add_caught(&b->flow, b->index, &caught);
  State *state = graph_state(b->g, b->index, set_count(&live));
  Binding *binding = state->bindings;
  FOR_SET(reg, &live) {
    *binding++ = (Binding){.value = b->registers[reg], .place = (uint16_t)reg, .caught = set_has(&caught, reg)};
  }
  return state;
}

State *build_state(Builder *b) {
  return b->state ? b->state : (b->state = build_state_below(b, MAX_OPTIMIZED_REGISTERS));
}

// ---- Tests

Condition is_nonzero(Builder *b, Node *value) {
  Condition zero = compare(TEST_EQUAL, value, graph_constant(b->g, value->kind, 0));
  zero.type = is_wide(value) ? TYPE_LONG : TYPE_INT;
  return negate(zero);
}

Node *build_test(Builder *b, IrOperation op, Condition condition) {
  Node *node = build(b, op, op == IR_TEST ? RESULT_PRIMITIVE : RESULT_NONE, condition.first, condition.second, NULL);
  node->test = condition.test;
  node->type = condition.type;
  node->negated = condition.negated;
  node->constant = condition.constant;
  node->class = condition.class;
  return node;
}

void build_guard(Builder *b, Condition condition) { build_test(b, IR_GUARD, condition)->state = build_state(b); }

void build_guess(Builder *b, Condition condition) {
  build_guard(b, condition);
  b->block->last->is_guess = true;
}

Node *build_null_check(Builder *b, Node *object) {
  if (!object->non_null)
    build_guard(b, is_nonzero(b, object));
  return object;
}

void build_exit(Builder *b, bool is_guess) {
  Node *exit = build(b, IR_EXIT, RESULT_NONE, NULL, NULL, NULL);
  exit->state = build_state(b);
  exit->is_guess = is_guess;
  b->block = NULL;
}

// ---- Control flow

static Block *add_successor(Builder *b, Block *from, float share) {
  Block *block = graph_block(b->g);
  block->share = share;
  graph_link(b->g, from, block);
  return block;
}

Block *build_fork(Builder *b, Condition condition, float share) {
  build_test(b, IR_BRANCH, condition);
  Block *holds = add_successor(b, b->block, share);
  b->block = add_successor(b, b->block, 1 - share);
  return holds;
}

static void end_with_jump(Builder *b, Block *from, Block *to) {
  block_insert_before(from, NULL, graph_node(b->g, IR_JUMP, RESULT_NONE, 0));
  graph_link(b->g, from, to);
}

Node *build_join(Builder *b, Node *value, Block *other, Node *other_value) {
  Block *join = graph_block(b->g);
  end_with_jump(b, b->block, join);
  end_with_jump(b, other, join);
  b->block = join;
  return value ? build(b, IR_PHI, value->kind, value, other_value, NULL) : NULL;
}

void build_set_aside(Builder *b, Block **aside, Block *next) {
  if (*aside)
    build_join(b, NULL, *aside, NULL);
  *aside = b->block;
  b->block = next;
}

static Task *add_task(Builder *b, Block *block, uint32_t index, Copy *copy) {
  Task *task = GRAPH_NEW(b->g, Task, 1);
  *task = (Task){block, GRAPH_NEW(b->g, Node *, b->g->code->register_count), index, copy, b->tasks};
  return b->tasks = task;
}

static Copy *copy_for(Builder *b, uint32_t target) {
  if (target >= b->copy->first_index)
    return b->copy;
  Copy *copy = b->copies;
  while (copy < b->copies + MAX_COPIES - 1 && copy->merges && copy->first_index != target)
    copy++;
  if (!copy->merges)
    *copy = (Copy){copy == b->copies + MAX_COPIES - 1 ? 0 : target,
                   GRAPH_NEW(b->g, Block *, b->g->code->instruction_count)};
  return copy;
}

// Has control go from the end of `block` to instruction `target`, with the current registers.
static void go_to(Builder *b, Block *block, uint32_t target) {
  const Point *point = &b->flow.points[target];
  Copy *copy = copy_for(b, target);
  if (!point->merges) {
    memcpy(add_task(b, block, target, copy)->registers, b->registers, b->g->code->register_count * sizeof(Node *));
    return;
  }
  Block *merge = copy->merges[target];
  if (!merge) {
    merge = copy->merges[target] = graph_block(b->g);
    Node **registers = add_task(b, merge, target, copy)->registers;
    FOR_SET(reg, &point->live) {
      registers[reg] = block_insert_before(merge, NULL, graph_node(b->g, IR_PHI, point_kind(point, reg), 0));
    }
  }
  Node *phi = merge->first;
  FOR_SET(reg, &point->live) {
    graph_add_input(b->g, phi, b->registers[reg]);
    phi = phi->next;
  }
  end_with_jump(b, block, merge);
}

// Ends the current block so.
static void leave_for(Builder *b, uint32_t target) {
  go_to(b, b->block, target);
  b->block = NULL;
}

static bool has_never_run(const Builder *b, uint32_t index) {
  const Instruction *ip = &b->flow.instructions[index];
  return ip->operation == DO_TALLY && __atomic_load_n(ip->tally, __ATOMIC_RELAXED) == 0 && !b->g->exited[index];
}

static void build_branch(Builder *b, Condition taken) {
  uint32_t target = flow_target(&b->flow, b->ip), odds = b->ip->d;
  if (may_guess(b) && (has_never_run(b, target) || (odds == 0 && b->guesses))) {
    build_guess(b, negate(taken));
  } else if (may_guess(b) && (has_never_run(b, b->index + 1) || (odds == UINT8_MAX && b->guesses))) {
    build_guess(b, taken);
    leave_for(b, target);
  } else {
    go_to(b, build_fork(b, taken, ((float)odds + 1) / (UINT8_MAX + 2)), target);
  }
}

static Condition condition_of(Builder *b) {
  static const struct {
    Test test;
    BasicType type;
    bool negated, swapped;
  } meanings[OPERATION_COUNT] = {
#define MEANS(kind, relation, test, type, swapped) \
  [DO_IF_##kind##relation] = {test, type, false, swapped}, [DO_IF_##kind##NOT_##relation] = {test, type, true, swapped}
#define RELATIONS(kind, type) \
  MEANS(kind, EQUAL, TEST_EQUAL, type, false), MEANS(kind, LESS, TEST_LESS, type, false), \
      MEANS(kind, GREATER, TEST_LESS, type, true)
      RELATIONS(, TYPE_INT),
      RELATIONS(LONG_, TYPE_LONG),
      RELATIONS(DOUBLE_, TYPE_DOUBLE),
      MEANS(DOUBLE_, AT_MOST, TEST_AT_MOST, TYPE_DOUBLE, false),
      MEANS(DOUBLE_, AT_LEAST, TEST_AT_MOST, TYPE_DOUBLE, true),
  };
  const Instruction *ip = b->ip;
  __auto_type meaning = meanings[ip->operation];
  Node *left = read_a(b), *right;
  if (!form_has_immediate(ip->form))
    right = read_register(b, ip->b);
  else if (meaning.type == TYPE_DOUBLE)
    right = graph_constant(b->g, RESULT_WIDE, (Slot){.d = ip->x_float}.j);
  else
    right = graph_constant(b->g, left->kind, ip->x);
  return (Condition){.test = meaning.test,
                     .type = meaning.type,
                     .first = meaning.swapped ? right : left,
                     .second = meaning.swapped ? left : right,
                     .negated = meaning.negated};
}

static void build_receiver_guard(Builder *b) {
  const Instruction *ip = b->ip;
  if (ip->x == 0) {
    leave_for(b, flow_target(&b->flow, ip));
    return;
  }
  Condition passes = {.test = TEST_CLASS, .first = build_null_check(b, read_a(b)), .constant = ip->x};
  if (ip->operation == DO_GUARD_METHOD)
    passes = (Condition){.test = TEST_INHERITS, .first = passes.first, .constant = ip->b, .class = class_table[ip->x]};
  build_branch(b, negate(passes));
}

// ---- Exceptions

// The thread is no object, so it is stored to as an int, with no barrier.
static Access pending_exception(BasicType type) { return thread_access(offsetof(Thread, exception), type); }

// This stands for the handler's CATCH, so that no site before it has an exception pending.
static void go_to_handler(Builder *b, uint32_t target, Node *exception) {
  const Instruction *catch = &b->flow.instructions[target];
  ASSERT(catch->operation == DO_CATCH, "a handler starts with something else");
  Node *covered = b->registers[catch->d];
  b->registers[catch->d] = exception;
  go_to(b, b->block, target + 1);
  b->registers[catch->d] = covered;
}

// What no handler is known to catch becomes pending, and is left to frames.c.
static void build_throw(Builder *b, Node *exception, State *state) {
  const Catch *catches = b->g->code->catches;
  for (uint32_t i = b->g->code->positions[b->index].first_catch; i != NO_CATCH; i = catches[i].next) {
    Class *class = catches[i].catch_type ? constant_pool_peek_class(catches[i].file, catches[i].catch_type)
                                         : jdk_loaded_class(JDK_OBJECT);
    if (!class)
      break;
    Block *others = build_fork(b, negate((Condition){.test = TEST_INSTANCE, .first = exception, .class = class}), 0.5F);
    go_to_handler(b, catches[i].target, exception);
    b->block = others;
  }
  build_store(b, pending_exception(TYPE_INT), exception);
  build(b, IR_EXIT, RESULT_NONE, NULL, NULL, NULL)->state = state;
  b->block = NULL;
}

void build_catch(Builder *b, Node *call) {
  call->catches = true;
  Node *exception = build_load(b, pending_exception(TYPE_REFERENCE));
  Block *returned = build_fork(b, negate(is_nonzero(b, exception)), 0.99F);
  build_store(b, pending_exception(TYPE_INT), build_int(b, GC_NULL));
  build_throw(b, exception, call->state);
  b->block = returned;
}

// ---- Switches

static void build_table_switch(Builder *b) {
  const Instruction *cases = b->ip + 1;
  uint32_t count = (uint32_t)b->ip->y, *successors = GRAPH_NEW(b->g, uint32_t, count);
  uint32_t *targets = GRAPH_NEW(b->g, uint32_t, count), target_count = 0, hot_count = 1;
  Node *index = build_int_operation(b, DO_SUBTRACT, read_a(b), build_int(b, cases->x));
  go_to(b, build_fork(b, negate(compare(TEST_BELOW, index, build_int(b, (int32_t)count))), 0.2F),
        flow_target(&b->flow, &cases[count]));
  for (uint32_t i = 0; i < count; i++) {
    uint32_t target = targets[target_count] = flow_target(&b->flow, &cases[i]);
    while (targets[successors[i]] != target)
      successors[i]++;
    hot_count += successors[i] == target_count && !has_never_run(b, target);
    target_count += successors[i] == target_count;
  }
  Node *node = build(b, IR_SWITCH, RESULT_NONE, index, NULL, NULL);
  node->constant = count;
  node->cases = successors;
  for (uint32_t i = 0; i < target_count; i++)
    go_to(b, add_successor(b, b->block, has_never_run(b, targets[i]) ? 0 : 1 / (float)hot_count), targets[i]);
}

// A binary search among the cases, which are in the order of their keys.
static void build_lookup(Builder *b, Node *key, const Instruction *cases, uint32_t count, uint32_t otherwise) {
  enum { MOST_IN_A_ROW = 3 };
  if (count > MOST_IN_A_ROW) {
    Block *lower = build_fork(b, compare(TEST_LESS, key, build_int(b, cases[count / 2].x)), 0.5F);
    build_lookup(b, key, cases + count / 2, count - count / 2, otherwise);
    b->block = lower;
    build_lookup(b, key, cases, count / 2, otherwise);
    return;
  }
  for (uint32_t i = 0; i < count; i++)
    go_to(b, build_fork(b, compare(TEST_EQUAL, key, build_int(b, cases[i].x)), 0.4F), flow_target(&b->flow, &cases[i]));
  go_to(b, b->block, otherwise);
}

static void build_switch(Builder *b) {
  enum { FEWEST_IN_A_TABLE = 5 };
  uint32_t count = (uint32_t)b->ip->y;
  if (b->ip->operation == DO_TABLE_SWITCH && count >= FEWEST_IN_A_TABLE)
    build_table_switch(b);
  else
    build_lookup(b, narrowed(b, read_a(b)), b->ip + 1, count, flow_target(&b->flow, b->ip + 1 + count));
  b->block = NULL;
}

// ---- Arithmetic

static Node *build_arithmetic(Builder *b) {
  const Instruction *ip = b->ip;
  Node *left = read_a(b), *right = NULL;
  if (operation_is(ip->operation, USES_B)) {
    bool takes_wide = ip->result == RESULT_WIDE || ip->operation == DO_LONG_COMPARE;
    right = form_has_immediate(ip->form) ? graph_constant(b->g, takes_wide ? RESULT_WIDE : RESULT_PRIMITIVE, ip->wide)
                                         : read_register(b, ip->b);
    if (operation_is(ip->operation, DIVIDES))
      build_guard(b, is_nonzero(b, right = ip->result == RESULT_WIDE ? right : narrowed(b, right)));
  }
  Node *node = build(b, ip->operation, ip->result, left, right, NULL);
  if (!right && operation_is(ip->operation, DIVIDES)) { // By a constant.
    node->constant = ip->wide;
    node->shift = ip->b;
  }
  if (ip->operation != DO_INT_RESIDUE)
    return node;
  node->op = DO_INT_QUOTIENT;
  return build_int_operation(b, DO_SUBTRACT, left, build_int_operation(b, DO_MULTIPLY, node, build_int(b, ip->y)));
}

// ---- The walk

// A generator in the thread decides, so that a run can be repeated.
static void build_forced_exit(Builder *b) {
  Access access = thread_access(offsetof(Thread, machine.random), TYPE_INT);
  Node *product = build_int_operation(b, DO_MULTIPLY, build_load(b, access), build_int(b, 1103515245));
  Node *random = build_int_operation(b, DO_ADD, product, build_int(b, 12345));
  build_store(b, access, random);
  build_guard(b, negate(compare(TEST_BELOW, random, build_int(b, UINT32_MAX / FORCED_EXIT_ODDS))));
}

static void build_return(Builder *b) {
  const Instruction *ip = b->ip;
  Node *value = ip->operation == DO_RETURN_VOID ? NULL
                : form_has_immediate(ip->form)
                    ? graph_constant(b->g, result_of(b->g->code->method->result_type), ip->wide)
                    : read_register(b, ip->b);
  build(b, IR_RETURN, RESULT_NONE, value, NULL, NULL);
  b->block = NULL;
}

static void build_instruction(Builder *b) {
  const Instruction *ip = b->ip;
  if (ip->unlinked && build_unlinked_type_test(b))
    return;
  if (ip->unlinked || has_never_run(b, b->index)) {
    build_exit(b, true);
    return;
  }
  switch (ip->operation) {
  case DO_ENTER: return;
  case DO_MOVE: write_result(b, read_a(b)); return;
  case DO_CONSTANT: write_result(b, graph_constant(b->g, ip->result, ip->wide)); return;
  case DO_GOTO: leave_for(b, flow_target(&b->flow, ip)); return;
  case DO_GUARD_CLASS:
  case DO_GUARD_METHOD: build_receiver_guard(b); return;
  case DO_TABLE_SWITCH:
  case DO_LOOKUP_SWITCH: build_switch(b); return;
  case DO_THROW: build_throw(b, build_null_check(b, read_a(b)), build_state(b)); return;
  case DO_RETURN:
  case DO_RETURN_VOID: build_return(b); return;
  default: break;
  }
  if (build_object_instruction(b) || build_call_instruction(b))
    return;
  if (operation_is(ip->operation, FOLDS) && operation_is(ip->operation, BRANCHES))
    build_branch(b, condition_of(b));
  else if (operation_is(ip->operation, FOLDS | DIVIDES))
    write_result(b, build_arithmetic(b));
  else
    build_exit(b, false);
}

static void move_to(Builder *b, uint32_t index) {
  b->index = index;
  b->ip = &b->flow.instructions[index];
  b->state = NULL;
}

static void build_poll(Builder *b) { build(b, IR_POLL, RESULT_NONE, NULL, NULL, NULL)->state = build_state(b); }

static void run_task(Builder *b, const Task *task) {
  b->block = task->block;
  b->registers = task->registers;
  b->copy = task->copy;
  move_to(b, task->index);
  if (b->flow.points[task->index].merges)
    build_poll(b);
  while (b->block) {
    if (options.exit_a_lot && (b->index + b->g->code->instruction_count) % FORCED_EXIT_SPACING == 0)
      build_forced_exit(b);
    build_instruction(b);
    if (!b->block)
      return;
    move_to(b, b->index + 1);
    if (b->flow.points[b->index].merges)
      leave_for(b, b->index);
  }
}

// A call brings its arguments. Any other entry takes over the registers of an interpreter frame.
static void receive_values(Builder *b, bool takes_arguments) {
  static const BasicType types[] = {
      [RESULT_PRIMITIVE] = TYPE_INT, [RESULT_WIDE] = TYPE_LONG, [RESULT_REFERENCE] = TYPE_REFERENCE};
  const Point *point = &b->flow.points[b->index];
  Node *frame = takes_arguments ? NULL : build_load(b, thread_access(offsetof(Thread, machine.registers), TYPE_LONG));
  FOR_SET(reg, &point->live) {
    BasicType type = types[point_kind(point, reg)];
    if (!takes_arguments) {
      b->registers[reg] = build_load(b, pointer_access(frame, reg * sizeof(Slot), type, ALIAS_ANY));
    } else if (reg >= ARGUMENT_REGISTER_COUNT) {
      b->registers[reg] = build_load(b, thread_access(offsetof(Thread, machine.arguments) + reg * sizeof(Slot), type));
    } else {
      b->registers[reg] = build(b, IR_PARAMETER, point_kind(point, reg), NULL, NULL, NULL);
      b->registers[reg]->constant = reg;
      b->g->wide_parameters |= (uint32_t)is_wide(b->registers[reg]) << reg;
      b->registers[reg]->non_null = reg == 0 && !(b->g->code->method->flags & ACC_STATIC);
    }
  }
}

bool graph_build(Graph *g, uint32_t index, bool takes_arguments, bool guesses) {
  uint32_t count = g->code->instruction_count;
  if (count > MAX_INSTRUCTIONS || g->code->register_count > MAX_OPTIMIZED_REGISTERS)
    return false;
  g->unused = graph_node(g, IR_CONSTANT, RESULT_PRIMITIVE, 0);
  Copy copies[MAX_COPIES] = {{count > MAX_COPIED_INSTRUCTIONS ? 0 : index, GRAPH_NEW(g, Block *, count)}};
  Builder b = {.g = g,
               .flow = flow_analyze(g->code, &g->memory),
               .guesses = guesses,
               .block = g->entry = graph_block(g),
               .registers = GRAPH_NEW(g, Node *, g->code->register_count),
               .copies = copies,
               .copy = copies};
  if (!b.flow.points[index].reached)
    return false;
  b.flow.points[index].merges |= index > 0;
  move_to(&b, index);
  receive_values(&b, takes_arguments);
  build_poll(&b);
  go_to(&b, b.block, index);
  while (b.tasks && !b.failed) {
    const Task *task = b.tasks;
    b.tasks = task->next;
    run_task(&b, task);
    b.failed |= g->made_blocks > MAX_BLOCKS;
  }
  return !b.failed;
}
