// The instructions for tests. Each ends its piece with jumps to one of two others.
#include "vm/compiler/x86_64/emit.h"
#include "vm/interpreter/linking.h"

typedef struct {
  Piece *holds, *fails;
  bool usually_holds;
} Ways;

static void decide(Assembler *a, Flags flags, Ways ways) {
  piece_jump_if(a, flags, ways.holds, ways.usually_holds);
  piece_end(a, ways.fails);
}

// ---- Comparisons

static Flags compare_integers(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  uint32_t width = node->type == TYPE_LONG ? WIDE : 0;
  bool is_swapped = is_immediate(node->in[0]);
  const Node *first = node->in[is_swapped], *second = node->in[!is_swapped];
  if (is_immediate(second)) {
    Place place = use_anywhere(e, first, false);
    if (second->constant == 0 && !is_slot(place))
      encode(a, width | TEST_BITS, place, in_register(place));
    else
      alu_immediate(a, ALU_CMP, width, at_place(place), second->constant);
  } else {
    Place reg = use_register(e, first, false);
    alu(a, ALU_CMP, width, reg, at_place(use_anywhere(e, second, false)));
  }
  return node->test == TEST_EQUAL  ? IF_EQUAL
         : node->test == TEST_LESS ? is_swapped ? IF_GREATER : IF_LESS
         : is_swapped              ? IF_ABOVE
                                   : IF_BELOW;
}

// With the operands the other way round, NaN fails the tests for "above".
static void compare_floating(Generator *e, const Node *node, Ways ways) {
  Assembler *a = &e->assembler;
  Place second = use_register(e, node->in[1], true);
  encode(a, AVX | (node->type == TYPE_DOUBLE ? PREFIX_66 : 0) | 0x2e, second, use_floating(e, node->in[0]));
  if (node->test == TEST_EQUAL)
    piece_jump_if(a, IF_UNORDERED, ways.fails, false);
  decide(a, node->test == TEST_EQUAL ? IF_EQUAL : node->test == TEST_LESS ? IF_ABOVE : IF_NOT_BELOW, ways);
}

// ---- Types

// From the type id in rax.
static void load_class(Assembler *a) {
  encode_constant(a, RDX, (uintptr_t)class_table);
  encode(a, WIDE | MOV, RAX, at_index(RDX, RAX, 3, 0));
}

static void compare_pointer(Assembler *a, Operand operand, const void *pointer) {
  encode_constant(a, RDX, (uintptr_t)pointer);
  alu(a, ALU_CMP, WIDE, RDX, operand);
}

static void jump_if_null(Assembler *a, const Node *test, Place object, Piece *target) {
  if (test->non_null)
    return;
  encode(a, TEST_BITS, object, in_register(object));
  piece_jump_if(a, IF_EQUAL, target, false);
}

// What follows is cold if the type id in rax is the likely one.
static void pass_likely(Assembler *a, int64_t id, Ways ways) {
  Piece *unlikely = piece_new(a, a->piece->is_cold || ways.usually_holds);
  alu_immediate(a, ALU_CMP, 0, in_register(RAX), id);
  decide(a, IF_EQUAL, (Ways){ways.holds, unlikely, ways.usually_holds});
  piece_begin(a, unlikely);
}

static void test_subtype(Assembler *a, const Node *node, Place object, Ways ways) {
  const Class *class = node->class;
  jump_if_null(a, node, object, node->test == TEST_CAST ? ways.holds : ways.fails);
  load_type_id(a, RAX, object);
  if (linking_is_leaf_class(class)) {
    alu_immediate(a, ALU_CMP, 0, in_register(RAX), class->id);
    decide(a, IF_EQUAL, ways);
    return;
  }
  if (node->constant || class_is_array(class))
    pass_likely(a, node->constant ? node->constant : class->id, ways);
  load_class(a);
  if (class->display_index < DISPLAY_SIZE) {
    compare_pointer(a, at_offset(RAX, (int64_t)(offsetof(Class, display) + class->display_index * sizeof(Class *))),
                    class);
  } else {
    encode_constant(a, RDX, (uintptr_t) class);
    encode_call(a, stub_subtype);
  }
  decide(a, IF_EQUAL, ways);
}

static void test_inherits(Assembler *a, const Node *node, Place object, Ways ways) {
  const Class *holder = node->class;
  Operand entry = at_offset(RAX, (int64_t)offsetof(Class, vtable) + node->constant * (int64_t)sizeof(Method *));
  load_type_id(a, RAX, object);
  load_class(a);
  if (class_is_interface(holder)) {
    encode(a, WIDE | MOV, RAX, entry);
    compare_pointer(a, at_offset(RAX, offsetof(Method, holder)), holder);
  } else {
    compare_pointer(a, entry, holder->vtable[node->constant]);
  }
  decide(a, IF_EQUAL, ways);
}

static void pass_array_of(Assembler *a, const Class *component, Ways ways) {
  const Class *array = component->array_class;
  if (array == NULL)
    return;
  alu_immediate(a, ALU_CMP, 0, in_register(RAX), array->id);
  piece_jump_if(a, IF_EQUAL, ways.holds, true);
}

// The likely array is an Object[], and failing that one of just the value's class. For a new row it is the other way.
static void test_storable(Assembler *a, const Node *node, Place value, Place array, Ways ways) {
  const Node *stored = node->in[0];
  load_type_id(a, RAX, array);
  if (stored->op == IR_NEW_ARRAY)
    pass_array_of(a, stored->class, ways);
  alu_immediate(a, ALU_CMP, 0, in_register(RAX), node->constant);
  piece_jump_if(a, IF_EQUAL, ways.holds, true);
  if (stored->op == IR_NEW)
    pass_array_of(a, stored->class, ways);
  jump_if_null(a, node, value, ways.holds);
  load_class(a);
  encode(a, WIDE | MOV, RDX, at_offset(RAX, offsetof(Class, component)));
  load_type_id(a, RAX, value);
  alu(a, ALU_CMP, 0, RAX, at_offset(RDX, offsetof(Class, id)));
  piece_jump_if(a, IF_EQUAL, ways.holds, true);
  encode_bytes(a, "\x52", 1); // push rdx
  load_class(a);
  encode_bytes(a, "\x5a", 1); // pop rdx
  encode_call(a, stub_subtype);
  decide(a, IF_EQUAL, ways);
}

static void test(Generator *e, const Node *node, Ways ways) {
  Assembler *a = &e->assembler;
  if (node->negated)
    ways = (Ways){ways.fails, ways.holds, !ways.usually_holds};
  if (node->test <= TEST_BELOW) {
    if (node->type == TYPE_FLOAT || node->type == TYPE_DOUBLE)
      compare_floating(e, node, ways);
    else
      decide(a, compare_integers(e, node), ways);
    return;
  }
  Place object = use_register(e, node->in[0], false);
  if (node->test == TEST_CLASS) {
    load_type_id(a, RAX, object);
    alu_immediate(a, ALU_CMP, 0, in_register(RAX), node->constant);
    decide(a, IF_EQUAL, ways);
  } else if (node->test == TEST_INHERITS) {
    test_inherits(a, node, object, ways);
  } else if (node->test == TEST_STORABLE) {
    test_storable(a, node, object, use_register(e, node->in[1], false), ways);
  } else {
    test_subtype(a, node, object, ways);
  }
}

// ---- The three nodes

static void emit_guard(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  Piece *rest = piece_new(a, e->block->is_cold), *exit = piece_new(a, true);
  test(e, node, (Ways){rest, exit, true});
  piece_begin(a, exit);
  add_site(e, node, node->is_guess ? SITE_GUESS : SITE_EXIT, CALL_BYTES);
  bool is_repeated = drop_repeated_site(e);
  if (!is_repeated) {
    encode_call(a, stub_site);
    e->last_exit = exit;
  }
  piece_end(a, is_repeated ? e->last_exit : NULL);
  piece_begin(a, rest);
}

static void emit_boolean(Generator *e, const Node *node) {
  Assembler *a = &e->assembler;
  bool is_cold = e->block->is_cold;
  Piece *ways[] = {piece_new(a, is_cold), piece_new(a, is_cold)}, *rest = piece_new(a, is_cold);
  test(e, node, (Ways){ways[true], ways[false], false});
  for (uint32_t value = 0; value < 2; value++) {
    piece_begin(a, ways[value]);
    encode_constant(a, RAX, value);
    piece_end(a, rest);
  }
  piece_begin(a, rest);
  define_from_result(e, node);
}

void emit_test(Generator *e, const Node *node) {
  Block *const *next = e->block->successors;
  if (node->op == IR_GUARD)
    emit_guard(e, node);
  else if (node->op == IR_TEST)
    emit_boolean(e, node);
  else
    test(e, node, (Ways){next[0]->allocation->piece, next[1]->allocation->piece, next[0]->index < next[1]->index});
}
