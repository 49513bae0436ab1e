// Turns the list of nodes into a Code: one allocation with the instructions and their tables.
#include "vm/interpreter/interpreter.h"
#include "vm/runtime/classes/class.h"
#include "vm/translator/node.h"

// Picks the form that takes register `reg` from the accumulator, if the instruction has one.
static void use_accumulator(Node *node, uint16_t reg) {
  Instruction *code = &node->code;
  bool reads_b = instruction_reads_b(code) && code->b == reg;
  if (reads_b && code->a != reg && node_is(node, COMMUTES)) {
    code->b = code->a;
    code->a = reg;
  }
  Form form = code->form;
  if (instruction_reads_a(code) && code->a == reg && !form_has_index(form))
    form = form == FORM_I ? FORM_AI : form == FORM_R ? FORM_A : form;
  else if (reads_b)
    form = form == FORM_S ? FORM_SB : form == FORM_R ? FORM_B : form;
  else if (instruction_reads_d(code) && code->d == reg)
    form = form == FORM_N ? FORM_ND : FORM_D;
  if (operation_has_form(code->operation, form))
    code->form = form;
}

// Whether the instruction takes `reg` from the accumulator and nowhere else, and is the last to need it.
static bool uses_up(const Node *node, uint16_t reg) {
  const Instruction *code = &node->code;
  uint32_t reads = (instruction_reads_a(code) && code->a == reg) + (instruction_reads_b(code) && code->b == reg) +
                   (instruction_reads_d(code) && code->d == reg);
  return instruction_takes_accumulator(code) && reads == 1 && (node_defines(node, reg) || reg >= node->position.top);
}

// An unlinked instruction may yet become another operation, so nothing is assumed of it but that it gives its result.
static void choose_forms(Program *program) {
  Node *producer = NULL;
  uint32_t distance = 0;
  FOR_EACH_NODE(node, program) {
    if (node->kind != NODE_INSTRUCTION) {
      producer = node->exit_only ? producer : NULL;
      continue;
    }
    bool has_double = producer && node_is(producer, GIVES_DOUBLE) && !producer->code.unlinked;
    if (producer && ++distance <= ACCUMULATOR_REACH && !node->code.unlinked &&
        (has_double || !node_is(node, TAKES_DOUBLES)))
      use_accumulator(node, producer->code.d);
    if (producer && distance == 1 && !node_is(producer, LEAVES))
      producer->code.fleeting = uses_up(node, producer->code.d);
    if (node->code.result != RESULT_NONE || node_is(node, NEW_FRAME | ENDS)) {
      producer = node->code.result != RESULT_NONE ? node : NULL;
      distance = 0;
    }
  }
}

// Leaves `values` at the room for those of the retreats.
static Code *allocate(Program *program, SavedValue **values) {
  uint32_t count = 0, crossing_count = 0, retreat_count = 0, value_count = 0;
  FOR_EACH_NODE(node, program) {
    node->index = count;
    count += node->kind == NODE_INSTRUCTION;
    crossing_count += node->kind == NODE_CROSSING;
    retreat_count += node->kind == NODE_RETREAT;
    value_count += node->kind == NODE_RETREAT ? node->retreat->value_count : 0;
  }
  size_t positions = sizeof(Code) + count * sizeof(Instruction), scopes = positions + count * sizeof(Position);
  size_t catches = scopes + program->scopes.count * sizeof(Scope);
  size_t retreats = catches + (program->catches.count - 1) * sizeof(Catch);
  size_t crossings = retreats + retreat_count * sizeof(Retreat), saved = crossings + crossing_count * sizeof(Crossing);
  size_t size_bytes = saved + value_count * sizeof(SavedValue);
  uint8_t *memory = memory_resize(NULL, size_bytes, 1);
  Code *code = (Code *)memory;
  *values = (SavedValue *)(memory + saved);
  *code = (Code){.method = program->method,
                 .positions = (Position *)(memory + positions),
                 .scopes = memcpy(memory + scopes, program->scopes.items, catches - scopes),
                 .catches = (Catch *)(memory + catches) - 1, // Entry NO_CATCH takes no room.
                 .crossings = (Crossing *)(memory + crossings),
                 .retreats = (Retreat *)(memory + retreats),
                 .instruction_count = count,
                 .scope_count = program->scopes.count,
                 .register_count = program->register_count,
                 .size_bytes = (uint32_t)size_bytes};
  return code;
}

static void place_retreat(Code *code, const Node *node, SavedValue **values) {
  Retreat retreat = *node->retreat;
  retreat.index = node->index;
  retreat.values = memcpy(*values, retreat.values, retreat.value_count * sizeof **values);
  *values += retreat.value_count;
  ((Retreat *)code->retreats)[code->retreat_count++] = retreat;
}

static void place(Code *code, const Node *node, SavedValue **values) {
  if (node->kind == NODE_RETREAT)
    place_retreat(code, node, values);
  if (node->kind == NODE_CROSSING)
    ((Crossing *)code->crossings)[code->crossing_count++] = (Crossing){node->code.x, node->index, node->exit_only};
  if (node->kind != NODE_INSTRUCTION)
    return;
  Instruction *instruction = &code->instructions[node->index];
  *instruction = node->code;
  instruction->handler = interpreter_handler(instruction);
  if (node_is(node, BRANCHES)) {
    instruction->y = ((int32_t)node->target->index - (int32_t)node->index) * (int32_t)sizeof(Instruction);
    instruction->d = node->taken;
  }
  Position *position = (Position *)&code->positions[node->index];
  *position = node->position;
  position->first_catch = (uint16_t)node_first_catch(node);
}

Code *assemble(Program *program, uint32_t generation) {
  if (generation >= GENERATION_OPTIMIZED)
    choose_forms(program);
  SavedValue *values;
  Code *code = allocate(program, &values);
  code->generation = (uint8_t)generation;
  FOR_EACH_NODE(node, program) { place(code, node, &values); }
  for (uint32_t i = NO_CATCH + 1; i < program->catches.count; i++) {
    program->catches.items[i].catch.target = program->catches.items[i].label->index;
    ((Catch *)code->catches)[i] = program->catches.items[i].catch;
  }
  for (uint32_t i = 0; i < program->scopes.count; i++)
    code->has_unloadable_scope |= !program->scopes.items[i].method->holder->permanent;
  if (generation >= GENERATION_OPTIMIZED)
    interpreter_fuse(code->instructions, code->instruction_count);
  return code;
}
