// Calls, and the decision to inline them.
//
// The optimiser first tries to learn the callee from facts: the receiver's exact class, or a constant method handle.
// Failing that it guesses from the site's receiver rows, and puts each guess behind a guard. When every guard fails,
// an ordinary call is made, so a guess that stops being true costs time and nothing else.
#include "vm/base/options.h"
#include "vm/classfile/descriptor.h"
#include "vm/runtime/library/method_handle.h"
#include "vm/translator/translator.h"

enum {
  TRIVIAL_BYTES = 10, // No longer than the call that it replaces.
  RARE_FRACTION = 16, // Of the calls that make a method hot. A site that ran less often inlines only trivial methods.
  MAX_INLINED_SIZE = 100, // Instructions in the callee's own optimised code.
  MAX_DEPTH = 8,
  MAX_FORCED_DEPTH = 40,
  NODE_BUDGET = 1000,
  FORCED_NODE_BUDGET = 6000,
  MAX_GUARDS = 2,
};

typedef struct {
  Instruction code; // The ordinary call.
  Linked linked;
  uint32_t first; // The register of the first argument.
  BasicType result;
  bool has_receiver;
} Call;

// ---- What to inline

static bool is_recursive(const Translator *x, const Method *callee) {
  uint32_t count = 0;
  for (const Activation *a = x->activation; a; a = a->caller)
    count += a->method == callee;
  return count > 1;
}

// A call through a method handle names only the basic kind of the result, and may drop it.
static bool same_result(const Call *call, const Method *callee) {
  return type_slot_count(call->result) == type_slot_count(callee->result_type) &&
         (call->result == TYPE_REFERENCE) == (callee->result_type == TYPE_REFERENCE);
}

static bool can_inline(const Call *call, const Method *callee) {
  bool fits = call->first + callee->max_locals + 1 + callee->max_stack + SPARE_REGISTERS <= MAX_OPTIMIZED_REGISTERS;
  // The search for leaks reads the locals of `main` in its frame.
  return callee->bytecode && !callee->leaf && !(callee->traits & METHOD_DONT_INLINE) && fits &&
         (call->result == TYPE_VOID || same_result(call, callee)) && !linking_is_main(callee) &&
         !has_subroutines(callee);
}

static bool is_rare(const Translator *x) { return x->weight * RARE_FRACTION < (float)options.compile_threshold; }

static bool is_large(const Method *callee) {
  const Code *code = atomic_load_explicit(&callee->code, memory_order_acquire);
  return callee->bytecode_length > options.max_inline_size ||
         (code && code->generation >= GENERATION_OPTIMIZED && code->instruction_count > MAX_INLINED_SIZE);
}

static bool should_inline(const Translator *x, const Call *call, const Method *callee) {
  if (x->weight == 0 || !x->may_rely || x->activation->depth >= MAX_FORCED_DEPTH || !can_inline(call, callee))
    return false;
  bool is_forced = callee->traits & (METHOD_FORCE_INLINE | METHOD_LAMBDA_FORM) && !is_rare(x);
  if (is_forced || (callee->bytecode_length <= TRIVIAL_BYTES && !is_recursive(x, callee)))
    return x->program.node_count < FORCED_NODE_BUDGET;
  uint32_t depth = 0;
  for (const Activation *a = x->activation; a; a = a->caller)
    depth += !(a->method->traits & (METHOD_FORCE_INLINE | METHOD_HIDDEN | METHOD_LAMBDA_FORM));
  return !is_rare(x) && depth <= MAX_DEPTH && x->program.node_count <= NODE_BUDGET && !is_large(callee) &&
         !is_recursive(x, callee);
}

// ---- Emitting calls

static void emit_call(Translator *x, const Call *call) {
  settle_from(x, call->first);
  Node *node = emit_code(x, call->code);
  node->argument_count = (uint16_t)(x->top - call->first);
  Operand receiver = x->operands[call->first];
  x->top = call->first;
  x->paused = true;
  if (call->has_receiver)
    learn_non_null(x, &receiver);
  if (call->result == TYPE_VOID)
    node->code.d = (uint16_t)call->first;
  else
    push_result(x, node, call->result);
}

static Call direct_call(Call call, Method *callee) {
  linking_fill_direct_call(&call.code, callee);
  call.linked.method = callee;
  call.has_receiver = !(callee->flags & ACC_STATIC);
  return call;
}

// Makes a call on one of several ways to `join`. The others must not pay for its retreat.
static void call_and_join(Translator *x, const Call *call, Block *join) {
  emit_call(x, call);
  retreat_after_call(x, x->activation);
  block_jump_from(x, call->first, join);
}

// Inlines or calls a known callee, and goes on at `join`.
static void call_directly(Translator *x, const Call *call, Block *join) {
  Method *callee = call->linked.method;
  if (should_inline(x, call, callee)) {
    if (call->has_receiver)
      check_not_null(x, &x->operands[call->first]);
    translate_activation(x, callee, call->first, join, call->result);
  } else {
    call_and_join(x, call, join);
  }
}

// ---- Callees that facts reveal

// The method that `resolved` selects in `class`, or NULL if the call would throw.
static Method *select_in(const Class *class, Method *resolved, const Class *named) {
  ASSERT(resolved, "a linked call has no method");
  if (!class_is_subtype(class, resolved->holder) || (named && !class_is_subtype(class, named)))
    return NULL;
  Method *selected = class_select_method(class, resolved);
  return selected && !(selected->flags & ACC_ABSTRACT) ? selected : NULL;
}

static Method *select_by_facts(const Operand *receiver, Method *resolved, const Class *named) {
  if (resolved->vtable_index == NO_VTABLE_INDEX && !class_is_interface(resolved->holder))
    return resolved;
  // Interfaces have no vtables, and abstract classes no itables.
  bool has_table = receiver->class && (receiver->exact || !class_is_interface(resolved->holder)) &&
                   !class_is_interface(receiver->class);
  Method *selected = has_table ? select_in(receiver->class, resolved, named) : NULL;
  return selected && (receiver->exact || selected->flags & ACC_FINAL) ? selected : NULL;
}

static bool is_constant_of(const Operand *operand, JdkClass id) {
  return operand->constant && operand->class && jdk_loaded_class(id) &&
         class_is_subtype(operand->class, jdk_loaded_class(id));
}

static Method *find_callee(Translator *x, const Call *call) {
  const Operand *receiver = &x->operands[call->first], *last = &x->operands[x->top - 1];
  Operation operation = call->code.operation;
  if (operation_is(operation, DIRECT))
    return call->linked.method;
  if (operation_is(operation, DISPATCHED))
    return select_by_facts(receiver, call->linked.method, call->linked.class);
  if (operation == DO_INVOKE_BASIC)
    return is_constant_of(receiver, JDK_METHOD_HANDLE) ? method_handle_entry((GcRef)receiver->bits) : NULL;
  Method *callee = is_constant_of(last, JDK_MEMBER_NAME) ? member_name_method((GcRef)last->bits) : NULL;
  if (callee && operation == DO_LINK_TO_VIRTUAL)
    callee = select_by_facts(receiver, callee, NULL);
  return callee && !(callee->traits & METHOD_SIGNATURE_POLYMORPHIC) ? callee : NULL;
}

// ---- Callees that the profile suggests

typedef struct {
  Class *class;
  Method *callee;
  bool by_method; // The guard passes every class that inherits the callee.
  float share;    // Of the site's calls.
} Guess;

// Fills in the guesses that are worth a guard, likeliest first, and returns how many there are.
static uint32_t make_guesses(const Translator *x, const Call *call, const ReceiverSummary *seen,
                             Guess guesses[MAX_GUARDS]) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < seen->receiver_count && i < MAX_GUARDS; i++) {
    Class *class = seen->receivers[i].class;
    float share = (float)seen->receivers[i].count / (float)(seen->count + 1);
    Method *callee = select_in(class, call->linked.method, call->linked.class);
    bool is_virtual = call->code.operation == DO_CALL_VIRTUAL && call->code.x <= UINT16_MAX;
    if (!callee || (class == jdk_loaded_class(JDK_CLASS) && !is_virtual))
      continue;
    if (count > 0 && guesses[0].callee == callee && is_virtual) {
      guesses[0].by_method = true;
      guesses[0].share += share;
      continue;
    }
    // Where many classes come, a guard must catch a good share of them or it only adds to the cost of the rest.
    bool by_method = is_virtual && (seen->other_count > 0 || class == jdk_loaded_class(JDK_CLASS));
    bool is_shared = by_method && seen->receiver_count > 1 &&
                     select_in(seen->receivers[1].class, call->linked.method, NULL) == callee;
    if (!is_shared && seen->receivers[i].count * 2 < seen->other_count)
      continue;
    Call direct = direct_call(*call, callee);
    bool saves_lookup = call->code.operation != DO_CALL_VIRTUAL && seen->other_count == 0;
    if (saves_lookup || callee->leaf || should_inline(x, &direct, callee))
      guesses[count++] = (Guess){class, callee, by_method, share};
  }
  return count;
}

// Emits the guard and the guessed call, and goes on where the guard fails.
static void try_guess(Translator *x, const Call *call, const Guess *guess, Block *join, float site_weight) {
  Operand *receiver = &x->operands[call->first];
  Block failure = {0};
  Class *class = guess->by_method ? guess->callee->holder : guess->class;
  Node *guard = emit_on(x, guess->by_method ? DO_GUARD_METHOD : DO_GUARD_CLASS, receiver);
  guard->code.b = (uint16_t)call->code.x;
  guard->code.x = (int32_t) class->id;
  guard->target = block_arrive(x, &failure);
  learn_non_null(x, receiver);
  learn_class(x, receiver, class, !guess->by_method);
  Call direct = direct_call(*call, guess->callee);
  x->weight = site_weight * guess->share;
  call_directly(x, &direct, join);
  x->weight = guard->weight > x->weight ? guard->weight - x->weight : 0;
  guard->taken = guard->weight > 0 ? (uint8_t)((UINT8_MAX - 1) * x->weight / guard->weight) : UINT8_MAX / 2;
  x->counted = false;
  block_continue_at(x, &failure);
}

static void call_by_profile(Translator *x, const Call *call, Block *join) {
  const ReceiverRows *rows = type_profile_rows(x->activation->profile, x->activation->bci);
  ReceiverSummary seen = receiver_rows_summarize(rows);
  for (uint32_t i = MAX_GUARDS; i < seen.receiver_count; i++)
    seen.other_count += seen.receivers[i].count;
  Guess guesses[MAX_GUARDS];
  uint32_t count = is_rare(x) ? 0 : make_guesses(x, call, &seen, guesses);
  free(seen.receivers);
  float weight = x->weight;
  for (uint32_t i = 0; i < count && !x->failed; i++)
    try_guess(x, call, &guesses[i], join, weight);
  // While there is a free row, the calls that come this way may yet be worth a guard.
  bool may_learn = rows && count == seen.receiver_count && count < MAX_GUARDS && count < rows->width;
  if (may_learn && x->generation < LAST_GENERATION) {
    count_ignorance(x);
    if (!x->activation->profile->exact)
      count_receiver(x, &x->operands[call->first], true);
  }
  if (count > 0)
    call_and_join(x, call, join);
  else
    emit_call(x, call);
  x->weight = weight;
}

static void optimize_call(Translator *x, const Call *call) {
  Block join = {0};
  bool counted = x->counted;
  Method *callee = find_callee(x, call);
  if (callee) {
    if (call->code.operation == DO_INVOKE_BASIC && !callee->holder->permanent)
      hold_class_of(x, callee);
    Call direct = direct_call(*call, callee);
    x->top = call->first + callee->argument_slots; // Without a MemberName, or an appendix that is not there.
    if (callee->holder->trusted && same_result(call, callee) && translate_intrinsic(x, callee))
      return;
    if (should_inline(x, &direct, callee))
      call_directly(x, &direct, &join);
    else
      emit_call(x, &direct);
  } else if (operation_is(call->code.operation, DISPATCHED)) {
    call_by_profile(x, call, &join);
  } else {
    emit_call(x, call);
  }
  if (join.state)
    block_continue_at(x, &join);
  x->counted = counted;
}

// ---- The bytecodes

static void push_appendix(Translator *x) {
  Node *node = emit_node(x, DO_CLASS_CONSTANT);
  Linked linked = link_node(x, node);
  push_result(x, node, TYPE_REFERENCE);
  if (optimizing(x) && linked.state == LINK_COMPLETE)
    know_result(x, node, linked.constant);
}

// The verifier lets any object pass for an interface. A call through an itable notices that by itself; these do not.
static bool needs_receiver_check(const Class *caller, Opcode opcode, MemberRef member, const Method *resolved) {
  if (opcode == OP_INVOKESPECIAL)
    return class_is_interface(caller) && !symbol_is(member.name, "<init>");
  if (opcode != OP_INVOKEINTERFACE)
    return false;
  return resolved ? !class_is_interface(resolved->holder)
                  : class_declared_method(jdk_loaded_class(JDK_OBJECT), member.name, member.descriptor) != NULL;
}

void translate_invoke(Translator *x, Opcode opcode) {
  const Method *method = x->activation->method;
  uint32_t bci = x->activation->bci;
  MemberRef member = constant_pool_member(method->file, read_u2(method->bytecode + bci + 1));
  MethodShape shape = descriptor_shape(member.descriptor);
  bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
  uint32_t slot_count = shape.slot_count + has_receiver;
  Call call = {.first = x->top - slot_count, .result = shape.result_type, .has_receiver = has_receiver};
  call.code = (Instruction){.operation = DO_CALL_STATIC, .a = (uint16_t)call.first, .b = (uint16_t)slot_count};
  call.linked = linking_fill(&call.code, method, bci);
  call.code.unlinked = call.linked.state != LINK_COMPLETE;
  if (!method->file->trusted && needs_receiver_check(method->holder, opcode, member, call.linked.method))
    link_node(x, emit_on(x, DO_CAST, &x->operands[call.first]));

  bool is_dispatched = operation_is(call.code.operation, DISPATCHED);
  if (type_profile_is_site(opcode))
    count_receiver(x, &x->operands[call.first],
                   call.code.unlinked ? x->generation != GENERATION_QUICK : is_dispatched && profiling(x));
  if (linking_is_call_site(method, bci)) {
    if (has_receiver)
      check_not_null(x, &x->operands[call.first]);
    if (call.code.unlinked || call.code.operation == DO_CALL_STATIC)
      push_appendix(x);
  }
  if (optimizing(x) && !call.code.unlinked) {
    optimize_call(x, &call);
    return;
  }
  count_ignorance(x);
  emit_call(x, &call);
}
