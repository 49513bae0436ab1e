// The receiver rows of one site: which classes it has seen, and how often.
//
// While a method warms up, all threads share the site's rows, and a race may lose a count. For exact profiles, each
// block of rows belongs to one thread, and a thread that needs rows of its own, or more of them, chains on another
// block. So counting is exact, and never needs an atomic read-modify-write. At 64 bits, no counter wraps.
#pragma once

#include "vm/code/instruction.h"

#include <stdatomic.h>

typedef struct {
  _Atomic GcTypeId class_id; // 0 while the row is free. It does not keep the class loaded.
  _Atomic uint64_t count;
} ReceiverRow;

struct ReceiverRows {
  uint16_t bci;
  uint16_t width;            // How many rows there are.
  uint32_t unloaded_classes; // How many classes had a row here, and in no later block.
  _Atomic uint64_t null_count;
  _Atomic uint64_t other_count; // Receivers that found no row, or whose class has unloaded.
  const Thread *_Atomic owner;
  ReceiverRows *_Atomic more;
  ReceiverRow rows[]; // There is room for at least two.
};

static inline size_t receiver_rows_size_bytes(uint32_t width) {
  return sizeof(ReceiverRows) + (width < 2 ? 2 : width) * sizeof(ReceiverRow);
}

static inline const Thread *receiver_rows_owner(const ReceiverRows *rows) {
  return atomic_load_explicit(&rows->owner, memory_order_relaxed);
}

static inline void receiver_count_add(_Atomic uint64_t *count, uint64_t amount) {
  atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + amount, memory_order_relaxed);
}

// The fast path: counts a receiver that is null or in one of the first two rows.
static inline bool receiver_rows_try_count(ReceiverRows *rows, GcRef receiver) {
  _Atomic uint64_t *count = &rows->null_count;
  if (receiver != GC_NULL) {
    GcTypeId id = gc_type_id(receiver);
    ReceiverRow *row = &rows->rows[atomic_load_explicit(&rows->rows[0].class_id, memory_order_relaxed) != id];
    if (atomic_load_explicit(&row->class_id, memory_order_relaxed) != id)
      return false;
    count = &row->count;
  }
  receiver_count_add(count, 1);
  return true;
}

enum { NULL_RECEIVER = GC_MAX_TYPES }; // No row has it, free or not.

static inline GcTypeId receiver_type(GcRef receiver) {
  return receiver == GC_NULL ? NULL_RECEIVER : gc_type_id(receiver);
}

// These count any receiver, by its `receiver_type`.
void receiver_rows_count(ReceiverRows *rows, GcTypeId type);
void receiver_rows_count_exactly(ReceiverRows *rows, const Thread *t, GcTypeId type);

// Frees the rows of unloading classes, and moves their counts to `other_count`. The world is stopped.
void receiver_rows_purge(ReceiverRows *rows);

// Frees the blocks that are chained on.
void receiver_rows_release(ReceiverRows *rows);

typedef struct {
  Class *class;
  uint64_t count;
} ReceiverCount;

// A site's blocks added up: count = null_count + other_count + the receivers' counts.
typedef struct {
  uint64_t count, null_count, other_count;
  uint32_t receiver_count, unloaded_classes;
  ReceiverCount *receivers; // Commonest first. The caller frees it.
} ReceiverSummary;

ReceiverSummary receiver_rows_summarize(const ReceiverRows *rows);
