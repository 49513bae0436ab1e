// A row is claimed by the first class that finds it free. Threads race on the ordinary counts and may lose a few. For
// exact counts each block of rows has one thread for its owner, and blocks are chained on as they fill.
#include "vm/interpreter/receiver_rows.h"

#include "gc/base/memory.h"
#include "vm/runtime/classes/class.h"

enum { SPILL_WIDTH = 8 }; // Of a chained block.

static ReceiverRow *find_row(ReceiverRows *rows, GcTypeId id) {
  for (ReceiverRow *row = rows->rows; row < rows->rows + rows->width; row++)
    if (atomic_load_explicit(&row->class_id, memory_order_relaxed) == id)
      return row;
  return NULL;
}

// The counter for a receiver, in a row claimed now if need be, or NULL if the rows are full.
static _Atomic uint64_t *find_counter(ReceiverRows *rows, GcTypeId type) {
  if (type == NULL_RECEIVER)
    return &rows->null_count;
  GcTypeId id = class_table[type]->id;
  ReceiverRow *row = find_row(rows, id);
  if (!row && (row = find_row(rows, 0)))
    atomic_store_explicit(&row->class_id, id, memory_order_release);
  return row ? &row->count : NULL;
}

void receiver_rows_count(ReceiverRows *rows, GcTypeId type) {
  _Atomic uint64_t *count = find_counter(rows, type);
  receiver_count_add(count ? count : &rows->other_count, 1);
}

static ReceiverRows *next_block(ReceiverRows *rows) {
  ReceiverRows *next = rows->more;
  if (next)
    return next;
  ReceiverRows *made = memory_allocate(1, receiver_rows_size_bytes(SPILL_WIDTH));
  made->width = SPILL_WIDTH;
  if (atomic_compare_exchange_strong(&rows->more, &next, made))
    return made;
  free(made);
  return next;
}

void receiver_rows_count_exactly(ReceiverRows *rows, const Thread *t, GcTypeId type) {
  for (;; rows = next_block(rows)) {
    ASSERT(rows, "the chain of blocks has ended");
    const Thread *owner = receiver_rows_owner(rows);
    bool is_own = owner == t || (!owner && atomic_compare_exchange_strong(&rows->owner, &owner, t));
    _Atomic uint64_t *count = is_own ? find_counter(rows, type) : NULL;
    if (count) {
      receiver_count_add(count, 1);
      return;
    }
  }
}

static bool has_row(ReceiverRows *rows, GcTypeId id) {
  while (rows && !find_row(rows, id))
    rows = rows->more;
  return rows != NULL;
}

void receiver_rows_purge(ReceiverRows *rows) {
  for (; rows; rows = rows->more)
    for (ReceiverRow *row = rows->rows; row < rows->rows + rows->width; row++)
      if (row->class_id && class_table[row->class_id]->unloading) {
        rows->other_count += row->count;
        rows->unloaded_classes += !has_row(rows->more, row->class_id);
        row->class_id = 0;
        row->count = 0;
      }
}

void receiver_rows_release(ReceiverRows *rows) {
  for (ReceiverRows *block = rows->more, *next; block; block = next) {
    next = block->more;
    free(block);
  }
}

static void add_receiver(ReceiverSummary *summary, Class *class, uint64_t count) {
  uint32_t i = 0;
  while (i < summary->receiver_count && summary->receivers[i].class != class)
    i++;
  if (i == summary->receiver_count) {
    summary->receivers = memory_resize(summary->receivers, ++summary->receiver_count, sizeof(ReceiverCount));
    summary->receivers[i].count = 0;
  }
  ReceiverCount added = {class, summary->receivers[i].count + count};
  for (; i > 0 && summary->receivers[i - 1].count < added.count; i--)
    summary->receivers[i] = summary->receivers[i - 1];
  summary->receivers[i] = added;
  summary->count += count;
}

ReceiverSummary receiver_rows_summarize(const ReceiverRows *rows) {
  ReceiverSummary summary = {0};
  for (; rows; rows = rows->more) {
    summary.null_count += rows->null_count;
    summary.other_count += rows->other_count;
    summary.unloaded_classes += rows->unloaded_classes;
    for (const ReceiverRow *row = rows->rows; row < rows->rows + rows->width; row++)
      if (row->class_id)
        add_receiver(&summary, class_table[row->class_id], row->count);
  }
  summary.count += summary.null_count + summary.other_count;
  return summary;
}
