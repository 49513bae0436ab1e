// Open addressing with linear probing, in a power of two of entries that is at most three quarters full. An entry of a
// TextTable is followed by the address of its text, and its key is the text's hash and length.
#include "gc/base/table.h"

#include "gc/base/memory.h"

#include <string.h>

enum { FIRST_CAPACITY = 4 };

typedef struct {
  TableEntry entry;
  const char *text;
} TextEntry;

static TableEntry *entry_at(const Table *table, size_t entry_bytes, size_t index) {
  return (TableEntry *)((uint8_t *)table->entries + index * entry_bytes);
}

static const char *text_of(const TableEntry *entry, size_t entry_bytes) {
  return entry_bytes == sizeof(TextEntry) ? ((const TextEntry *)entry)->text : NULL;
}

// The entry that has the key, and the text if there is one, or else the free entry where they belong.
static inline TableEntry *find(const Table *table, size_t entry_bytes, uint64_t key, const char *text) {
  for (size_t index = hash_index(key, __builtin_ctzll(table->capacity));; index++) {
    TableEntry *entry = entry_at(table, entry_bytes, index & (table->capacity - 1));
    const char *other = text_of(entry, entry_bytes);
    if (!entry->value || (entry->key == key && (!text || !other || memcmp(other, text, (uint32_t)key) == 0)))
      return entry;
  }
}

static void grow(Table *table, size_t entry_bytes) {
  Table old = *table;
  table->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
  table->entries = memory_allocate(table->capacity, entry_bytes);
  for (size_t i = 0; i < old.capacity; i++) {
    const TableEntry *entry = entry_at(&old, entry_bytes, i);
    if (entry->value)
      memcpy(find(table, entry_bytes, entry->key, text_of(entry, entry_bytes)), entry, entry_bytes);
  }
  free(old.entries);
}

static inline TableEntry *put(Table *table, size_t entry_bytes, uint64_t key, const char *text, void *value) {
  if (table->count >= table->capacity / 4 * 3)
    grow(table, entry_bytes);
  TableEntry *entry = find(table, entry_bytes, key, text);
  table->count += entry->value == NULL;
  *entry = (TableEntry){key, value};
  return entry;
}

void *table_get(const Table *table, uint64_t key) {
  return table->count ? find(table, sizeof(TableEntry), key, NULL)->value : NULL;
}

void table_put(Table *table, uint64_t key, void *value) { put(table, sizeof(TableEntry), key, NULL, value); }

uint64_t table_add(Table *table, uint64_t key, uint64_t amount) {
  uint64_t sum = table_sum(table, key) + amount;
  table_put(table, key, (void *)sum);
  return sum;
}

void table_clear(Table *table) {
  free(table->entries);
  *table = (Table){0};
}

void *text_table_get(const TextTable *texts, const char *text, uint32_t length, uint32_t hash) {
  return texts->table.count ? find(&texts->table, sizeof(TextEntry), (uint64_t)hash << 32 | length, text)->value : NULL;
}

void text_table_put(TextTable *texts, const char *text, uint32_t length, uint32_t hash, void *value) {
  ((TextEntry *)put(&texts->table, sizeof(TextEntry), (uint64_t)hash << 32 | length, text, value))->text = text;
}

TableEntry *text_table_next(const TextTable *texts, const TableEntry *previous) {
  TextEntry *entries = (TextEntry *)texts->table.entries;
  for (size_t i = previous ? (size_t)((const TextEntry *)previous - entries) + 1 : 0; i < texts->table.capacity; i++)
    if (entries[i].entry.value)
      return &entries[i].entry;
  return NULL;
}
