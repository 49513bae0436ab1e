// Builds the counting of receivers. Only the type of the object is passed on, so counting does not make it escape.
//
// Exact profiles count for as long as a program runs. So the rows that are in use by now are tried in line, each with
// one test of its class and its block's owner, which are loaded because they may change.
#include "vm/compiler/builder.h"
#include "vm/interpreter/receiver_rows.h"
#include "vm/runtime/library/leaves.h"

enum { MOST_ROWS_IN_LINE = 8, MOST_BLOCKS = 2000 };

LEAF(count) {
  receiver_rows_count((ReceiverRows *)arguments[1].bits, (GcTypeId)arguments[0].i);
  return true;
}

LEAF(count_exactly) {
  receiver_rows_count_exactly((ReceiverRows *)arguments[1].bits, thread_current(), (GcTypeId)arguments[0].i);
  return true;
}

static Node *build_receiver_type(Builder *b) {
  Node *receiver = read_a(b);
  Block *null = build_fork(b, negate(is_nonzero(b, receiver)), 0.05F);
  Node *type = build(b, IR_TYPE_ID, RESULT_PRIMITIVE, receiver, NULL, NULL);
  return build_join(b, type, null, build_int(b, NULL_RECEIVER));
}

static Node *build_wide(Builder *b, Operation operation, Node *first, Node *second) {
  return build(b, operation, RESULT_WIDE, first, second, NULL);
}

// Goes on in `*counted` if the row is this thread's for that type.
static void try_row(Builder *b, const ReceiverRows *rows, const ReceiverRow *row, Node *type, Block **counted) {
  Node *base = build_pointer(b, (uintptr_t)rows);
  size_t offset = (size_t)((const char *)row - (const char *)rows);
  Node *owner = build_load(b, pointer_access(base, offsetof(ReceiverRows, owner), TYPE_LONG, ALIAS_ANY));
  Node *id = build_load(b, pointer_access(base, offset + offsetof(ReceiverRow, class_id), TYPE_INT, ALIAS_ANY));
  Node *self = build_load(b, thread_access(offsetof(Thread, machine.self), TYPE_LONG));
  Node *other_type = build_wide(b, DO_INT_TO_LONG, build_int_operation(b, DO_XOR, id, type), NULL);
  Node *differs = build_wide(b, DO_OR, build_wide(b, DO_XOR, owner, self), other_type);
  Block *misses = build_fork(b, is_nonzero(b, differs), 0.1F);
  Access count = pointer_access(base, offset + offsetof(ReceiverRow, count), TYPE_LONG, ALIAS_ANY);
  build_store(b, count, build_wide(b, DO_ADD, build_load(b, count), graph_constant(b->g, RESULT_WIDE, 1)));
  build_set_aside(b, counted, misses);
}

void build_receiver_count(Builder *b) {
  bool is_exact = b->ip->operation == DO_PROFILE_EXACTLY;
  Node *type = build_receiver_type(b);
  Block *counted = NULL;
  uint32_t left = is_exact && b->g->made_blocks < MOST_BLOCKS ? MOST_ROWS_IN_LINE : 0;
  for (const ReceiverRows *rows = b->ip->rows; rows && left > 0; rows = rows->more)
    for (const ReceiverRow *row = rows->rows; row < rows->rows + rows->width && left > 0; row++)
      if (row->class_id != 0) {
        try_row(b, rows, row, type, &counted);
        left--;
      }
  build_step(b, is_exact ? count_exactly : count, RESULT_NONE, type, build_pointer(b, (uintptr_t)b->ip->rows), NULL);
  if (counted)
    build_join(b, NULL, counted, NULL);
}
