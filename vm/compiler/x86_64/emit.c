// The instructions for moves, frames, calls and control.
#include "vm/compiler/x86_64/emit.h"

static const Place argument_registers[] = ARGUMENT_REGISTERS;

// ---- Moves

static void move_constant(Assembler *a, Place to, const Node *value) {
  uint64_t bits = is_wide(value) ? (uint64_t)value->constant : (uint32_t)value->constant;
  if (value->op == IR_MIRROR)
    encode(a, MOV, to, at_address(&gc_type_owners[value->constant]));
  else if (bits == 0 && is_floating(to))
    encode_all(a, AVX | 0x57, to, to, in_register(to), 0); // vxorps
  else if (bits == 0)
    alu(a, ALU_XOR, 0, to, in_register(to));
  else if (is_floating(to))
    encode(a, scalar(true) | 0x10, to, (Operand){.piece = piece_of_data(a, bits)});
  else
    encode_constant(a, to, bits);
}

// A slot is always written whole, so that a phi that is wide can take over a value that is not.
void emit_move(Generator *e, Place to, Place from, const Node *value) {
  Assembler *a = &e->assembler;
  if (is_slot(to) && from == NOWHERE && is_immediate(value)) {
    encode_immediate(a, WIDE | MOV_IMMEDIATE, 0, at_place(to), (int32_t)value->constant);
  } else if (is_slot(to) && (from == NOWHERE || is_slot(from))) {
    emit_move(e, RAX, from, value);
    emit_move(e, to, RAX, value);
  } else if (from == NOWHERE) {
    move_constant(a, to, value);
  } else if (is_slot(to)) {
    encode(a, is_floating(from) ? scalar(true) | 0x11 : WIDE | MOV_TO, from, at_place(to));
  } else if (is_floating(to)) {
    encode(a, is_floating(from) ? AVX | 0x28 : AVX | PREFIX_66 | width_of(value) | 0x6e, to, at_place(from));
  } else if (is_floating(from)) {
    encode(a, AVX | PREFIX_66 | width_of(value) | 0x7e, from, at_place(to));
  } else if (to != from) {
    encode(a, width_of(value) | MOV, to, at_place(from));
  }
}

Operand use_floating(Generator *e, const Node *value) {
  return is_constant(value) ? (Operand){.piece = piece_of_data(&e->assembler, (uint64_t)value->constant)}
                            : at_place(use_anywhere(e, value, true));
}

void define_from_result(Generator *e, const Node *node) {
  if (node->kind != RESULT_NONE && outlives(e, node->life))
    emit_move(e, define(e, node, UINT32_MAX), RAX, node);
}

Piece *begin_aside(Generator *e, Piece *cold) {
  Piece *rest = piece_new(&e->assembler, e->assembler.piece->is_cold);
  piece_end(&e->assembler, rest);
  piece_begin(&e->assembler, cold);
  return rest;
}

void emit_site_aside(Generator *e, Piece *cold, const Node *node, SiteKind kind) {
  Piece *rest = begin_aside(e, cold);
  if (node->op == IR_NEW_ARRAY) {
    emit_move(e, RAX, place_of(node->in[0]), node->in[0]);
    encode(&e->assembler, WIDE | MOV_TO, RAX, IN_THREAD(machine.arguments));
  }
  encode_call(&e->assembler, stub_site);
  add_site(e, node, kind, 0);
  piece_begin(&e->assembler, rest);
}

// ---- Frames

uint32_t emit_frame(Generator *e, Piece *entry, uint32_t slot_count) {
  Assembler *a = &e->assembler;
  slot_count += slot_count % 2; // C wants its stack aligned to 16 bytes.
  piece_begin(a, entry);
  encode_bytes(a, "\x6a", 2); // push 0
  if (slot_count > 0)
    alu_immediate(a, ALU_SUB, WIDE, in_register(RSP), slot_count * (int64_t)sizeof(Slot));
  piece_end(a, e->g->entry->allocation->piece);
  for (uint32_t i = 0; i < e->epilogues.count; i++) {
    piece_begin(a, e->epilogues.items[i]);
    alu_immediate(a, ALU_ADD, WIDE, in_register(RSP), (slot_count + 1) * (int64_t)sizeof(Slot));
    encode_bytes(a, "\xc3", 1);
    piece_end(a, NULL);
  }
  return slot_count;
}

static void emit_return(Generator *e, const Node *node) {
  if (node->count > 0)
    emit_move(e, RAX, place_of(node->in[0]), node->in[0]);
  LIST_ADD(&e->epilogues, piece_new(&e->assembler, e->block->is_cold));
  piece_end(&e->assembler, e->epilogues.items[e->epilogues.count - 1]);
}

// All of them come before anything else takes a register.
static void emit_parameter(Generator *e, const Node *node) {
  Place reg = argument_registers[node->constant];
  if (node->floating)
    emit_move(e, define(e, node, 0), reg, node);
  else
    define_in(e, node, reg);
}

static void emit_poll(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  bool is_entry = e->block == e->g->entry;
  Piece *cold = piece_new(a, true);
  if (is_entry) {
    alu(a, ALU_CMP, WIDE, RSP, IN_THREAD(machine.limit));
    piece_jump_if(a, IF_BELOW, cold, false);
  }
  alu_immediate(a, ALU_CMP, 0, IN_THREAD(mutator.requests), 0);
  piece_jump_if(a, IF_NOT_EQUAL, cold, false);
  emit_site_aside(e, cold, node, is_entry ? SITE_ENTRY : SITE_POLL);
}

// ---- Calls

static void pass_in_thread(Generator *e, uint32_t slot, const Node *value) {
  Operand argument = at_offset(R15, (int64_t)(offsetof(Thread, machine.arguments) + slot * sizeof(Slot)));
  Place from = place_of(value);
  if (value == e->g->unused)
    return;
  if (from == NOWHERE || from >= XMM0) {
    emit_move(e, RAX, from, value);
    from = RAX;
  }
  encode(&e->assembler, WIDE | MOV_TO, from, argument);
}

static void emit_call(Generator *e, const Node *node) {
  save_for_call(e, node);
  Move moves[ARGUMENT_REGISTER_COUNT + 1];
  uint32_t count = 0;
  for (uint32_t i = 0; i < node->count; i++) {
    const Node *value = node->in[i];
    if (i + 1 == node->count)
      moves[count++] = (Move){RAX, place_of(value), value};
    else if (i >= ARGUMENT_REGISTER_COUNT)
      pass_in_thread(e, i, value);
    else if (value != e->g->unused)
      moves[count++] = (Move){argument_registers[i], place_of(value), value};
  }
  move_all(e, moves, count);
  forget_registers(e, clobbered_by(node));
  encode(&e->assembler, INDIRECT, INDIRECT_CALL, at_offset(RAX, offsetof(Method, entry)));
  add_site(e, node, SITE_CALL, 0);
  define_from_result(e, node);
}

static void emit_leaf(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  for (uint32_t i = 0; i < node->count; i++)
    pass_in_thread(e, i, node->in[i]);
  save_for_call(e, node);
  forget_registers(e, clobbered_by(node));
  encode(a, WIDE | LEA, RDI, IN_THREAD(machine.arguments));
  encode(a, WIDE | LEA, RSI, IN_THREAD(machine.result));
  if (node->may_fault)
    encode(a, WIDE | MOV_TO, RSP, IN_THREAD(machine.in_leaf));
  encode_call(a, (const void *)node->constant);
  if (node->may_fault)
    encode_immediate(a, WIDE | MOV_IMMEDIATE, 0, IN_THREAD(machine.in_leaf), 0);
  Piece *cold = node->state ? piece_new(a, true) : NULL;
  if (cold) {
    encode_bytes(a, "\x84\xc0", 2); // test al, al
    piece_jump_if(a, IF_EQUAL, cold, false);
  }
  if (node->kind != RESULT_NONE)
    encode(a, width_of(node) | MOV, RAX, IN_THREAD(machine.result));
  if (cold)
    emit_site_aside(e, cold, node, SITE_COMPLETE);
  define_from_result(e, node);
}

// ---- The rest

static void emit_switch(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  Place index = use_register(e, node->in[0], false);
  Piece *table = piece_new(a, true);
  encode(a, WIDE | LEA, RDX, (Operand){.piece = table});
  encode(a, SIGN_EXTEND_32, RAX, at_index(RDX, index, 2, 0));
  alu(a, ALU_ADD, WIDE, RAX, in_register(RDX));
  encode(a, INDIRECT, INDIRECT_JUMP, in_register(RAX));
  piece_end(a, NULL);
  piece_begin(a, table);
  for (int64_t i = 0; i < node->constant; i++)
    encode_distance(a, e->block->successors[node->cases[i]]->allocation->piece);
  piece_end(a, NULL);
}

void load_type_id(Assembler *a, Place to, Place object) {
  encode(a, MOV, to, in_object(object, 0));
  shift(a, SHIFT_SHR, 0, to, GC_MARK_TYPE_SHIFT);
}

// As class_find_interface. The first probe nearly always finds it.
static void emit_itable(Generator *e, const Node *node) {
  _Static_assert(sizeof(ItableEntry) == 1 << 4 && offsetof(ItableEntry, interface) == 0, "the probe assumes so");
  Assembler *a = &e->assembler;
  Place class = use_register(e, node->in[0], false), entry = define(e, node, 0);
  Piece *probe = piece_new(a, e->block->is_cold), *other = piece_new(a, true);
  encode_constant(a, RAX, (uintptr_t)node->class);
  encode_constant(a, RDX, node->class->id);
  piece_begin(a, probe);
  alu(a, ALU_AND, 0, RDX, at_offset(class, offsetof(Class, itable_mask)));
  encode(a, MOV, entry, in_register(RDX));
  shift(a, SHIFT_SHL, 0, entry, 4);
  alu(a, ALU_ADD, WIDE, entry, at_offset(class, offsetof(Class, itable)));
  alu(a, ALU_CMP, WIDE, RAX, at_offset(entry, 0));
  piece_jump_if(a, IF_NOT_EQUAL, other, false);
  Piece *rest = begin_aside(e, other);
  alu_immediate(a, ALU_ADD, 0, in_register(RDX), 1);
  encode(a, WIDE | MOV, entry, at_offset(entry, 0));
  encode(a, WIDE | TEST_BITS, entry, in_register(entry));
  piece_jump_if(a, IF_NOT_EQUAL, probe, true);
  piece_begin(a, rest);
}

void emit_instruction(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  switch (node->op) {
  case IR_PARAMETER: emit_parameter(e, node); break;
  case IR_TEST:
  case IR_GUARD:
  case IR_BRANCH: emit_test(e, node); break;
  case IR_TYPE_ID: {
    Place object = use_register(e, node->in[0], false);
    load_type_id(a, define(e, node, UINT32_MAX), object);
    break;
  }
  case IR_ITABLE: emit_itable(e, node); break;
  case IR_LOAD: emit_memory_load(e, node); break;
  case IR_STORE: emit_memory_store(e, node); break;
  case IR_EXCHANGE: emit_exchange(e, node); break;
  case IR_NEW:
  case IR_NEW_ARRAY: emit_allocation(e, node); break;
  case IR_CALL: emit_call(e, node); break;
  case IR_LEAF: emit_leaf(e, node); break;
  case IR_FENCE: break;
  case IR_POLL: // Code that calls nothing cannot run long, or deep, but in its loops.
    if (e->calls || e->block != e->g->entry)
      emit_poll(e, node);
    break;
  case IR_SWITCH: emit_switch(e, node); break;
  case IR_RETURN: emit_return(e, node); break;
  case IR_EXIT:
    encode_call(a, stub_site);
    add_site(e, node, node->is_guess ? SITE_GUESS : SITE_EXIT, 0);
    piece_end(a, NULL);
    break;
  default: emit_arithmetic(e, node);
  }
}
