// The places at which a frame can leave optimised code that has been withdrawn (code.h).
//
// Code *relies* on a method where it has put something in place of a call: the body, or an intrinsic. Between a
// withdrawal and the next such place a frame must come to a retreat. A thread can stay for any time only in a loop or
// in an instruction that pauses, so retreats go at the start of each loop and after each pause: at the next bytecode,
// or at the handler if it throws. Most are then dropped again, because nothing that relies lies between them and the
// next one.
//
// A retreat counts as reading the values that the bytecode may still need, so it keeps their instructions alive.
#include "vm/translator/translator.h"

bool has_subroutines(const Method *method) {
  enum { JAVA_7 = 51 };
  for (uint32_t bci = 0; method->file->major_version < JAVA_7 && bci < method->bytecode_length;
       bci += bytecode_length(method->bytecode, bci))
    if (method->bytecode[bci] == OP_JSR || method->bytecode[bci] == OP_JSR_W)
      return true;
  return false;
}

// For each local, the bci from which on it is dead. Whatever is read after the first place that control can go back to
// counts as read for ever.
static const uint16_t *find_ends_of_locals(Translator *x, const Activation *a) {
  const Method *method = a->method;
  uint32_t first_loop = UINT16_MAX;
  for (uint32_t i = a->block_count; i-- > 0;)
    first_loop = a->fresh_blocks[i].is_loop ? a->fresh_blocks[i].bci : first_loop;
  for (uint32_t i = 0; i < method_handler_count(method); i++) {
    ExceptionHandler handler = method_handler(method, i);
    if (handler.handler_bci < handler.end_bci && handler.handler_bci < first_loop)
      first_loop = handler.handler_bci;
  }
  uint16_t *ends = scratch_zeroed(&x->program, (method->max_locals + 1U) * sizeof *ends);
  ends[0] = method->traits & METHOD_CONSTRUCTOR && !method->holder->super ? UINT16_MAX : 0; // Its return reads `this`.
  for (uint32_t bci = 0; bci < method->bytecode_length; bci += bytecode_length(method->bytecode, bci)) {
    int32_t local = bytecode_loaded_local(method->bytecode + bci);
    if (local >= 0 && ends[local] <= bci)
      ends[local] = bci < first_loop ? (uint16_t)(bci + 1) : UINT16_MAX;
  }
  return ends;
}

static bool is_needed(Translator *x, Activation *a, uint32_t bci, uint32_t home) {
  const Operand *operand = &x->operands[home];
  if (home >= a->stack)
    return operand->type != TYPE_VOID;
  if (!a->caller || (operand->type == TYPE_VOID && operand->constant)) // Pinned, or never written.
    return false;
  if (home == a->lock)
    return a->method->flags & ACC_SYNCHRONIZED;
  if (!a->ends_of_locals)
    a->ends_of_locals = find_ends_of_locals(x, a);
  return bci < a->ends_of_locals[home - a->locals];
}

// Another class may have unloaded by then, if a guard led to it.
static bool is_lasting(const Translator *x, const Node *load) {
  const Activation *a = x->activation;
  while (a && a->scope != load->position.scope)
    a = a->caller;
  return a || class_table[load->code.x]->permanent;
}

// A constant object that can be loaded afresh need not be kept in a register.
static SavedValue saved_value(const Translator *x, uint32_t home) {
  const Operand *operand = &x->operands[home];
  if (is_literal(operand))
    return (SavedValue){.wide = (int64_t)operand->bits, DO_CONSTANT, (uint8_t)home, 0};
  for (size_t i = x->origins.count; operand->constant && i-- > 0;) {
    const Instruction *load = &x->origins.items[i].load->code;
    if (x->origins.items[i].object == operand->bits && is_lasting(x, x->origins.items[i].load))
      return (SavedValue){.wide = load->wide, load->operation, (uint8_t)home, 0};
  }
  return (SavedValue){.operation = DO_MOVE, (uint8_t)home, (uint8_t)operand->source};
}

Node *emit_retreat(Translator *x, Activation *innermost, uint32_t bci) {
  x->paused = false;
  SavedValue values[MAX_OPTIMIZED_REGISTERS];
  Retreat retreat = {.scope = innermost->scope, .bci = (uint16_t)bci};
  uint32_t end = x->top;
  for (Activation *a = innermost; a; end = a->locals, a = a->caller)
    for (uint32_t home = a->locals; home < end; home++)
      if (is_needed(x, a, a == innermost ? bci : a->bci, home))
        values[retreat.value_count++] = saved_value(x, home);
  retreat.values = obstack_copy(&x->program.scratch, values, retreat.value_count * sizeof *values);
  Node *node = node_insert_before(&x->program.head, node_new(&x->program, NODE_RETREAT));
  node->retreat = obstack_copy(&x->program.scratch, &retreat, sizeof retreat);
  node->exit_only = true;
  node->weight = x->weight;
  return node;
}

void retreat_after_call(Translator *x, Activation *caller) {
  if (x->paused && optimizing(x))
    emit_retreat(x, caller, caller->bci + bytecode_length(caller->method->bytecode, caller->bci));
}

// A store or a return goes first, so that the instruction that paused can put its result where that wants it.
void retreat_before_bytecode(Translator *x) {
  if (!x->paused || !optimizing(x))
    return;
  Activation *a = x->activation;
  Opcode opcode = a->method->bytecode[a->bci];
  bool can_wait = (opcode >= OP_ISTORE && opcode <= OP_ASTORE_3) || (opcode >= OP_IRETURN && opcode <= OP_RETURN);
  if (!can_wait || a->block_at[a->bci])
    emit_retreat(x, a, a->bci);
}

void note_reliance(Translator *x) {
  Node *last = x->program.head.previous;
  while (last->catches)
    last = last->previous;
  last->relies = x->program.relies = true;
}

// A backward sweep knows whether a place that relies lies ahead, with no retreat on the way. It notes that in
// `reached`.
static bool find_needed(Program *program) {
  bool changed = false, exposed = false;
  for (Node *node = program->head.previous; node != &program->head; node = node->previous) {
    exposed = (exposed && !node_is(node, ENDS)) || node->relies || (node_is(node, BRANCHES) && node->target->reached);
    changed |= exposed && node->kind == NODE_LABEL && !node->reached;
    node->reached |= exposed;
    exposed &= node->kind != NODE_RETREAT;
  }
  return changed;
}

void retreats_prune(Program *program) {
  while (program->relies && find_needed(program))
    continue;
  FOR_EACH_NODE(node, program) {
    if (node->kind == NODE_RETREAT && !(program->relies && node->reached))
      node_remove(node);
  }
}

void retreats_separate(Program *program) {
  FOR_EACH_NODE(node, program) {
    if (node->kind != NODE_RETREAT || node->next->kind != NODE_LABEL)
      continue;
    Node *jump = node_insert_before(node->next, node_new(program, NODE_INSTRUCTION));
    jump->code.operation = DO_GOTO;
    jump->position = (Position){node->retreat->bci, node->retreat->scope, NO_CATCH, MAX_REGISTERS};
    jump->target = jump->next;
  }
}

void emit_resumption(Translator *x) {
  const Activation *a = x->activation;
  settle_from(x, a->stack);
  for (uint32_t home = a->stack; home < x->top; home++)
    x->operands[home].source = (uint16_t)home;
  node_insert_before(&x->program.head, node_new(&x->program, NODE_CROSSING))->code.x = (int32_t)a->bci;
}
