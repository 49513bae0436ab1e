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

// Frees the entries, leaving the table empty.
void jfr_table_clear(JfrTable *table);
