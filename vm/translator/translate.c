// The course of a translation, and the way into and out of each method in it. translator.h explains the whole.
#include "vm/classfile/descriptor.h"
#include "vm/translator/translator.h"

enum {
  SCRATCH_CHUNK_BYTES = 32000,
  SUBROUTINE_BUDGET = 1 << 20, // Nodes and blocks, in all the copies of a method's subroutines.
};

static uint16_t add_scope(Translator *x, Method *method) {
  const Activation *caller = x->activation;
  uint32_t index = x->program.scopes.count;
  LIST_ADD(&x->program.scopes,
           (Scope){method, caller ? caller->scope : NO_SCOPE, caller ? (uint16_t)caller->bci : 0, false, 0});
  x->failed |= index == UINT16_MAX;
  return (uint16_t)index;
}

void hold_class_of(Translator *x, Method *method) {
  uint16_t scope = add_scope(x, method);
  x->program.scopes.items[scope].held = true;
}

void rely_on(Translator *x, Method *method) {
  add_scope(x, method);
  note_reliance(x);
}

// An argument that the method never changes can stay wherever the caller had it.
static void receive_arguments(Translator *x, const Activation *a) {
  for (uint32_t i = 0; i < a->method->argument_slots; i++)
    if (i >= 64 || a->stored_locals >> i & 1) {
      operand_settle(x, &x->operands[a->locals + i]);
      release_register(x, a->locals + i);
    }
  for (uint32_t i = x->top; optimizing(x) && i < a->stack; i++)
    x->operands[i] = (Operand){.source = (uint16_t)i, .type = TYPE_VOID, .constant = true};
  raise_top(x, a->stack);
}

static void describe_root_arguments(Translator *x, Method *method) {
  if (!(method->flags & ACC_STATIC)) {
    bool is_final = method->holder->flags & ACC_FINAL;
    Class *class = class_is_interface(method->holder) ? NULL : method->holder; // The verifier checks no interfaces.
    operand_push(x, (Operand){.class = class, .type = TYPE_REFERENCE, .non_null = true, .exact = is_final});
  }
  for (ParameterWalker p = parameter_walker_start(method_descriptor(method)); parameter_walker_next(&p);)
    operand_push(x, (Operand){.source = (uint16_t)x->top, .type = is_int(p.type) ? TYPE_INT : p.type});
}

// Takes the lock of a synchronized method, and adds an outermost handler that gives it back.
static void enter_monitor(Translator *x, Activation *a) {
  if (a->method->flags & ACC_STATIC)
    push_mirror(x, a->method->holder);
  else
    load_local(x, 0, TYPE_REFERENCE);
  store_local(x, a->lock - a->locals);
  x->operands[a->lock] = (Operand){.source = (uint16_t)a->lock, .type = TYPE_REFERENCE};
  emit_node(x, DO_MONITOR_ENTER)->code.a = (uint16_t)a->lock;
  x->paused = true;

  Node *label = node_insert_before(&x->program.head, label_new(&x->program));
  push_result(x, emit_node(x, DO_CATCH), TYPE_REFERENCE);
  emit_node(x, DO_MONITOR_EXIT)->code.a = (uint16_t)a->lock;
  emit_node(x, DO_THROW)->code.a = operand_pop(x)->source;
  end_catch(x, label);
  x->first_catch = a->outer_catch = add_catch(x, NULL, 0, label, a->outer_catch);
}

static void return_from_root(Translator *x, Operand *value) {
  if (linking_is_main(x->activation->method))
    emit_node(x, DO_MAIN_RETURNING);
  Instruction code = {.operation = value ? DO_RETURN : DO_RETURN_VOID};
  if (value && is_literal(value)) {
    code.form = FORM_I;
    code.wide = (int64_t)value->bits;
  } else if (value) {
    code.b = value->source;
  }
  emit_code(x, code);
  x->reachable = x->paused = false;
}

// The result takes the place of the first argument.
static void return_from_inlined(Translator *x, const Operand *value) {
  const Activation *a = x->activation;
  x->top = a->locals;
  if (a->exit_type != TYPE_VOID) {
    Operand result = *value;
    result.pending = true;
    Operand *pushed = operand_push(x, result);
    operand_settle(x, pushed);
    if (pushed->source > a->locals)
      pushed->source = (uint16_t)a->locals;
  }
  retreat_after_call(x, a->caller);
  block_jump_from(x, a->locals, a->exit);
}

// An object becomes finalizable only once the constructor of Object has run on it (JLS 12.6.1).
static void finish_construction(Translator *x) {
  load_local(x, 0, TYPE_REFERENCE);
  const Operand *object = operand_pop(x);
  if (!object->exact || object->class->has_finalizer) {
    emit_node(x, DO_CONSTRUCTED)->code.a = object->source;
    x->paused = true;
  }
}

void translate_return(Translator *x) {
  const Activation *a = x->activation;
  if (a->method->traits & METHOD_CONSTRUCTOR && !a->method->holder->super)
    finish_construction(x);
  BasicType type = a->method->result_type;
  if (is_int(type) && !a->method->file->trusted)
    operand_narrow(x, type);
  if (a->method->flags & ACC_SYNCHRONIZED) {
    Node *exit = emit_code(x, (Instruction){.operation = DO_MONITOR_EXIT, .a = (uint16_t)a->lock});
    exit->position.first_catch = x->program.catches.items[a->outer_catch].catch.next;
  }
  Operand *value = type == TYPE_VOID ? NULL : operand_pop(x);
  if (a->caller)
    return_from_inlined(x, value);
  else
    return_from_root(x, value);
}

static void translate_native(Translator *x, Method *method) {
  Node *node = emit_code(x, (Instruction){.operation = DO_RUN_NATIVE, .d = (uint16_t)x->top, .method = method});
  if (method->result_type != TYPE_VOID)
    push_result(x, node, method->result_type);
  translate_return(x);
}

void translate_activation(Translator *x, Method *method, uint32_t locals, Block *exit, BasicType exit_type) {
  Activation a = {.method = method,
                  .profile = type_profile_of(method, x->generation != GENERATION_QUICK),
                  .weight = x->weight,
                  .caller = x->activation,
                  .locals = locals,
                  .exit = exit,
                  .exit_type = exit_type};
  a.is_irregular = a.profile && a.profile->irregular;
  a.depth = a.caller ? a.caller->depth + 1 : 0;
  a.scope = add_scope(x, method);
  x->program.scopes.items[a.scope].locals = (uint8_t)locals;
  if (a.caller)
    note_reliance(x);
  uint16_t callers_catch = a.outer_catch = x->first_catch;
  scan_method(x, &a);
  x->activation = &a;
  receive_arguments(x, &a);
  if (!a.caller) {
    x->program.pinned_registers = a.stack;
    if (method->leaf)
      emit_node(x, DO_RUN_LEAF)->code.method = method;
    if (method->bytecode)
      count_entry(x);
  }
  if (method->flags & ACC_SYNCHRONIZED)
    enter_monitor(x, &a);
  if (method->bytecode)
    translate_body(x);
  else
    translate_native(x, method);
  x->activation = a.caller;
  x->first_catch = callers_catch;
  x->weight = a.weight;
}

// The starts of handlers are emitted in the midst of the code that they cover.
static void move_catches_to_end(Program *program) {
  Node *last = program->head.previous;
  for (Node *node = program->head.next, *next; node; node = next) {
    next = node == last ? NULL : node->next;
    if (node->catches) {
      node_remove(node);
      node_insert_before(&program->head, node);
    }
  }
}

static void check(const Program *program, const char *pass) {
  Fault fault = {0};
  ASSERT(!(fault = program_check(program)).rule, "after %s, at bci %u of scope %u in %s: %s", pass,
         fault.node->position.bci, fault.node->position.scope, method_to_text(program->method), fault.rule);
}

#define RUN_PASS(pass) (pass(program), check(program, #pass))

static void optimize(Program *program) {
  RUN_PASS(retreats_prune);
  RUN_PASS(jumps_simplify);
  RUN_PASS(liveness_remove_dead_code);
  RUN_PASS(jumps_simplify);
  RUN_PASS(jumps_invert_loops);
  RUN_PASS(layout_order_blocks);
  RUN_PASS(jumps_tidy);
  RUN_PASS(jumps_copy_tails);
  RUN_PASS(retreats_separate);
}

static void *scratch_chunk(long size_bytes) { return memory_resize(NULL, (size_t)size_bytes, 1); }

static Code *translate_as(Method *method, uint32_t generation, bool resumable) {
  uint32_t declared = method->max_locals + method->argument_slots + 1U + method->max_stack + SPARE_REGISTERS;
  if (generation != GENERATION_QUICK && declared > MAX_OPTIMIZED_REGISTERS)
    return NULL;
  Translator x = {.program = {.method = method},
                  .generation = generation,
                  .resumable = resumable,
                  .may_rely = generation >= GENERATION_OPTIMIZED && !has_subroutines(method),
                  .reachable = true,
                  .weight = 1,
                  .subroutine_budget = SUBROUTINE_BUDGET};
  Program *program = &x.program;
  program->head = (Node){.kind = NODE_LABEL, .next = &program->head, .previous = &program->head};
  LIST_ADD(&program->catches, (PendingCatch){0});
  obstack_specify_allocation(&program->scratch, SCRATCH_CHUNK_BYTES, 0, scratch_chunk, free);
  x.operands = scratch_allocate(program, (optimizing(&x) ? MAX_OPTIMIZED_REGISTERS : declared) * sizeof(Operand));
  describe_root_arguments(&x, method);
  translate_activation(&x, method, 0, NULL, TYPE_VOID);

  Code *code = NULL;
  if (!x.failed) {
    if (program->catches.count > NO_CATCH + 1)
      move_catches_to_end(program);
    check(program, "the walk over the bytecode");
    if (optimizing(&x))
      optimize(program);
    code = assemble(program, generation);
    check(program, "assemble");
  }
  obstack_free(&program->scratch, NULL);
  free(program->scopes.items);
  free(program->catches.items);
  free(x.origins.items);
  return x.retry ? translate(method, generation) : code;
}

Code *translate(Method *method, uint32_t generation) { return translate_as(method, generation, false); }
Code *translate_resumable(Method *method) { return translate_as(method, GENERATION_QUICK, true); }
