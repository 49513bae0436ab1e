// The leaves that are too small to be worth a call: their common case as nodes.
#include "vm/compiler/builder.h"

static const float USUALLY = 0.98F;

static Node *argument(Builder *b, uint32_t slot) { return read_register(b, b->ip->a + slot); }

static Access known_field(Node *object, JdkClass holder, JdkField field, BasicType type) {
  return field_access(object, jdk_loaded_class(holder), jdk_field_offsets[field], type);
}

static Node *string_value(Builder *b, Node *string) {
  return build_null_check(b, build_load(b, known_field(string, JDK_STRING, JDK_STRING_VALUE, TYPE_REFERENCE)));
}

static Node *string_coder(Builder *b, Node *string) {
  return build_load(b, known_field(string, JDK_STRING, JDK_STRING_CODER, TYPE_BYTE));
}

static Node *string_length(Builder *b) {
  Node *size = build_length(b, string_value(b, argument(b, 0)));
  return build_int_operation(b, DO_INT_SHIFT_UNSIGNED, size, string_coder(b, argument(b, 0)));
}

// No test of the array's own length holds this load in its place.
static Node *load_character(Builder *b, Node *value, Node *index, BasicType type) {
  return build_load(b, (Access){AT_ELEMENT, type, ALIAS_ANY, value, index, GC_ARRAY_ELEMENTS_OFFSET});
}

static Node *string_char_at(Builder *b) {
  Node *value = string_value(b, argument(b, 0)), *index = narrowed(b, argument(b, 1));
  Node *coder = string_coder(b, argument(b, 0));
  build_guard(b, compare(TEST_BELOW, index, string_length(b)));
  if (may_guess(b)) {
    build_guess(b, negate(is_nonzero(b, coder)));
    return load_character(b, value, index, TYPE_BOOLEAN);
  }
  Block *latin1 = build_fork(b, negate(is_nonzero(b, coder)), 0.5F);
  Node *unit = load_character(b, value, index, TYPE_CHAR);
  Block *utf16 = b->block;
  b->block = latin1;
  return build_join(b, load_character(b, value, index, TYPE_BOOLEAN), utf16, unit);
}

// The leaf is needed only while the hash at that offset is zero.
static Node *cached_hash(Builder *b, uint32_t offset_bytes) {
  Node *hash = build_load(b, object_access(argument(b, 0), offset_bytes, TYPE_INT, ALIAS_ANY));
  Block *known = build_fork(b, is_nonzero(b, hash), USUALLY);
  return build_join(b, build_leaf_call(b), known, hash);
}

static Node *string_hash(Builder *b) { return cached_hash(b, jdk_field_offsets[JDK_STRING_HASH]); }
static Node *identity_hash(Builder *b) { return cached_hash(b, GC_MARK_HASH_SHIFT / 8); }

static Node *string_equals(Builder *b) {
  Block *same = build_fork(b, compare(TEST_EQUAL, argument(b, 0), argument(b, 1)), 0.5F);
  return build_join(b, build_leaf_call(b), same, build_int(b, true));
}

static Node *refers_to(Builder *b) {
  Access access = object_access(argument(b, 0), jdk_field_offsets[JDK_REFERENCE_REFERENT], TYPE_REFERENCE, ALIAS_ANY);
  return build_test(b, IR_TEST, compare(TEST_EQUAL, build_load(b, access), argument(b, 1)));
}

static Node *class_cast(Builder *b) {
  const Node *mirror = argument(b, 0);
  if (mirror->op != IR_MIRROR || class_is_primitive(class_table[mirror->constant]))
    return build_leaf_call(b);
  build_guard(b, (Condition){.test = TEST_CAST, .first = argument(b, 1), .class = class_table[mirror->constant]});
  return argument(b, 1);
}

// Goes on in `*others` unless the condition holds.
static void require(Builder *b, Condition condition, Block **others) {
  Block *fails = build_fork(b, negate(condition), 1 - USUALLY), *holds = b->block;
  b->block = fails;
  build_set_aside(b, others, holds);
}

static Node *append_char(Builder *b) {
  Node *builder = argument(b, 0);
  if (!symbol_starts_with(method_descriptor(b->ip->method), "(C)"))
    return build_leaf_call(b);
  Access count_field = known_field(builder, JDK_BUILDER, JDK_BUILDER_COUNT, TYPE_INT);
  Node *character = narrowed(b, argument(b, 1)), *count = build_load(b, count_field);
  Node *value = build_load(b, known_field(builder, JDK_BUILDER, JDK_BUILDER_VALUE, TYPE_REFERENCE));
  Node *coder = build_load(b, known_field(builder, JDK_BUILDER, JDK_BUILDER_CODER, TYPE_BYTE));
  Node *high_bits = build_int_operation(b, DO_INT_SHIFT_UNSIGNED, character, build_int(b, 8));
  Block *others = NULL;
  require(b, compare(TEST_BELOW, count, build_length(b, value)), &others);
  require(b, negate(is_nonzero(b, build_int_operation(b, DO_OR, high_bits, coder))), &others);
  build_store(b, element_access(value, count, TYPE_BYTE), character);
  build_store(b, count_field, build_int_operation(b, DO_ADD, count, build_int(b, 1)));
  Block *appended = b->block;
  b->block = others;
  build_leaf_call(b);
  build_join(b, NULL, appended, NULL);
  return builder;
}

// The processor keeps loads and stores in the order that these fences ask for.
static Node *fence(Builder *b) {
  Node *node = build(b, IR_FENCE, RESULT_NONE, NULL, NULL, NULL);
  node->kills = KILLS_ALL;
  return node;
}

static const struct {
  JdkClass holder;
  const char *name;
  Node *(*build)(Builder *b);
} known_leaves[] = {
    {JDK_STRING, "length", string_length},       {JDK_STRING, "charAt", string_char_at},
    {JDK_STRING, "hashCode", string_hash},       {JDK_STRING, "equals", string_equals},
    {JDK_STRING_BUILDER, "append", append_char}, {JDK_BUILDER, "append", append_char},
    {JDK_OBJECT, "hashCode", identity_hash},     {JDK_CLASS, "cast", class_cast},
    {JDK_REFERENCE, "refersTo0", refers_to},     {JDK_UNSAFE, "loadFence", fence},
    {JDK_UNSAFE, "storeFence", fence},
};

bool build_known_leaf(Builder *b) {
  const Method *callee = b->ip->method;
  for (size_t i = 0; i < sizeof known_leaves / sizeof *known_leaves; i++)
    if (callee->holder->well_known == known_leaves[i].holder && symbol_is(method_name(callee), known_leaves[i].name)) {
      write_result(b, known_leaves[i].build(b));
      return true;
    }
  return false;
}
