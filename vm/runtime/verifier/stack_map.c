// A method may have thousands of locals and thousands of frames, so nothing here copies or compares a whole frame. The
// state is the frame last entered plus a list of the slots changed since, and two frames differ only beyond the node
// where their lists of locals join. Entering or matching a frame looks at just those slots.
#include "vm/runtime/verifier/stack_map.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/throw.h"

static uint32_t end_slot(const LocalNode *node) { return node ? node->end_slot : 0; }
static uint32_t first_slot(const LocalNode *node) { return end_slot(node->previous); }
static bool has_uninitialized_this(const LocalNode *node) { return node && node->this_is_uninitialized; }

// ---- The state

static void assign(TypeState *state, Local *local, VerificationType type) {
  state->uninitialized_locals += vtype_is_uninitialized(type) - vtype_is_uninitialized(local->type);
  local->type = type;
}

void stack_map_set_local(TypeState *state, uint32_t slot, VerificationType type) {
  Local *local = &state->locals[slot];
  if (vtype_equals(local->type, type))
    return;
  assign(state, local, type);
  state->version++;
  if (!local->changed)
    state->changed_slots[state->changed_count++] = slot;
  local->changed = true;
}

static const LocalNode *common_part(const LocalNode *a, const LocalNode *b) {
  while (a != b) {
    if (end_slot(a) >= end_slot(b))
      a = a->previous; // NOLINT(clang-analyzer-core.NullDereference): only the empty list ends at slot 0.
    else
      b = b->previous;
  }
  return a;
}

static void declare(TypeState *state, uint32_t slot, VerificationType type) {
  assign(state, &state->locals[slot], type);
  state->locals[slot].declared = type;
}

void stack_map_enter(TypeState *state, const MapFrame *frame) {
  state->version += state->changed_count > 0 || state->declared != frame->locals ||
                    state->this_is_uninitialized != has_uninitialized_this(frame->locals);
  for (; state->changed_count > 0; state->changed_count--) {
    Local *local = &state->locals[state->changed_slots[state->changed_count - 1]];
    assign(state, local, local->declared);
    local->changed = false;
  }
  const LocalNode *common = common_part(state->declared, frame->locals);
  for (const LocalNode *node = state->declared; node != common; node = node->previous)
    declare(state, first_slot(node), vtype_of_tag(ITEM_TOP));
  for (const LocalNode *node = frame->locals; node != common; node = node->previous)
    declare(state, first_slot(node), node->type);
  state->declared = frame->locals;
  state->this_is_uninitialized = has_uninitialized_this(frame->locals);
  for (state->stack_size = 0; state->stack_size < frame->stack_size; state->stack_size++)
    state->stack[state->stack_size] = frame->stack[state->stack_size];
}

static bool match_locals(TypeState *state, MapFrame *frame, const char *fault) {
  Verification *v = state->verification;
  const LocalNode *common = common_part(state->declared, frame->locals);
  TRY(verification_spend(v, end_slot(state->declared) + end_slot(frame->locals) - 2 * end_slot(common) +
                                state->changed_count));
  for (const LocalNode *node = frame->locals; node != common; node = node->previous)
    TRY(vtype_check(v, state->locals[first_slot(node)].type, node->type, fault));
  for (uint32_t i = 0; i < state->changed_count; i++) {
    const Local *local = &state->locals[state->changed_slots[i]];
    TRY(state->changed_slots[i] >= end_slot(common) || vtype_check(v, local->type, local->declared, fault));
  }
  frame->matched_version = state->version;
  return true;
}

bool stack_map_match(TypeState *state, int64_t target_bci, const VerificationType *stack, uint32_t stack_size) {
  Verification *v = state->verification;
  const char *fault = "Inconsistent stackmap frames at branch target";
  MapFrame *frame = target_bci >= 0 && target_bci < v->method->bytecode_length ? state->points[target_bci].frame : NULL;
  if (!frame) {
    AUTO_FREE char *missing = memory_format("Expecting a stackmap frame at branch target %lld", (long long)target_bci);
    return verification_fail(v, missing, "Expected stackmap frame at this location.");
  }
  if (stack_size != frame->stack_size)
    return verification_fail(v, fault, "Current frame's stack size doesn't match stackmap.");
  if (state->this_is_uninitialized && !has_uninitialized_this(frame->locals))
    return verification_fail(v, fault, "Current frame's flags are not assignable to stack map frame's.");
  TRY(verification_spend(v, 1 + stack_size));
  for (uint32_t i = 0; i < stack_size; i++)
    TRY(vtype_check(v, stack[i], frame->stack[i], fault));
  return frame->matched_version == state->version || match_locals(state, frame, fault);
}

// ---- Reading the table

typedef struct {
  TypeState *state;
  const uint8_t *at, *end;
} Reader;

static bool malformed(const Reader *reader, const char *fault) {
  const Verification *v = reader->state->verification;
  return throw_new(v->thread, JDK_CLASS_FORMAT_ERROR, "StackMapTable format error: %s in method %.*s of class %s",
                   fault, SYMBOL_ARGS(method_name(v->method)), v->class->binary_name);
}

static bool read_number(Reader *reader, uint32_t size_bytes, uint32_t *out) {
  *out = 0;
  if (reader->end - reader->at < size_bytes)
    return malformed(reader, "access beyond the end of attribute");
  *out = size_bytes == 1 ? *reader->at : read_u2(reader->at);
  reader->at += size_bytes;
  return true;
}

static bool read_type(Reader *reader, VerificationType *out) {
  Verification *v = reader->state->verification;
  uint32_t tag, operand = 0;
  TRY(read_number(reader, 1, &tag) && (tag < ITEM_OBJECT || read_number(reader, 2, &operand)));
  *out = (VerificationType){.tag = (ItemTag)tag, .id = operand};
  if (tag > ITEM_UNINITIALIZED)
    return malformed(reader, "bad verification type");
  if (tag == ITEM_UNINITIALIZED)
    return (operand < v->method->bytecode_length && reader->state->points[operand].is_instruction &&
            v->method->bytecode[operand] == OP_NEW) ||
           malformed(reader, "bad offset for Uninitialized");
  if (tag == ITEM_OBJECT) {
    if (constant_pool_tag(v->file, operand) != CONSTANT_CLASS)
      return malformed(reader, "bad class index");
    *out = vtype_of_constant(v, operand);
  }
  return true;
}

static const LocalNode *append_local(TypeState *state, const LocalNode *list, VerificationType type) {
  LocalNode *node = ARENA_NEW(&state->arena, LocalNode, 1);
  *node = (LocalNode){type, end_slot(list) + 1 + vtype_is_wide(type),
                      has_uninitialized_this(list) || type.tag == ITEM_UNINITIALIZED_THIS, list};
  return node;
}

static bool read_locals(Reader *reader, uint32_t count, MapFrame *frame) {
  for (VerificationType type; count > 0; count--) {
    TRY(read_type(reader, &type));
    frame->locals = append_local(reader->state, frame->locals, type);
  }
  return end_slot(frame->locals) <= reader->state->verification->method->max_locals ||
         malformed(reader, "bad type array size");
}

static bool read_stack(Reader *reader, uint32_t count, MapFrame *frame) {
  if (count > reader->end - reader->at)
    return malformed(reader, "access beyond the end of attribute");
  VerificationType *stack = ARENA_NEW(&reader->state->arena, VerificationType, 2 * count);
  for (frame->stack = stack; count > 0; count--) {
    TRY(read_type(reader, &stack[frame->stack_size]));
    frame->stack_size += 1 + vtype_is_wide(stack[frame->stack_size]);
  }
  return frame->stack_size <= reader->state->verification->method->max_stack ||
         malformed(reader, "bad type array size");
}

// `frame` comes with the locals of the one before.
static bool read_frame(Reader *reader, MapFrame *frame, uint32_t *delta) {
  enum {
    SAME_LOCALS_1_STACK_ITEM = 64,
    RESERVED = 128,
    SAME_LOCALS_1_STACK_ITEM_EXTENDED = 247,
    SAME_EXTENDED = 251,
    FULL = 255
  };
  uint32_t kind, count;
  TRY(read_number(reader, 1, &kind));
  *delta = kind % SAME_LOCALS_1_STACK_ITEM;
  if (kind < RESERVED)
    return read_stack(reader, kind >= SAME_LOCALS_1_STACK_ITEM, frame);
  if (kind < SAME_LOCALS_1_STACK_ITEM_EXTENDED)
    return malformed(reader, "reserved frame type");
  TRY(read_number(reader, 2, delta));
  if (kind == SAME_LOCALS_1_STACK_ITEM_EXTENDED)
    return read_stack(reader, 1, frame);
  if (kind == FULL) {
    frame->locals = NULL;
    return read_number(reader, 2, &count) && read_locals(reader, count, frame) && read_number(reader, 2, &count) &&
           read_stack(reader, count, frame);
  }
  for (; kind < SAME_EXTENDED; kind++) {
    if (!frame->locals)
      return malformed(reader, "bad chop");
    frame->locals = frame->locals->previous;
  }
  return read_locals(reader, kind - SAME_EXTENDED, frame);
}

static const LocalNode *initial_locals(TypeState *state) {
  Verification *v = state->verification;
  const LocalNode *list = NULL;
  if (!(v->method->flags & ACC_STATIC))
    list =
        append_local(state, list,
                     v->method->traits & METHOD_CONSTRUCTOR && v->class->super ? vtype_of_tag(ITEM_UNINITIALIZED_THIS)
                                                                               : v->this_type);
  for (ParameterWalker p = parameter_walker_start(method_descriptor(v->method)); parameter_walker_next(&p);)
    list = append_local(state, list, vtype_of_descriptor(v, p.descriptor));
  return list;
}

bool stack_map_start(TypeState *state) {
  Verification *v = state->verification;
  const Method *method = v->method;
  TRY(verification_spend(v, method->max_locals + method->max_stack));
  state->stack = ARENA_NEW(&state->arena, VerificationType, method->max_stack);
  state->locals = ARENA_NEW(&state->arena, Local, method->max_locals);
  state->changed_slots = ARENA_NEW(&state->arena, uint32_t, method->max_locals);
  state->version = 1;
  const LocalNode *locals = initial_locals(state);
  stack_map_enter(state, &(MapFrame){.locals = locals});

  Bytes table = method_code_attribute(method, "StackMapTable");
  if (table.length == 0)
    return true;
  Reader reader = {state, table.start, table.start + table.length};
  uint32_t count, delta;
  TRY(read_number(&reader, 2, &count));
  for (uint32_t bci = 0; count > 0; count--, bci++) {
    MapFrame *frame = ARENA_NEW(&state->arena, MapFrame, 1);
    frame->locals = locals;
    TRY(read_frame(&reader, frame, &delta));
    bci += delta;
    if (bci >= method->bytecode_length || !state->points[bci].is_instruction)
      return verification_fail(v, "StackMapTable error: bad offset", "Invalid stackmap specification.");
    state->points[bci].frame = frame;
    locals = frame->locals;
  }
  return reader.at == reader.end || malformed(&reader, "wrong attribute size");
}
