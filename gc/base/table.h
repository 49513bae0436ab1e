// A hash table from 64-bit keys to pointers. A zeroed table is empty. Not thread-safe.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t key;
  void *value; // NULL in a free entry.
} TableEntry;

typedef struct {
  TableEntry *entries;
  size_t capacity, count;
} Table;

// Stirs one more word into a hash.
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

// An index of so many bits, each of which depends on all of the key.
static inline size_t hash_index(uint64_t key, uint32_t bits) { return key * 0x9e3779b97f4a7c15 >> (64 - bits); }

// The value for `key`, or NULL.
void *table_get(const Table *table, uint64_t key);

// Adds or replaces the value for `key`. `value` is not NULL.
void table_put(Table *table, uint64_t key, void *value);

// A table may hold sums instead of pointers. `amount` is not 0. Both return the sum for `key`.
uint64_t table_add(Table *table, uint64_t key, uint64_t amount);
static inline uint64_t table_sum(const Table *table, uint64_t key) { return (uintptr_t)table_get(table, key); }

// Frees the entries, leaving the table empty.
void table_clear(Table *table);

// The same with texts for keys, which it does not copy. The caller brings their hashes.
typedef struct {
  Table table;
} TextTable;

void *text_table_get(const TextTable *texts, const char *text, uint32_t length, uint32_t hash);
void text_table_put(TextTable *texts, const char *text, uint32_t length, uint32_t hash, void *value);
// The entry in use after `previous`, which is NULL to begin with, or NULL after the last.
TableEntry *text_table_next(const TextTable *texts, const TableEntry *previous);
