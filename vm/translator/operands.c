// The translator's picture of the locals and the operand stack.
#include "vm/translator/translator.h"

static uint32_t home_of(const Translator *x, const Operand *operand) { return (uint32_t)(operand - x->operands); }

// A quick translation knows nothing about locals, and never looks at their operands.
static uint32_t first_tracked(const Translator *x) {
  return optimizing(x) ? x->activation->locals : x->activation->stack;
}

Node *emit_code(Translator *x, Instruction code) {
  Node *node = node_new(&x->program, NODE_INSTRUCTION);
  node->code = code;
  node->position = (Position){(uint16_t)x->activation->bci, x->activation->scope, x->first_catch, MAX_REGISTERS};
  node->weight = x->weight;
  return node_insert_before(&x->program.head, node);
}

Node *emit_on(Translator *x, Operation operation, Operand *a) {
  return emit_code(x, (Instruction){.operation = operation, .a = operand_use(x, a)});
}

void trim_last(Translator *x) {
  Node *last = x->program.head.previous;
  if (x->reachable && !node_is(last, BRANCHES) && x->top < last->position.top)
    last->position.top = (uint16_t)x->top;
}

void raise_top(Translator *x, uint32_t top) {
  x->top = top;
  if (top + SPARE_REGISTERS > x->program.register_count)
    x->program.register_count = top + SPARE_REGISTERS;
}

Operand *operand_pop(Translator *x) {
  x->top -= x->operands[x->top - 1].type == TYPE_VOID ? 2 : 1;
  return &x->operands[x->top];
}

Operand *operand_push(Translator *x, Operand value) {
  Operand *pushed = &x->operands[x->top];
  *pushed = value;
  if (value.pending && is_literal(&value))
    pushed->source = (uint16_t)x->top;
  if (type_slot_count(value.type) == 2)
    pushed[1] = (Operand){.source = (uint16_t)(x->top + 1), .type = TYPE_VOID};
  raise_top(x, x->top + type_slot_count(value.type));
  return pushed;
}

// Constants of 32 bits are kept sign-extended, so that equal values have equal bits.
void push_constant(Translator *x, BasicType type, uint64_t bits) {
  if (type_slot_count(type) == 1)
    bits = (uint64_t)(int32_t)bits;
  type = is_int(type) && bits <= 1 ? TYPE_BOOLEAN : type;
  operand_push(x, (Operand){.bits = bits, .type = type, .pending = true, .constant = true});
}

Operand *push_result(Translator *x, Node *node, BasicType type) {
  node->code.d = (uint16_t)x->top;
  node->code.result = result_of(type);
  return operand_push(x, (Operand){.source = (uint16_t)x->top, .type = type});
}

bool fits_immediate(const Operand *operand) {
  return is_literal(operand) && (int64_t)operand->bits == (int32_t)operand->bits;
}

// Writes `value` to register `home`, and returns what is then known about that register.
static Operand write_to(Translator *x, uint32_t home, Operand value) {
  Node *node = emit_node(x, is_literal(&value) ? DO_CONSTANT : DO_MOVE);
  node->code.d = (uint16_t)home;
  node->code.result = result_of(value.type);
  node->code.a = value.source;
  if (is_literal(&value)) {
    node->code.wide = (int64_t)value.bits;
    value.source = (uint16_t)home;
  }
  value.pending = false;
  return value;
}

void operand_settle(Translator *x, Operand *operand) {
  if (operand->pending)
    *operand = write_to(x, home_of(x, operand), *operand);
}

void settle_from(Translator *x, uint32_t first) {
  for (uint32_t i = first; i < x->top; i++)
    operand_settle(x, &x->operands[i]);
}

uint16_t operand_use(Translator *x, Operand *operand) {
  if (is_literal(operand))
    operand_settle(x, operand);
  return operand->source;
}

void release_register(Translator *x, uint32_t reg) {
  for (uint32_t i = first_tracked(x); i < x->top; i++)
    if (x->operands[i].source == reg && i != reg) {
      operand_settle(x, &x->operands[i]);
      x->operands[i].source = (uint16_t)i;
    }
}

void load_local(Translator *x, uint32_t index, BasicType type) {
  uint32_t reg = x->activation->locals + index;
  Operand value = optimizing(x) ? x->operands[reg] : (Operand){.source = (uint16_t)reg, .type = TYPE_VOID};
  if (value.type == TYPE_VOID)
    value = (Operand){.source = (uint16_t)reg, .type = type};
  value.pending = true;
  operand_push(x, value);
}

void store_local(Translator *x, uint32_t index) {
  uint32_t reg = x->activation->locals + index;
  Operand *popped = operand_pop(x), value = *popped;
  release_register(x, reg);
  // The last instruction can write the local itself if it made this operand, or the one that `dup` copied it from.
  Node *last = x->program.head.previous;
  Operand *made = &x->operands[value.source];
  bool is_copy =
      value.pending && made >= x->operands + x->activation->stack && made + type_slot_count(value.type) == popped;
  if ((made == popped || is_copy) && !made->pending && made->source == value.source &&
      node_defines(last, value.source)) {
    last->code.d = made->source = (uint16_t)reg;
    made->pending = true;
    value.pending = false;
    if (is_literal(made))
      made->source = (uint16_t)home_of(x, made);
  } else {
    value = write_to(x, reg, value);
  }
  if (value.source >= x->activation->stack)
    value.source = (uint16_t)reg;
  x->operands[reg] = value;
}

// Whether moving the operand to another place among those from `first` takes an instruction.
static bool lies_within(const Operand *operand, uint32_t first) {
  return operand->type != TYPE_VOID && !is_literal(operand) && operand->source >= first;
}

static void copy_slot(Translator *x, uint32_t to, Operand value, uint32_t first_changing) {
  if (lies_within(&value, first_changing)) {
    value = write_to(x, to, value);
    value.source = (uint16_t)to;
  } else {
    value.pending = value.type != TYPE_VOID;
    if (value.type == TYPE_VOID || is_literal(&value))
      value.source = (uint16_t)to;
  }
  x->operands[to] = value;
}

// [skipped, copied] becomes [copied, skipped, copied], where the upper copy just refers to the lower.
void operand_duplicate(Translator *x, uint32_t count, uint32_t depth) {
  uint32_t bottom = x->top - count - depth, from = bottom + depth;
  Operand copied[2] = {x->operands[from], x->operands[from + count - 1]};
  bool skipped_move = false;
  for (uint32_t i = bottom; i < from; i++)
    skipped_move |= lies_within(&x->operands[i], bottom);
  for (uint32_t i = 0; skipped_move && i < count; i++) {
    copy_slot(x, x->top + i, copied[i], bottom);
    copied[i] = x->operands[x->top + i];
  }
  for (uint32_t i = from; i-- > bottom;)
    copy_slot(x, i + count, x->operands[i], bottom);
  for (uint32_t i = 0; depth > 0 && i < count; i++)
    copy_slot(x, bottom + i, copied[i], bottom);
  for (uint32_t i = 0; i < count; i++)
    copy_slot(x, x->top + i, x->operands[bottom + i], MAX_REGISTERS);
  raise_top(x, x->top + count);
}

// The operand itself may have been popped.
static void learn(Translator *x, const Operand *operand, Class *class, bool exact, bool non_null) {
  if (!optimizing(x) || operand->constant)
    return;
  uint16_t source = operand->source;
  for (Operand *each = x->operands; each < x->operands + x->top; each++) {
    if (each->source != source || each->type != TYPE_REFERENCE || each->constant)
      continue;
    each->non_null |= non_null;
    if (class && !each->exact && (exact || !each->class || !class_is_subtype(each->class, class))) {
      each->class = class;
      each->exact = exact || (!class_is_array(class) && class->flags & ACC_FINAL);
    }
  }
}

void learn_non_null(Translator *x, const Operand *operand) {
  if (!operand->non_null)
    learn(x, operand, NULL, false, true);
}

void learn_class(Translator *x, const Operand *operand, Class *class, bool exact) {
  learn(x, operand, class, exact, false);
}

void know_result(Translator *x, const Node *load, GcRef object) {
  Operand *operand = &x->operands[x->top - 1];
  operand->bits = object;
  operand->constant = true;
  operand->non_null = operand->exact = object != GC_NULL;
  operand->class = object == GC_NULL ? NULL : class_of(object);
  if (optimizing(x) && object != GC_NULL && !instruction_reads_a(&load->code) && !node_does(load, DO_GET_VOLATILE_32))
    LIST_ADD(&x->origins, (Origin){object, load});
}
