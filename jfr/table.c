// Open addressing with linear probing, in a power of two of entries that is never more than half full.
#include "jfr/table.h"

#include "jfr/memory.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

// The entry that has the key, or the free one where it belongs.
static JfrTableEntry *find(const JfrTable *table, uint64_t key) {
  // The top bits of this product depend on every bit of the key.
  size_t index = (key * 0x9e3779b97f4a7c15U) >> (64 - __builtin_ctzll(table->capacity));
  while (table->entries[index].value && table->entries[index].key != key)
    index = (index + 1) & (table->capacity - 1);
  return &table->entries[index];
}

static void grow(JfrTable *table) {
  JfrTable old = *table;
  table->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
  table->entries = jfr_allocate(table->capacity, sizeof *table->entries);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].value)
      *find(table, old.entries[i].key) = old.entries[i];
  free(old.entries);
}

void *jfr_table_get(const JfrTable *table, uint64_t key) { return table->count ? find(table, key)->value : NULL; }

void jfr_table_put(JfrTable *table, uint64_t key, void *value) {
  if (table->count * 2 >= table->capacity)
    grow(table);
  JfrTableEntry *entry = find(table, key);
  table->count += entry->value == NULL;
  *entry = (JfrTableEntry){key, value};
}

uint64_t jfr_table_add(JfrTable *table, uint64_t key, uint64_t amount) {
  uint64_t sum = jfr_table_sum(table, key) + amount;
  jfr_table_put(table, key, (void *)sum);
  return sum;
}

void jfr_table_clear(JfrTable *table) {
  free(table->entries);
  *table = (JfrTable){0};
}
