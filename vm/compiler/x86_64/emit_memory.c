// The instructions for loads, stores and allocation. A reference times eight is an address, which an operand can say by
// itself, so no register ever holds a pointer into the heap from one node to the next.
#include "gc/barrier.h"
#include "vm/compiler/x86_64/emit.h"

// The registers of an access's base and index. Either is NOWHERE if the address does without.
typedef struct {
  Place base, index;
} Parts;

static bool is_small(const Node *index) { return is_constant(index) && (uint64_t)index->constant < 1 << 24; }

static Parts use_parts(Generator *e, const Node *node) {
  const Node *base = node->in[0], *index = node->in[1];
  bool is_near = node->addressing == AT_POINTER && is_constant(base) && is_small(index) &&
                 is_within_reach((const void *)base->constant);
  Place base_register = node->addressing == AT_THREAD ? R15 : is_near ? NOWHERE : use_register(e, base, false);
  return (Parts){base_register, is_small(index) ? NOWHERE : use_register(e, index, false)};
}

static uint32_t index_shift(const Node *node) {
  return node->addressing == AT_UNSAFE ? 0 : type_size_shift(node->type);
}

static int64_t constant_offset(const Node *node, Parts parts) {
  return node->constant + (parts.index == NOWHERE ? node->in[1]->constant << index_shift(node) : 0);
}

// It may use rdx.
static Operand address_of(Assembler *a, const Node *node, Parts parts) {
  uint32_t size_shift = index_shift(node);
  int64_t offset = constant_offset(node, parts);
  if (parts.base == NOWHERE)
    return at_address((const uint8_t *)node->in[0]->constant + offset);
  if (node->addressing == AT_POINTER || node->addressing == AT_THREAD)
    return at_index(parts.base, parts.index, parts.index == NOWHERE ? 0 : size_shift, offset);
  if (parts.index == NOWHERE || size_shift == 0)
    return at_index(parts.index, parts.base, GC_ALIGNMENT_SHIFT, offset);
  encode(a, WIDE | LEA, RDX, in_object(parts.base, 0));
  return at_index(RDX, parts.index, size_shift, offset);
}

// If the next instruction faults, the interpreter does it again and throws.
static void prepare_for_fault(Generator *e, const Node *node) {
  if (node->may_fault)
    add_site(e, node, SITE_EXIT, 1);
}

void emit_memory_load(Generator *e, const Node *node) {
  static const uint32_t opcodes[] = {[TYPE_BOOLEAN] = ZERO_EXTEND_8,
                                     [TYPE_BYTE] = SIGN_EXTEND_8,
                                     [TYPE_CHAR] = ZERO_EXTEND_16,
                                     [TYPE_SHORT] = SIGN_EXTEND_16,
                                     [TYPE_INT] = MOV,
                                     [TYPE_FLOAT] = MOV,
                                     [TYPE_REFERENCE] = MOV,
                                     [TYPE_LONG] = WIDE | MOV,
                                     [TYPE_DOUBLE] = WIDE | MOV};
  Assembler *a = &e->assembler;
  Parts parts = use_parts(e, node);
  if (node->may_fault) {
    Operand address = address_of(a, node, parts);
    prepare_for_fault(e, node);
    encode(a, opcodes[node->type], RAX, address);
    define_from_result(e, node);
    return;
  }
  Place result = define(e, node, UINT32_MAX);
  encode(a, node->floating ? scalar(is_wide(node)) | 0x10 : opcodes[node->type], result, address_of(a, node, parts));
}

// The table of blocks is in rdx.
static void compare_block_state(Assembler *a, Place object, GcBlockState state) {
  encode(a, MOV, RAX, in_register(object));
  shift(a, SHIFT_SHR, 0, RAX, GC_BLOCK_SHIFT - GC_ALIGNMENT_SHIFT);
  encode_immediate(a, IMMEDIATE_8 | 0x80, ALU_CMP, at_index(RDX, RAX, 0, 0), state);
}

// The stub would find the same, but a loop may store to a dirty slot so often that the call matters.
static void leave_if_dirty(Assembler *a, const Node *node, Parts parts, Piece *rest) {
  Operand slot_number = at_index(parts.index, parts.base, 1, constant_offset(node, parts) / (int64_t)sizeof(GcRef));
  encode_immediate(a, IMMEDIATE_8 | 0x80, ALU_CMP, at_address(&gc_cards_suspended), 0);
  piece_jump_if(a, IF_NOT_EQUAL, rest, false);
  encode(a, WIDE | LEA, RAX, slot_number);
  shift(a, SHIFT_SHR, WIDE, RAX, GC_CARD_SHIFT - type_size_shift(TYPE_REFERENCE));
  encode(a, WIDE | MOV, RDX, at_address((const void *)&gc_cards));
  encode(a, WIDE | MOV, RDX, at_index(RDX, RAX, 3, 0));
  encode(a, LEA, RAX, slot_number);
  encode(a, WIDE | MAP_0F | 0xa3, RAX, in_register(RDX)); // bt
  piece_jump_if(a, IF_BELOW, rest, false);
}

// All the blocks of an object are of one age, so its start can stand for the field.
static void emit_barrier(Generator *e, const Node *node, Parts parts, Place stored) {
  Assembler *a = &e->assembler;
  Piece *old = piece_new(a, true);
  encode_constant(a, RDX, (uintptr_t)gc_block_states);
  compare_block_state(a, parts.base, GC_BLOCK_OLD);
  piece_jump_if(a, IF_EQUAL, old, false);
  Piece *rest = begin_aside(e, old);
  compare_block_state(a, stored, GC_BLOCK_YOUNG);
  piece_jump_if(a, IF_BELOW, rest, false);
  if (e->block->loop != NULL && !e->block->is_cold && node->addressing != AT_UNSAFE)
    leave_if_dirty(a, node, parts, rest);
  encode(a, WIDE | LEA, RAX, address_of(a, node, parts));
  if (node->addressing == AT_ELEMENT && parts.index != NOWHERE && node->constant == GC_ARRAY_ELEMENTS_OFFSET) {
    encode(a, MOV, RDX, in_object(parts.base, GC_ARRAY_LENGTH_OFFSET));
    alu(a, ALU_SUB, 0, RDX, in_register(parts.index));
  } else {
    alu(a, ALU_XOR, 0, RDX, in_register(RDX));
  }
  encode_call(a, stub_barrier);
  piece_begin(a, rest);
}

void emit_memory_store(Generator *e, const Node *node) {
  static const uint32_t from_register[] = {BYTE_REGISTER | 0x88, PREFIX_66 | MOV_TO, MOV_TO, WIDE | MOV_TO};
  static const uint32_t from_immediate[] = {IMMEDIATE_8 | 0xc6, PREFIX_66 | IMMEDIATE_16 | 0xc7, MOV_IMMEDIATE,
                                            WIDE | MOV_IMMEDIATE};
  Assembler *a = &e->assembler;
  const Node *value = node->in[2];
  uint32_t size_shift = type_size_shift(node->type);
  bool floating = is_floating(place_of(value)) && size_shift >= 2;
  Place source = is_immediate(value) ? NOWHERE : use_register(e, value, floating);
  Parts parts = use_parts(e, node);
  Operand address = address_of(a, node, parts);
  prepare_for_fault(e, node);
  if (source == NOWHERE)
    encode_immediate(a, from_immediate[size_shift], 0, address, (int32_t)value->constant);
  else
    encode(a, floating ? scalar(size_shift == 3) | 0x11 : from_register[size_shift], source, address);
  if (node->type == TYPE_REFERENCE && source != NOWHERE && node->in[0] != e->block->allocation->young)
    emit_barrier(e, node, parts, source);
  if (node->is_volatile) // A locked instruction is the cheapest full fence. This one touches nothing that is in use.
    alu_immediate(a, ALU_ADD, LOCKED, at_offset(RSP, -64), 0);
}

void emit_exchange(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  Place wanted = use_register(e, node->in[3], false);
  Parts parts = use_parts(e, node);
  Place result = take_temporary(e, false);
  emit_move(e, RAX, place_of(node->in[2]), node->in[2]);
  Operand address = address_of(a, node, parts);
  prepare_for_fault(e, node);
  encode(a, LOCKED | (node->type == TYPE_LONG ? WIDE : 0) | MAP_0F | 0xb1, wanted, address);
  encode(a, SET_IF | IF_EQUAL, 0, in_register(RAX));
  encode(a, ZERO_EXTEND_8, result, in_register(RAX));
  if (node->type == TYPE_REFERENCE)
    emit_barrier(e, node, parts, wanted);
  define_in(e, node, result);
}

// As gc_try_allocate. A negative length counts as two thousand million or more, which no buffer holds.
void emit_allocation(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  const Class *class = node->class;
  Place length = node->op == IR_NEW_ARRAY ? use_register(e, node->in[0], false) : NOWHERE;
  Piece *cold = piece_new(a, true);
  encode(a, WIDE | MOV, RAX, IN_THREAD(mutator.top));
  if (length == NOWHERE) {
    encode(a, WIDE | LEA, RDX, at_offset(RAX, class->instance_size_bytes));
  } else {
    uint32_t size_shift = type_size_shift(class->element_type);
    encode(a, WIDE | LEA, RDX, at_index(RAX, length, size_shift, GC_ARRAY_ELEMENTS_OFFSET + GC_ALIGNMENT_BYTES - 1));
    alu_immediate(a, ALU_AND, WIDE, in_register(RDX), -GC_ALIGNMENT_BYTES);
  }
  alu(a, ALU_CMP, WIDE, RDX, IN_THREAD(mutator.limit));
  piece_jump_if(a, IF_ABOVE, cold, false);
  encode(a, WIDE | MOV_TO, RDX, IN_THREAD(mutator.top));
  encode_immediate(a, WIDE | MOV_IMMEDIATE, 0, at_offset(RAX, 0), (int32_t)(class->id << GC_MARK_TYPE_SHIFT));
  if (length != NOWHERE)
    encode(a, MOV_TO, length, at_offset(RAX, GC_ARRAY_LENGTH_OFFSET));
  shift(a, SHIFT_SHR, WIDE, RAX, GC_ALIGNMENT_SHIFT);
  emit_site_aside(e, cold, node, SITE_COMPLETE);
  define_from_result(e, node);
}
