// An inlined method has its locals and its stack just where a frame of its own would have them. So the values only have
// to be moved to their homes, and the frames pushed: the callers stand at their calls, and the last at its next
// bytecode.
#include "vm/interpreter/retreat.h"

#include "vm/interpreter/code_cache.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/threads/reference_map.h"
#include "vm/runtime/threads/thread.h"

static Slot evaluate(const SavedValue *value, const Slot *registers) {
  switch (value->operation) {
  case DO_CONSTANT: return (Slot){.j = value->wide};
  case DO_MIRROR: return (Slot){.bits = gc_type_owner((GcTypeId)value->x)};
  case DO_CLASS_CONSTANT: return (Slot){.bits = class_constant(class_table[value->x], value->y)};
  case DO_GET_32: return (Slot){.bits = *gc_field(gc_type_owner((GcTypeId)value->x), (size_t)value->y)};
  default: return registers[value->source];
  }
}

// Leaves in `is_reference` which registers now hold an object that collections have kept up to date.
static void restore_values(const Frame *frame, const Retreat *retreat, bool is_reference[MAX_OPTIMIZED_REGISTERS]) {
  Slot before[MAX_OPTIMIZED_REGISTERS];
  bool was_reference[MAX_OPTIMIZED_REGISTERS] = {0};
  for (uint32_t reg = 0; reg < frame->code->register_count && reg < MAX_OPTIMIZED_REGISTERS; reg++) {
    before[reg] = frame->registers[reg];
    is_reference[reg] = was_reference[reg] = reference_map_has(frame, reg);
  }
  for (const SavedValue *value = retreat->values; value < retreat->values + retreat->value_count; value++) {
    frame->registers[value->home] = evaluate(value, before);
    is_reference[value->home] =
        value->operation == DO_MOVE ? was_reference[value->source] : value->operation != DO_CONSTANT;
  }
}

static const Instruction *find_call(const Code *code, uint32_t bci) {
  const Instruction *ip = code->instructions;
  while (code_position(code, ip).bci != bci || !operation_is(ip->operation, NEW_FRAME))
    ip++;
  return ip;
}

static const Instruction *find_resumption(const Code *code, uint32_t bci) {
  const Crossing *crossing = code->crossings;
  while (crossing->bci != (int32_t)bci)
    crossing++;
  return &code->instructions[crossing->index];
}

// Pushes the frame of `scope` after those of its callers. `callee` is the scope that it is calling, or NULL.
static void push_frames(JavaStack *stack, const Frame *old, const Scope *scope, const Scope *callee, uint32_t bci,
                        const bool *is_reference) {
  if (scope->caller != NO_SCOPE)
    push_frames(stack, old, &old->code->scopes[scope->caller], scope, scope->caller_bci, is_reference);
  const Code *code = code_cache_resumable(scope->method);
  java_stack_push(stack, code, old->registers + scope->locals);
  stack->top->ip = callee ? find_call(code, bci) : find_resumption(code, bci);
  // The new code's map may claim a dead local that the old code never wrote.
  uint32_t end = callee ? callee->locals : MAX_OPTIMIZED_REGISTERS;
  for (uint32_t reg = scope->locals; reg < end; reg++)
    if (!is_reference[reg] && reference_map_has(stack->top, reg - scope->locals))
      old->registers[reg].ref = GC_NULL;
}

void retreat_top_frame(Thread *t) {
  Frame old = *t->stack.top--;
  const Retreat *retreat = old.code->retreats;
  while (&old.code->instructions[retreat->index] != old.ip)
    retreat++;
  bool is_reference[MAX_OPTIMIZED_REGISTERS] = {0};
  restore_values(&old, retreat, is_reference);
  push_frames(&t->stack, &old, &old.code->scopes[retreat->scope], NULL, retreat->bci, is_reference);
}
