// Blocks, the order in which they are translated, and what is known where paths join.
//
// The waiting block with the lowest bci goes next, so in code from a compiler every path into a block has been seen by
// then, except the jumps back to a loop's start and the throws to a handler. Those two kinds of block assume only what
// holds throughout the method. If another block is reached too late, the method is marked irregular and the
// translation starts again, treating all its blocks so.
#include "vm/translator/translator.h"

enum {
  STARTS_BLOCK = 1,
  STARTS_LOOP = 2,
  STARTS_HANDLER = 4,
  PAGE_SHIFT = 8,
  NO_ROW = UINT16_MAX,
};

// ---- Scanning

static void mark_target(uint16_t *marks, uint32_t bci, int32_t offset) {
  marks[bci + (uint32_t)offset] |= offset <= 0 ? STARTS_BLOCK | STARTS_LOOP : STARTS_BLOCK;
}

// Marks the starts of blocks in `block_at`, and returns how many locals are in use.
static uint32_t scan_instructions(Activation *a) {
  const uint8_t *code = a->method->bytecode;
  uint16_t *marks = a->block_at;
  uint32_t local_count = a->method->argument_slots;
  for (uint32_t bci = 0, next; bci < a->method->bytecode_length; bci = next) {
    Opcode opcode = code[bci];
    OperandFormat format = opcode_table[opcode].format;
    next = bci + bytecode_length(code, bci);
    int32_t local = bytecode_stored_local(code + bci);
    if (local >= 0) {
      a->stored_locals |= local < 64 ? (uint64_t)1 << local : 0;
      local_count = (uint32_t)local < local_count ? local_count : (uint32_t)local + 1;
    } else if (format == FORMAT_BRANCH || format == FORMAT_WIDE_BRANCH) {
      mark_target(marks, bci, format == FORMAT_BRANCH ? read_s2(code + bci + 1) : read_s4(code + bci + 1));
      if (opcode == OP_JSR || opcode == OP_JSR_W) {
        a->is_irregular = true;
        marks[bci] |= STARTS_BLOCK;
        marks[next] |= STARTS_BLOCK;
      }
    } else if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH) {
      Switch cases = bytecode_switch(code, bci);
      mark_target(marks, bci, cases.default_offset);
      for (uint32_t i = 0; i < cases.case_count; i++)
        mark_target(marks, bci, switch_offset(&cases, i));
    }
  }
  return local_count;
}

// Lists the rows of the exception table that touch each page of bytecode, last row first, so that a long method with
// many handlers is not searched whole at each of them.
static void index_handlers(Translator *x, Activation *a) {
  uint32_t page_count = (a->method->bytecode_length >> PAGE_SHIFT) + 1;
  a->page_rows = scratch_allocate(&x->program, page_count * sizeof *a->page_rows);
  for (uint32_t page = 0; page < page_count; page++) {
    for (uint32_t i = method_handler_count(a->method); i-- > 0;) {
      ExceptionHandler handler = method_handler(a->method, i);
      if (handler.start_bci >> PAGE_SHIFT <= page && page <= handler.end_bci >> PAGE_SHIFT)
        obstack_grow(&x->program.scratch, &(uint16_t){(uint16_t)i}, sizeof(uint16_t));
    }
    obstack_grow(&x->program.scratch, &(uint16_t){NO_ROW}, sizeof(uint16_t));
    a->page_rows[page] = obstack_finish(&x->program.scratch);
  }
}

void scan_method(Translator *x, Activation *a) {
  const Method *method = a->method;
  uint32_t length = method->bytecode_length, handler_count = method_handler_count(method);
  uint16_t *marks = a->block_at = scratch_zeroed(&x->program, (length + 1) * sizeof *marks);
  if (handler_count) {
    a->catches_change = scratch_zeroed(&x->program, length + 1);
    a->last_catches = scratch_zeroed(&x->program, handler_count * sizeof *a->last_catches);
    index_handlers(x, a);
  }
  for (uint32_t i = 0; i < handler_count; i++) {
    ExceptionHandler handler = method_handler(method, i);
    marks[handler.handler_bci] |= STARTS_BLOCK | STARTS_HANDLER;
    a->catches_change[handler.start_bci] = a->catches_change[handler.end_bci] = true;
  }
  a->lock = a->locals + scan_instructions(a);
  a->stack = a->lock + 1;

  for (uint32_t bci = 0; bci < length; bci++)
    if (marks[bci]) {
      Block block = {
          .bci = (uint16_t)bci, .is_loop = marks[bci] & STARTS_LOOP, .is_handler = marks[bci] & STARTS_HANDLER};
      obstack_grow(&x->program.scratch, &block, sizeof block);
      marks[bci] = (uint16_t)++a->block_count;
    }
  a->fresh_blocks = obstack_finish(&x->program.scratch);
}

Block *block_at(const Translator *x, uint32_t bci) {
  return &x->activation->region->blocks[x->activation->block_at[bci] - 1];
}

// ---- Joining paths

static bool assumes_nothing(const Translator *x, const Block *block) {
  const Activation *a = x->activation;
  return !optimizing(x) || block->is_loop || block->is_handler || a->is_irregular;
}

static void merge(Operand *known, const Operand *other, uint32_t home) {
  if (known->type != other->type && !(is_int(known->type) && is_int(other->type))) {
    *known = (Operand){.source = (uint16_t)home, .type = TYPE_VOID};
    return;
  }
  if (is_null(known)) {
    known->class = other->class;
    known->exact = other->exact;
  } else if (!is_null(other)) {
    known->exact = known->exact && other->exact && known->class == other->class;
    known->class = known->class == other->class ? known->class : NULL;
  }
  known->type = known->type == other->type ? known->type : TYPE_INT;
  known->source = known->source == other->source ? known->source : (uint16_t)home;
  known->constant = known->constant && other->constant && known->bits == other->bits;
  known->stable = known->constant && known->stable == other->stable ? known->stable : 0;
  known->non_null &= other->non_null;
}

static uint32_t first_saved(const Translator *x) { return optimizing(x) ? 0 : x->activation->stack; }

Node *block_arrive(Translator *x, Block *block) {
  uint32_t first = first_saved(x);
  if (block->done && !assumes_nothing(x, block)) {
    x->activation->profile->irregular = x->failed = x->retry = true;
  } else if (!block->state) {
    block->top = x->top;
    block->state = obstack_copy(&x->program.scratch, x->operands + first, (x->top - first) * sizeof(Operand));
  } else if (!block->done) {
    for (uint32_t i = first; i < block->top; i++)
      merge(&block->state[i - first], &x->operands[i], i);
  }
  Region *region = x->activation->region;
  if (region && block >= region->blocks && block < region->blocks + region->cursor && !block->done)
    region->cursor = (uint32_t)(block - region->blocks);
  if (!block->label)
    block->label = label_new(&x->program);
  return block->label;
}

void block_jump_from(Translator *x, uint32_t first, Block *block) {
  settle_from(x, first);
  Node *node = emit_node(x, DO_GOTO);
  node->target = block_arrive(x, block);
  node->position.top = (uint16_t)x->top;
  x->reachable = false;
}

void block_jump(Translator *x, Block *block) { block_jump_from(x, x->activation->stack, block); }

void block_continue_at(Translator *x, Block *block) {
  block->done = true;
  x->reachable = block->state;
  if (!block->state)
    return;
  x->top = block->top;
  memcpy(x->operands + first_saved(x), block->state, (x->top - first_saved(x)) * sizeof(Operand));
  Node *last = x->program.head.previous;
  if (node_does(last, DO_GOTO) && last->target == block->label && !last->catches)
    node_remove(last);
  node_insert_before(&x->program.head, block->label);
}

// Keeps only what was known, on entry to the method, about the registers that it never changes.
static void forget_facts(Translator *x) {
  const Activation *a = x->activation;
  for (uint32_t i = first_saved(x); i < x->top; i++) {
    uint32_t local = i - a->locals;
    bool is_fixed = i < a->locals || i == a->lock || (i < a->lock && local < 64 && !(a->stored_locals >> local & 1));
    BasicType type = i < a->stack ? TYPE_VOID : is_int(x->operands[i].type) ? TYPE_INT : x->operands[i].type;
    x->operands[i] = is_fixed ? a->entry_state[i] : (Operand){.source = (uint16_t)i, .type = type};
  }
}

// ---- Exception handlers

uint16_t add_catch(Translator *x, ClassFile *file, uint16_t catch_type, Node *label, uint16_t next) {
  Program *program = &x->program;
  if (program->catches.count > UINT16_MAX) {
    x->failed = true;
    return next;
  }
  LIST_ADD(&program->catches, (PendingCatch){{file, catch_type, next, 0}, label});
  return (uint16_t)(program->catches.count - 1);
}

void end_catch(Translator *x, Node *label) {
  for (Node *node = label; node != &x->program.head; node = node->next) {
    node->catches = true;
    node->weight = 0;
  }
}

// A throw does not go to the handler's block directly, since a jump may go there too, but to a CATCH that puts the
// exception on the stack first.
static Node *catch_label(Translator *x, Block *block) {
  uint32_t top = x->top, stack = x->activation->stack;
  Operand covered = x->operands[stack];
  Node *label = node_insert_before(&x->program.head, label_new(&x->program));
  x->top = stack;
  push_result(x, emit_node(x, DO_CATCH), TYPE_REFERENCE);
  block_jump(x, block);
  end_catch(x, label);
  x->operands[stack] = covered;
  x->top = top;
  x->reachable = true;
  return label;
}

static bool leads_to(const Node *catch_label, const Block *block) {
  return catch_label->next->next->target == block->label;
}

// Lists the handlers for the current bytecode. Consecutive lists share their tails, so nesting costs linear space.
static void find_catches(Translator *x) {
  Activation *a = x->activation;
  uint16_t list = a->outer_catch;
  for (const uint16_t *row = a->page_rows ? a->page_rows[a->bci >> PAGE_SHIFT] : NULL; row && *row != NO_ROW; row++) {
    uint32_t i = *row;
    ExceptionHandler handler = method_handler(a->method, i);
    if (a->bci < handler.start_bci || a->bci >= handler.end_bci || x->failed)
      continue;
    Block *block = block_at(x, handler.handler_bci);
    const PendingCatch *last = a->last_catches[i] == NO_CATCH ? NULL : &x->program.catches.items[a->last_catches[i]];
    Node *label = last && leads_to(last->label, block) ? last->label : catch_label(x, block);
    if (!last || last->label != label || last->catch.next != list)
      a->last_catches[i] = add_catch(x, a->method->file, handler.catch_type, label, list);
    list = a->last_catches[i];
  }
  x->first_catch = list;
}

// ---- The walk

static void start_block(Translator *x, Block *block) {
  Activation *a = x->activation;
  a->bci = block->bci;
  block_continue_at(x, block);
  if (assumes_nothing(x, block))
    forget_facts(x);
  find_catches(x);
  if (block->is_loop && !a->caller)
    count_loop(x);
  if (optimizing(x) && (block->is_loop || block->is_handler))
    emit_retreat(x, a, a->bci)->reached = block->is_loop; // So no pruning leaves a frame to loop in withdrawn code.
  if (block->is_loop)
    count_for_compiler(x, LOOP_ROUNDS_PER_CALL);
  count_stretch(x, block->bci);
}

// Goes on until control leaves the straight path or comes to the start of a block.
static void translate_run(Translator *x) {
  Activation *a = x->activation;
  while (x->reachable && !x->failed) {
    if (x->resumable)
      emit_resumption(x);
    translate_bytecode(x);
    x->failed |= x->program.register_count > MAX_REGISTERS;
    if (!x->reachable)
      return;
    trim_last(x);
    a->bci += bytecode_length(a->method->bytecode, a->bci);
    retreat_before_bytecode(x);
    if (a->block_at[a->bci])
      block_jump(x, block_at(x, a->bci));
    else if (a->catches_change && a->catches_change[a->bci])
      find_catches(x);
  }
}

static void translate_region(Translator *x, Region *region, uint32_t entry_bci) {
  Activation *a = x->activation;
  region->blocks = obstack_copy(&x->program.scratch, a->fresh_blocks, a->block_count * sizeof(Block));
  region->outer = a->region;
  a->region = region;
  a->bci = entry_bci;
  if (a->block_at[entry_bci]) {
    block_jump(x, block_at(x, entry_bci));
  } else {
    find_catches(x);
    translate_run(x);
  }
  while (region->cursor < a->block_count && !x->failed) {
    Block *block = &region->blocks[region->cursor++];
    if (block->state && !block->done) {
      start_block(x, block);
      translate_run(x);
    }
  }
  a->region = region->outer;
}

void translate_body(Translator *x) {
  if (optimizing(x))
    x->activation->entry_state = obstack_copy(&x->program.scratch, x->operands, x->top * sizeof(Operand));
  retreat_before_bytecode(x);
  count_stretch(x, x->activation->method->bytecode_length);
  translate_region(x, &(Region){.entry_bci = UINT32_MAX}, 0);
}

// ---- Subroutines. Each jsr gets its own copy, so a return address need not exist when the code runs.

static void jump_in_region(Translator *x, Region *region, uint32_t bci) {
  Region *current = x->activation->region;
  x->activation->region = region;
  block_jump(x, block_at(x, bci));
  x->activation->region = current;
}

void call_subroutine(Translator *x, uint32_t entry_bci, uint32_t return_bci) {
  enum { MAX_NESTING = 64 };
  Activation *a = x->activation;
  uint32_t nesting = 0;
  // Subroutines do not recurse. To come to a jsr of one that seems active, control must have left it by a jump.
  for (Region *region = a->region; region->outer; region = region->outer, nesting++)
    if (region->entry_bci == entry_bci) {
      jump_in_region(x, region->outer, a->bci);
      return;
    }
  x->failed |= nesting == MAX_NESTING || x->subroutine_budget < a->block_count + x->program.node_count;
  if (x->failed)
    return;
  x->subroutine_budget -= a->block_count;
  push_constant(x, TYPE_INT, 0);
  translate_region(x, &(Region){.entry_bci = entry_bci, .return_bci = return_bci}, entry_bci);
}

// A ret may leave several subroutines at once. It returns from the one that began by storing its address in `local`.
void return_from_subroutine(Translator *x, uint32_t local) {
  Region *innermost = x->activation->region, *region = innermost;
  while (region->outer && bytecode_stored_local(x->activation->method->bytecode + region->entry_bci) != (int32_t)local)
    region = region->outer;
  region = region->outer ? region : innermost;
  x->failed |= !region->outer;
  if (!x->failed)
    jump_in_region(x, region->outer, region->return_bci);
}
