// Remembers, for the length of one walk over a value, what became of the constants met lately. A stack trace points
// many times to the same method and class, and this lets each be worked through once. A zeroed memo is empty.
#pragma once

#include "jfr/schema.h"

typedef struct {
  const JfrType *type;
  const void *constant;
  uint64_t walk;
  uint64_t result;
} JfrMemoEntry;

enum { JFR_MEMO_ENTRIES = 16 };

typedef struct {
  uint64_t walk;
  JfrMemoEntry entries[JFR_MEMO_ENTRIES];
} JfrMemo;

// Call it before each walk, since the same addresses may hold other constants by then.
static inline void jfr_memo_forget(JfrMemo *memo) { memo->walk++; }

// The last result for this constant, or 0. It looks only at the latest constant of each type.
static inline uint64_t jfr_memo_get(const JfrMemo *memo, const JfrType *type, const void *constant) {
  const JfrMemoEntry *entry = &memo->entries[(uintptr_t)type / sizeof *type % JFR_MEMO_ENTRIES];
  return entry->walk == memo->walk && entry->type == type && entry->constant == constant ? entry->result : 0;
}

static inline void jfr_memo_put(JfrMemo *memo, const JfrType *type, const void *constant, uint64_t result) {
  memo->entries[(uintptr_t)type / sizeof *type % JFR_MEMO_ENTRIES] = (JfrMemoEntry){type, constant, memo->walk, result};
}
