// Builds the instructions on fields, arrays, types and counters, from loads, stores and guards. A guard stands wherever
// the instruction's step would defer to its slow path.
#include "vm/compiler/builder.h"
#include "vm/runtime/classes/constant_pool.h"

// ---- Accesses

Access field_access(Node *object, const Class *holder, uint32_t offset_bytes, BasicType type) {
  uint32_t alias = ALIAS_FIELDS + (holder->load_order * 11 + offset_bytes / 4) % (ALIAS_COUNT - ALIAS_FIELDS);
  return object_access(object, offset_bytes, type, (uint8_t)alias);
}

Access element_access(Node *array, Node *index, BasicType type) {
  uint32_t alias = ALIAS_ELEMENTS + (type == TYPE_REFERENCE ? 4 : type_size_shift(type));
  return (Access){AT_ELEMENT, type, (uint8_t)alias, array, index, GC_ARRAY_ELEMENTS_OFFSET};
}

static Node *build_access(Builder *b, IrOperation op, Access access, Node *value) {
  Node *node = build(b, op, op == IR_LOAD ? result_of(access.type) : RESULT_NONE,
                     access.base ? access.base : build_int(b, 0), access.index ? access.index : build_int(b, 0), value);
  node->addressing = access.addressing;
  node->type = access.type;
  node->alias = access.alias;
  node->constant = access.offset_bytes;
  return node;
}

Node *build_load(Builder *b, Access access) { return build_access(b, IR_LOAD, access, NULL); }

Node *build_store(Builder *b, Access access, Node *value) {
  Node *store = build_access(b, IR_STORE, access, value);
  bool is_unknown = access.alias == ALIAS_ANY && access.addressing != AT_POINTER && access.addressing != AT_THREAD;
  store->kills = is_unknown ? KILLS_ALL : (uint64_t)1 << access.alias;
  return store;
}

// Makes the access volatile if the instruction is.
static Node *ordered(const Builder *b, Node *access) {
  access->is_volatile = operation_is(b->ip->operation, IS_VOLATILE);
  access->kills |= access->is_volatile ? KILLS_ALL : 0;
  return access;
}

Node *build_length(Builder *b, Node *array) {
  return build_load(
      b, (Access){AT_ELEMENT, TYPE_INT, ALIAS_FIXED, build_null_check(b, array), NULL, GC_ARRAY_LENGTH_OFFSET});
}

static Node *load_from_table(Builder *b, const void *table, Node *index, BasicType type) {
  return build_load(b, (Access){AT_POINTER, type, ALIAS_FIXED, build_pointer(b, (uintptr_t)table), index, 0});
}

Node *build_class(Builder *b, Node *object) {
  Node *id = build(b, IR_TYPE_ID, RESULT_PRIMITIVE, build_null_check(b, object), NULL, NULL);
  return load_from_table(b, class_table, id, TYPE_LONG);
}

// What an operation of `accesses_of` moves. A reference is loaded as any 32 bits are.
static BasicType type_accessed(const Instruction *ip) {
  static const BasicType types[] = {TYPE_BYTE, TYPE_CHAR, TYPE_SHORT, TYPE_INT, TYPE_LONG, TYPE_REFERENCE};
  if (ip->result == RESULT_REFERENCE)
    return TYPE_REFERENCE;
  for (size_t i = 0; i < sizeof types; i++) {
    const Accesses *each = &accesses_of[types[i]];
    if (ip->operation == each->get || ip->operation == each->put || ip->operation == each->load ||
        ip->operation == each->store)
      return types[i];
  }
  return ip->operation == DO_GET_VOLATILE_32 ? TYPE_INT : (BasicType)(ip->operation == DO_GET_VOLATILE ? ip->b : ip->d);
}

// ---- Fields

static const Method *method_of(const Builder *b) {
  return code_method_at(b->g->code, &b->g->code->instructions[b->index]);
}
static const uint8_t *bytecode_of(const Builder *b) {
  return method_of(b)->bytecode + b->g->code->positions[b->index].bci;
}

static const Field *field_of(const Builder *b) {
  const uint8_t *bytecode = bytecode_of(b);
  bool is_access = *bytecode >= OP_GETSTATIC && *bytecode <= OP_PUTFIELD;
  return is_access ? constant_pool_peek_field(method_of(b), *bytecode, read_u2(bytecode + 1)) : NULL;
}

// Plain fields of which each load counts. The collector clears a Reference's referent, and the class library counts on
// the VM to show every thread that a call site has a new target, or that an arena has closed and freed its memory.
static bool changes_unannounced(const Field *field) {
  return field->holder == jdk_loaded_class(JDK_REFERENCE) || field->holder == jdk_loaded_class(JDK_CALL_SITE) ||
         (symbol_is(field_name(field), "state") && class_is_in(field->holder, JDK_FOREIGN_PACKAGE));
}

static Access access_of_field(Builder *b) {
  const Field *field = field_of(b);
  Node *object = build_null_check(b, read_a(b));
  BasicType type = type_accessed(b->ip);
  if (!field || operation_is(b->ip->operation, IS_VOLATILE) || changes_unannounced(field))
    return object_access(object, b->ip->y, type, ALIAS_ANY);
  return field_access(object, field->holder, field->offset_bytes, type);
}

static Node *value_to_store(Builder *b, BasicType type, bool is_immediate, int32_t immediate, uint32_t reg) {
  if (is_immediate)
    return graph_constant(b->g, result_of(type), immediate);
  return type_slot_count(type) == 2 ? read_register(b, reg) : narrowed(b, read_register(b, reg));
}

static void build_field(Builder *b) {
  const Instruction *ip = b->ip;
  Access access = access_of_field(b);
  if (ip->result == RESULT_NONE) {
    ordered(b, build_store(b, access, value_to_store(b, access.type, form_has_immediate(ip->form), ip->x, ip->b)));
    return;
  }
  bool is_known = !operation_is(ip->operation, IS_VOLATILE) && ip->b == GET_KNOWN_OBJECT;
  access.alias = is_known ? ALIAS_FIXED : access.alias;
  Node *load = ordered(b, build_load(b, access));
  load->non_null = is_known;
  write_result(b, load);
}

// ---- Arrays

static Access access_of_element(Builder *b) {
  const Instruction *ip = b->ip;
  Node *array = read_a(b);
  Node *index = form_has_immediate(ip->form) ? build_int(b, ip->x)
                : form_has_index(ip->form)   ? build_int(b, ip->b)
                                             : narrowed(b, read_register(b, ip->b));
  build_guard(b, compare(TEST_BELOW, index, build_length(b, array)));
  return element_access(array, index, type_accessed(ip));
}

// A boolean[] takes only the lowest bit.
static Node *fit_byte(Builder *b, Node *array, Node *value) {
  Condition is_boolean = {.test = TEST_CLASS, .first = array, .constant = b->ip->x};
  if (may_guess(b)) {
    build_guess(b, negate(is_boolean));
    return value;
  }
  Node *high_bits = build_int_operation(b, DO_SUBTRACT, build_test(b, IR_TEST, is_boolean), build_int(b, 1));
  return build_int_operation(b, DO_AND, value, build_int_operation(b, DO_OR, high_bits, build_int(b, 1)));
}

static void build_element(Builder *b) {
  const Instruction *ip = b->ip;
  Access access = access_of_element(b);
  if (ip->result != RESULT_NONE) {
    write_result(b, build_load(b, access));
    return;
  }
  Node *value = value_to_store(b, access.type, form_has_value(ip->form), ip->y, ip->d);
  if (access.type == TYPE_BYTE && !form_has_value(ip->form))
    value = fit_byte(b, access.base, value);
  if (access.type == TYPE_REFERENCE)
    build_guard(b, (Condition){.test = TEST_STORABLE, .first = value, .second = access.base, .constant = ip->x});
  build_store(b, access, value);
}

// ---- Unsafe

static void build_unsafe(Builder *b) {
  const Instruction *ip = b->ip;
  Access access = {AT_UNSAFE, (BasicType)ip->y, ALIAS_ANY, read_a(b), read_register(b, ip->b), 0};
  Node *node;
  if (operation_is(ip->operation, USES_PAIR)) {
    node = block_insert_before(b->block, NULL, graph_node(b->g, IR_EXCHANGE, RESULT_PRIMITIVE, 4));
    Node *inputs[] = {access.base, access.index, read_register(b, ip->pair[0]), read_register(b, ip->pair[1])};
    memcpy(node->in, inputs, sizeof inputs);
    node->addressing = AT_UNSAFE;
    node->type = access.type;
    node->kills = KILLS_ALL;
  } else {
    node =
        ordered(b, instruction_reads_d(ip) ? build_store(b, access, read_register(b, ip->d)) : build_load(b, access));
  }
  node->may_fault = true;
  node->state = build_state(b);
  write_result(b, node);
}

// ---- Objects

static void build_new(Builder *b) {
  bool is_array = b->ip->operation == DO_NEW_ARRAY;
  Node *length = is_array ? narrowed(b, read_a(b)) : NULL;
  Node *node = build(b, is_array ? IR_NEW_ARRAY : IR_NEW, RESULT_REFERENCE, length, NULL, NULL);
  node->class = class_table[b->ip->x];
  node->constant = b->index;
  node->non_null = true;
  node->state = build_state(b);
  write_result(b, node);
}

static Condition type_test(Builder *b, Test test) {
  const Instruction *ip = b->ip;
  bool has_hint = operation_is(ip->operation, HOLDS_CLASS) && ip->x != ip->y;
  return (Condition){.test = test, .first = read_a(b), .constant = has_hint ? ip->x : 0, .class = class_table[ip->y]};
}

bool build_unlinked_type_test(Builder *b) {
  Opcode opcode = *bytecode_of(b);
  if ((opcode != OP_CHECKCAST && opcode != OP_INSTANCEOF) || !operation_is(b->ip->operation, USES_A))
    return false;
  build_guess(b, negate(is_nonzero(b, read_a(b))));
  write_result(b, build_int(b, false));
  return true;
}

static Node *build_class_constant(Builder *b) {
  Node *mirror = graph_mirror(b->g, (GcTypeId)b->ip->x);
  Node *constants =
      build_load(b, object_access(mirror, jdk_field_offsets[JDK_CLASS_CONSTANTS], TYPE_REFERENCE, ALIAS_FIXED));
  int64_t offset_bytes = GC_ARRAY_ELEMENTS_OFFSET + b->ip->y * (int64_t)sizeof(GcRef);
  Node *constant = build_load(b, object_access(constants, offset_bytes, TYPE_REFERENCE, ALIAS_FIXED));
  constant->non_null = b->ip->b == GET_KNOWN_OBJECT;
  return constant;
}

static Node *build_mirror_of(Builder *b, Node *object) {
  Node *id = build_load(b, pointer_access(build_class(b, object), offsetof(Class, id), TYPE_INT, ALIAS_FIXED));
  Node *mirror = load_from_table(b, gc_type_owners, id, TYPE_REFERENCE);
  mirror->non_null = true;
  return mirror;
}

// ---- Counters. The interpreter acts on one that has run out.

static void build_counter(Builder *b) {
  bool counts_down = b->ip->operation == DO_COUNT_DOWN;
  if (!counts_down && b->ip->b == UINT16_MAX)
    return;
  uintptr_t address = counts_down ? (uintptr_t)&b->g->code->instructions[b->index].x : (uintptr_t)b->ip->tally;
  Access access = pointer_access(build_pointer(b, address), 0, counts_down ? TYPE_INT : TYPE_CHAR, ALIAS_ANY);
  Node *count = build_load(b, access);
  build_guess(b, counts_down ? compare(TEST_LESS, build_int(b, 0), count)
                             : compare(TEST_LESS, count, build_int(b, b->ip->b + 1)));
  build_store(b, access, build_int_operation(b, DO_ADD, count, build_int(b, counts_down ? -1 : 1)));
}

bool build_object_instruction(Builder *b) {
  switch (b->ip->operation) {
  case DO_ARRAY_LENGTH: write_result(b, build_length(b, read_a(b))); break;
  case DO_MIRROR: write_result(b, graph_mirror(b->g, (GcTypeId)b->ip->x)); break;
  case DO_CLASS_CONSTANT: write_result(b, build_class_constant(b)); break;
  case DO_CLASS_OF: write_result(b, build_mirror_of(b, read_a(b))); break;
  case DO_CURRENT_THREAD:
    write_result(
        b, build_load(b, (Access){AT_THREAD, TYPE_REFERENCE, ALIAS_THREAD, NULL, NULL, offsetof(Thread, current)}));
    break;
  case DO_NEW:
  case DO_NEW_ARRAY: build_new(b); break;
  case DO_CONSTRUCTED: {
    Access finalizes =
        pointer_access(build_class(b, read_a(b)), offsetof(Class, has_finalizer), TYPE_BOOLEAN, ALIAS_FIXED);
    build_guard(b, negate(is_nonzero(b, build_load(b, finalizes))));
    break;
  }
  case DO_NULL_CHECK: build_null_check(b, read_a(b)); break;
  case DO_KEEP_ALIVE: build(b, IR_FENCE, RESULT_NONE, read_a(b), NULL, NULL); break;
  case DO_CAST:
  case DO_CAST_BY_DISPLAY: build_guard(b, type_test(b, TEST_CAST)); break;
  case DO_INSTANCE_OF:
  case DO_INSTANCE_OF_FINAL:
  case DO_INSTANCE_OF_BY_DISPLAY: write_result(b, build_test(b, IR_TEST, type_test(b, TEST_INSTANCE))); break;
  case DO_COUNT_DOWN:
  case DO_TALLY: build_counter(b); break;
  default:
    if (operation_is(b->ip->operation, ACCESSES_FIELD))
      build_field(b);
    else if (operation_is(b->ip->operation, ACCESSES_ELEMENT))
      build_element(b);
    else if (operation_is(b->ip->operation, ACCESSES_UNSAFELY))
      build_unsafe(b);
    else
      return false;
  }
  return true;
}
