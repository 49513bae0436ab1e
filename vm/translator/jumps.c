// Straightens the control flow that inlining leaves behind. A jump costs as much as any other instruction here, and
// also ends a fused sequence.
#include "vm/interpreter/interpreter.h"
#include "vm/translator/node.h"

enum { MAX_THREADED = 8, MAX_LOOP_TEST = 12, MAX_TAIL = 5, TAIL_SHARE = 16 };

static Node *skip_labels(const Program *program, Node *node) {
  ASSERT(node, "a jump has no target");
  while (node->kind == NODE_LABEL && node != &program->head)
    node = node->next;
  return node;
}

static bool falls_into(const Program *program, const Node *node, const Node *label) {
  for (node = node->next; node->kind == NODE_LABEL && node != &program->head; node = node->next)
    if (node == label)
      return true;
  return false;
}

static Node *insert_copy(Program *program, Node *place, const Node *original, float weight) {
  Node *copy = node_new(program, original->kind);
  *copy = *original;
  node_insert_before(place, copy);
  copy->exit_only = true;
  copy->weight = weight;
  return copy;
}

// ---- Threading

// Follows the path from `from`, an instruction that goes on to `start`, through moves and jumps. If it comes to a
// return, or to a test of the constant that `constant` defined, the path is cut short. This is what an inlined method
// that returns a boolean needs.
static void thread(Program *program, Node *from, Node *start, const Node *constant) {
  const Node *moves[MAX_THREADED];
  uint32_t move_count = 0, holder = constant ? constant->code.d : MAX_REGISTERS;
  Node *node = skip_labels(program, start);
  for (uint32_t steps = 0; steps < MAX_THREADED && (node_does(node, DO_GOTO) || node_does(node, DO_MOVE)); steps++) {
    if (node_does(node, DO_MOVE)) {
      moves[move_count++] = node;
      holder = node->code.a == holder ? node->code.d : node->code.d == holder ? MAX_REGISTERS : holder;
    }
    node = skip_labels(program, node_does(node, DO_GOTO) ? node->target : node->next);
  }
  bool is_decided = constant && node_is_condition(node) && !node_is(node, TAKES_DOUBLES) && node->code.form == FORM_I &&
                    node->code.a == holder;
  bool returns = node_does(from, DO_GOTO) && (node_does(node, DO_RETURN) || node_does(node, DO_RETURN_VOID));
  if (!is_decided && !returns)
    return;
  Node *place = from->next;
  for (uint32_t i = 0; i < move_count; i++)
    insert_copy(program, place, moves[i], from->weight);
  Node *last = insert_copy(program, place, node, from->weight);
  if (is_decided) {
    bool taken =
        interpreter_evaluate(node->code.operation, (uint64_t)constant->code.wide, (uint64_t)(int64_t)node->code.x);
    last->code = (Instruction){.operation = DO_GOTO};
    last->target = taken ? node->target : label_after(program, node);
  }
  if (node_does(from, DO_GOTO))
    node_remove(from);
}

static void thread_jumps(Program *program) {
  uint32_t most_nodes = MAX_THREADED * program->node_count; // An endless loop could be threaded for ever.
  FOR_EACH_NODE(node, program) {
    if (program->node_count > most_nodes)
      return;
    for (uint32_t steps = 0; node->target && steps < MAX_THREADED; steps++) {
      const Node *next = skip_labels(program, node->target);
      if (!node_does(next, DO_GOTO))
        break;
      node->target = next->target;
    }
    const Node *before = node->previous;
    while (before->kind == NODE_LABEL && before != &program->head && !before->targeted)
      before = before->previous;
    if (node_does(node, DO_GOTO))
      thread(program, node, node->target, node_does(before, DO_CONSTANT) && !before->code.unlinked ? before : NULL);
    else if (node_does(node, DO_CONSTANT) && node->next->kind == NODE_LABEL)
      thread(program, node, node->next, node);
  }
}

// ---- Tidying

// Marks what can be reached. The labels still to visit are linked through their `target`.
static void mark_reachable(Program *program) {
  FOR_EACH_NODE(node, program) { node->reached = node->targeted = false; }
  Node *waiting = NULL;
  for (Node *node = program->head.next; node;) {
    bool goes_on = node != &program->head && !node->reached;
    if (goes_on) {
      node->reached = true;
      uint32_t catch = node_first_catch(node);
      for (Node *label = node_is(node, BRANCHES) ? node->target : NULL; label || catch != NO_CATCH; label = NULL) {
        if (!label) {
          label = program->catches.items[catch].label;
          catch = program->catches.items[catch].catch.next;
        }
        if (!label->targeted) {
          label->targeted = true;
          label->target = waiting;
          waiting = label;
        }
      }
    }
    if (goes_on && !node_is(node, ENDS)) {
      node = node->next;
    } else if ((node = waiting)) {
      waiting = node->target;
      node->target = NULL;
    }
  }
}

static void remove_unreachable(Program *program) {
  mark_reachable(program);
  FOR_EACH_NODE(node, program) {
    if (!node->reached || (node->kind == NODE_LABEL && !node->targeted))
      node_remove(node);
  }
}

static void remove_needless_jumps(Program *program) {
  FOR_EACH_NODE(node, program) {
    Node *next = node->next;
    if (node_is_condition(node) && node_does(next, DO_GOTO) && falls_into(program, next, node->target)) {
      node->code.operation = opposite_condition[node->code.operation];
      node->target = next->target;
      node->taken = UINT8_MAX - node->taken;
      node_remove(next);
    }
    if ((node_is_condition(node) || node_does(node, DO_GOTO)) && falls_into(program, node, node->target))
      node_remove(node);
  }
}

void jumps_tidy(Program *program) {
  remove_unreachable(program);
  remove_needless_jumps(program);
  remove_unreachable(program);
}

void jumps_simplify(Program *program) {
  mark_reachable(program);
  thread_jumps(program);
  jumps_tidy(program);
}

// ---- Copying what a jump leads to

// The first condition, jump or return within `most` instructions of the target of `jump` that `suits`.
static Node *find_end(const Program *program, const Node *jump, uint32_t most,
                      bool suits(const Program *program, const Node *jump, const Node *end)) {
  uint32_t length = 0;
  for (Node *node = jump->target; node != &program->head && node != jump && length < most; node = node->next) {
    if (suits(program, jump, node))
      return node;
    if (node_is(node, ENDS | LEAVES) && !node_is(node, NEW_FRAME))
      return NULL;
    length += node->kind == NODE_INSTRUCTION;
  }
  return NULL;
}

// Puts a copy of everything from its target to `end` before `jump`, which then goes on from there.
static void copy_before(Program *program, Node *jump, Node *end) {
  for (const Node *node = jump->target; node != end->next; node = node->next)
    if (node->kind != NODE_LABEL)
      insert_copy(program, jump, node, jump->weight);
  jump->target = label_after(program, end);
  jump->position.top = end->position.top;
  jump->weight *= node_is_condition(end) ? 1 - node_taken_share(end) : 0;
}

static bool leaves_loop(const Program *program, const Node *jump, const Node *end) {
  return node_is_condition(end) && falls_into(program, jump, end->target);
}

void jumps_invert_loops(Program *program) {
  FOR_EACH_NODE(jump, program) {
    Node *test = node_does(jump, DO_GOTO) ? find_end(program, jump, MAX_LOOP_TEST, leaves_loop) : NULL;
    if (test)
      copy_before(program, jump, test);
  }
  jumps_tidy(program);
}

static bool mostly_leaves(const Program *, const Node *, const Node *end) {
  return node_is_condition(end) ? end->taken > UINT8_MAX / 2 : node_is(end, ENDS);
}

void jumps_copy_tails(Program *program) {
  FOR_EACH_NODE(jump, program) {
    Node *end = node_does(jump, DO_GOTO) ? find_end(program, jump, MAX_TAIL, mostly_leaves) : NULL;
    if (end && jump->weight * TAIL_SHARE > end->weight)
      copy_before(program, jump, end);
  }
  jumps_tidy(program);
}
