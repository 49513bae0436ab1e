// A hash table from 64-bit keys to pointers. A zeroed table is empty. Not thread-safe.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t key;
  void *value; // NULL in a free entry.
} JfrTableEntry;

typedef struct {
  JfrTableEntry *entries;
  size_t capacity, count;
} JfrTable;

// The value for `key`, or NULL.
void *jfr_table_get(const JfrTable *table, uint64_t key);

// Adds or replaces the value for `key`. `value` is not NULL.
void jfr_table_put(JfrTable *table, uint64_t key, void *value);

// A table may hold sums instead of pointers. `amount` is not 0. Both return the sum for `key`.
uint64_t jfr_table_add(JfrTable *table, uint64_t key, uint64_t amount);
static inline uint64_t jfr_table_sum(const JfrTable *table, uint64_t key) {
  return (uintptr_t)jfr_table_get(table, key);
}

// Frees the entries, leaving the table empty.
void jfr_table_clear(JfrTable *table);
