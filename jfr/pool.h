// Keeps one deep copy of each distinct value. Two copies from one pool are equal exactly when their pointers are, and
// so are the strings and constants inside them. A zeroed pool is empty. Not thread-safe.
//
// Nothing is freed singly: to shrink a pool, copy what is still wanted into a new one and clear the old.
#pragma once

#include "gc/base/buffer.h"
#include "gc/base/bump.h"
#include "gc/base/memory.h"
#include "gc/base/table.h"
#include "jfr/memo.h"
#include "jfr/schema.h"

typedef struct {
  Table by_hash;
  Bump arena; // `arena.size_bytes` tells how much the pool holds.
  uint64_t count;
  Buffer drafts;
  JfrMemo memo;
} JfrPool;

// The pool's copy of the struct at `value` and of all it points to. NULL gives NULL.
const void *jfr_pool_keep(JfrPool *pool, const JfrType *type, const void *value);
const char *jfr_pool_keep_string(JfrPool *pool, const char *string);

// The same, and much quicker, for structs that point only to the pool's copies and have zeros for padding.
const void *jfr_pool_keep_flat(JfrPool *pool, const void *values, size_t size_bytes);

// The number of this run of bytes among the pool's distinct values: 1 for the first kept, `pool->count` for the latest.
uint64_t jfr_pool_number(JfrPool *pool, const uint8_t *bytes, size_t size_bytes);

// Frees every copy, leaving the pool empty.
void jfr_pool_clear(JfrPool *pool);
