// Two data-flow problems, each swept until it settles. Kinds flow forward, by the rules of reference_map.c, so the two
// agree on what is a reference. Needs flow backward. Both follow every path, cold ones and throws included, because the
// interpreter may take any of them.
#include "vm/compiler/flow.h"

#include "vm/interpreter/linking.h"
#include "vm/runtime/classes/constant_pool.h"

// A guard for a class that has unloaded always branches, and what it guarded must not be looked at.
static bool goes_on(const Instruction *ip) {
  return !operation_is(ip->operation, ENDS) &&
         !(operation_is(ip->operation, BRANCHES) && operation_is(ip->operation, HOLDS_CLASS) && ip->x == 0);
}

// ---- Arguments

static void list_arguments(bool has_receiver, Symbol descriptor, Arguments *out) {
  out->count = 0;
  if (has_receiver)
    out->kinds[out->count++] = RESULT_REFERENCE;
  for (ParameterWalker p = parameter_walker_start(descriptor); parameter_walker_next(&p);) {
    out->kinds[out->count++] = result_of(p.type);
    if (type_slot_count(p.type) == 2)
      out->kinds[out->count++] = RESULT_NONE;
  }
}

static void list_parameters(const Method *method, Arguments *out) {
  list_arguments(!(method->flags & ACC_STATIC), method_descriptor(method), out);
}

void flow_arguments(const Flow *flow, uint32_t index, Arguments *out) {
  const Instruction *ip = &flow->instructions[index];
  if (ip->operation == DO_NEW_MULTI_ARRAY) {
    out->count = ip->b;
    memset(out->kinds, RESULT_PRIMITIVE, ip->b);
  } else if (operation_is(ip->operation, DIRECT) && !ip->unlinked) {
    list_parameters(ip->method, out);
  } else {
    Position position = flow->code->positions[index];
    const Method *caller = flow->code->scopes[position.scope].method;
    const uint8_t *bytecode = caller->bytecode + position.bci;
    list_arguments(*bytecode != OP_INVOKESTATIC && *bytecode != OP_INVOKEDYNAMIC,
                   constant_pool_member(caller->file, read_u2(bytecode + 1)).descriptor, out);
    if (ip->unlinked)
      out->kinds[out->count++] = RESULT_REFERENCE; // It may have an appendix.
  }
}

// ---- Kinds

static void forget_from(Point *point, uint32_t first) {
  set_remove_from(&point->references, first);
  set_remove_from(&point->primitives, first);
  set_remove_from(&point->wide, first);
}

static void write_kind(Point *point, uint32_t reg, ResultKind kind) {
  set_remove(&point->references, reg);
  set_remove(&point->primitives, reg);
  set_remove(&point->wide, reg);
  if (kind != RESULT_NONE)
    set_add(kind == RESULT_REFERENCE ? &point->references : &point->primitives, reg);
  if (kind == RESULT_WIDE)
    set_add(&point->wide, reg);
}

// Returns whether that changed anything.
static bool arrive(Point *point, const Point *from) {
  uint64_t changed = !point->reached;
  for (uint32_t i = 0; i < SET_WORD_COUNT; i++) {
    uint64_t references = from->references.words[i] & (point->reached ? point->references.words[i] : UINT64_MAX);
    uint64_t primitives = from->primitives.words[i] & (point->reached ? point->primitives.words[i] : UINT64_MAX);
    uint64_t wide = from->wide.words[i] | point->wide.words[i];
    changed |= (references ^ point->references.words[i]) | (primitives ^ point->primitives.words[i]) |
               (wide ^ point->wide.words[i]);
    point->references.words[i] = references;
    point->primitives.words[i] = primitives;
    point->wide.words[i] = wide;
  }
  point->monitor_count = point->reached ? point->monitor_count : from->monitor_count;
  point->reached = true;
  return changed;
}

static bool sweep_kinds(const Flow *flow) {
  const Code *code = flow->code;
  bool again = false;
  for (uint32_t i = 0; i < code->instruction_count; i++) {
    const Instruction *ip = &flow->instructions[i];
    Point point = flow->points[i];
    if (!point.reached)
      continue;
    if (operation_is(ip->operation, NEW_FRAME))
      forget_from(&point, ip->a);
    for (uint32_t c = code->positions[i].first_catch; c != NO_CATCH; c = code->catches[c].next)
      again |= arrive(&flow->points[code->catches[c].target], &point) && code->catches[c].target <= i;
    if (ip->result != RESULT_NONE)
      write_kind(&point, ip->d, ip->result);
    forget_from(&point, code->positions[i].top);
    point.monitor_count += (ip->operation == DO_MONITOR_ENTER) - (ip->operation == DO_MONITOR_EXIT);
    if (operation_is(ip->operation, BRANCHES))
      again |= arrive(&flow->points[flow_target(flow, ip)], &point) && flow_target(flow, ip) <= i;
    if (goes_on(ip))
      arrive(&flow->points[i + 1], &point);
  }
  return again;
}

// ---- The locals of the root method. A frame that goes over to other code takes along those that the bytecode needs.

static bool sweep_locals(const Method *method, const uint16_t *starts, uint32_t count, RegisterSet *live) {
  bool changed = false;
  while (count-- > 0) {
    uint32_t bci = starts[count];
    const uint8_t *code = method->bytecode + bci;
    Opcode opcode = *code;
    OperandFormat format = opcode_table[opcode].format;
    bool is_switch = opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH;
    bool ends = is_switch || opcode == OP_GOTO || opcode == OP_GOTO_W || opcode == OP_ATHROW ||
                (opcode >= OP_IRETURN && opcode <= OP_RETURN);
    RegisterSet set = ends ? (RegisterSet){0} : live[starts[count + 1]];
    if (format == FORMAT_BRANCH || format == FORMAT_WIDE_BRANCH)
      set_add_all(&set, &live[(int32_t)bci + (format == FORMAT_BRANCH ? read_s2(code + 1) : read_s4(code + 1))]);
    if (is_switch) {
      Switch cases = bytecode_switch(method->bytecode, bci);
      set_add_all(&set, &live[(int32_t)bci + cases.default_offset]);
      for (uint32_t i = 0; i < cases.case_count; i++)
        set_add_all(&set, &live[(int32_t)bci + switch_offset(&cases, i)]);
    }
    if (bytecode_stored_local(code) >= 0)
      set_remove(&set, (uint32_t)bytecode_stored_local(code));
    if (bytecode_loaded_local(code) >= 0)
      set_add(&set, (uint32_t)bytecode_loaded_local(code));
    if (opcode == OP_RET || (opcode == OP_WIDE && code[1] == OP_RET) || !method->holder->super)
      memset(&set, UINT8_MAX, sizeof set); // A subroutine returns anywhere, and Object's constructor reads `this`.
    for (uint32_t i = 0; i < method_handler_count(method); i++) {
      ExceptionHandler handler = method_handler(method, i);
      if (handler.start_bci <= bci && bci < handler.end_bci)
        set_add_all(&set, &live[handler.handler_bci]);
    }
    changed |= memcmp(&set, &live[bci], sizeof set) != 0;
    live[bci] = set;
  }
  return changed;
}

static const RegisterSet *find_live_locals(const Method *method, Bump *memory) {
  uint16_t *starts = bump_allocate(memory, (method->bytecode_length + 1U) * sizeof *starts);
  uint32_t count = 0;
  for (uint32_t bci = 0; bci < method->bytecode_length; bci += bytecode_length(method->bytecode, bci))
    starts[count++] = (uint16_t)bci;
  RegisterSet *live = bump_allocate(memory, method->bytecode_length * sizeof *live);
  while (sweep_locals(method, starts, count, live))
    continue;
  return live;
}

static void add_needs_of_other_code(const Flow *flow, Bump *memory) {
  const Code *code = flow->code;
  const RegisterSet *locals = find_live_locals(code->method, memory);
  for (const Crossing *c = code->crossings; c < code->crossings + code->crossing_count; c++)
    set_add_all(&flow->points[c->index].live, &locals[c->bci == METHOD_ENTRY_BCI ? 0 : c->bci]);
  for (const Retreat *retreat = code->retreats; retreat < code->retreats + code->retreat_count; retreat++) {
    RegisterSet *live = &flow->points[retreat->index].live;
    uint32_t bci = retreat->bci;
    for (int32_t scope = retreat->scope; scope != 0; scope = code->scopes[scope].caller)
      bci = code->scopes[scope].caller_bci;
    set_add_all(live, &locals[bci]);
    for (const SavedValue *value = retreat->values; value < retreat->values + retreat->value_count; value++)
      if (value->operation == DO_MOVE)
        set_add(live, value->source);
  }
}

// ---- Needs

static void add_operands(const Flow *flow, uint32_t index) {
  const Instruction *ip = &flow->instructions[index];
  RegisterSet *live = &flow->points[index].live;
  uint16_t operands[MAX_OPERANDS];
  for (uint32_t i = instruction_operands(ip, operands); i-- > 0;)
    set_add(live, operands[i]);
  if (!operation_is(ip->operation, USES_ARGUMENTS))
    return;
  Arguments arguments;
  flow_arguments(flow, index, &arguments);
  for (uint32_t i = 0; i < arguments.count && ip->a + i < MAX_OPTIMIZED_REGISTERS; i++)
    if (arguments.kinds[i] != RESULT_NONE)
      set_add(live, ip->a + i);
}

void flow_add_caught(const Flow *flow, uint32_t index, RegisterSet *set) {
  const Code *code = flow->code;
  for (uint32_t c = code->positions[index].first_catch; c != NO_CATCH; c = code->catches[c].next)
    set_add_all(set, &flow->points[code->catches[c].target].live);
}

static bool sweep_needs(const Flow *flow) {
  uint64_t changed = 0;
  for (uint32_t i = flow->code->instruction_count; i-- > 0;) {
    const Instruction *ip = &flow->instructions[i];
    Point *point = &flow->points[i];
    if (!point->reached)
      continue;
    RegisterSet live = goes_on(ip) ? point[1].live : (RegisterSet){0};
    if (operation_is(ip->operation, BRANCHES))
      set_add_all(&live, &flow->points[flow_target(flow, ip)].live);
    if (ip->result != RESULT_NONE)
      set_remove(&live, ip->d);
    flow_add_caught(flow, i, &live);
    for (uint32_t w = 0; w < SET_WORD_COUNT; w++) {
      uint64_t now = (live.words[w] | point->live.words[w]) & (point->references.words[w] | point->primitives.words[w]);
      changed |= now ^ point->live.words[w];
      point->live.words[w] = now;
    }
  }
  return changed;
}

Flow flow_analyze(const Code *code, Bump *memory) {
  uint32_t count = code->instruction_count;
  Flow flow = {code, bump_allocate(memory, count * sizeof(Instruction)), bump_allocate(memory, count * sizeof(Point))};
  for (uint32_t i = 0; i < count; i++) {
    bool unlinked = code->instructions[i].unlinked;
    atomic_thread_fence(memory_order_acquire);
    flow.instructions[i] = code->instructions[i];
    flow.instructions[i].unlinked = unlinked;
  }
  Arguments parameters;
  list_parameters(code->method, &parameters);
  for (uint32_t i = 0; i < parameters.count; i++)
    write_kind(&flow.points[0], i, parameters.kinds[i]);
  flow.points[0].reached = true;
  while (sweep_kinds(&flow))
    continue;

  // The leak finder looks at the locals of `main`, dead or not.
  uint32_t kept = linking_is_main(code->method) ? code->method->max_locals : 0;
  bool *targeted = bump_allocate(memory, count);
  for (uint32_t i = 0; i < count; i++) {
    if (!flow.points[i].reached)
      continue;
    add_operands(&flow, i);
    for (uint32_t reg = 0; reg < kept; reg++)
      if (set_has(&flow.points[i].references, reg))
        set_add(&flow.points[i].live, reg);
    if (flow.instructions[i].operation == DO_CATCH)
      flow.points[i + 1].merges = true;
    if (operation_is(flow.instructions[i].operation, BRANCHES)) {
      uint32_t target = flow_target(&flow, &flow.instructions[i]);
      flow.points[target].merges |= targeted[target] || target == 0 || goes_on(&flow.instructions[target - 1]);
      targeted[target] = true;
    }
  }
  add_needs_of_other_code(&flow, memory);
  while (sweep_needs(&flow))
    continue;
  return flow;
}
