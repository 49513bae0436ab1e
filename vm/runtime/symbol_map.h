// A hash table from symbols to pointers. It copies no keys and takes no lock.
#pragma once

#include "vm/runtime/symbol.h"

typedef struct {
  const char *key;
  uint32_t key_length, hash;
  void *value; // NULL in a free entry.
} SymbolMapEntry;

// All zeros is an empty map.
typedef struct {
  SymbolMapEntry *entries;
  uint32_t capacity, count;
} SymbolMap;

// NULL if absent.
void *symbol_map_get(const SymbolMap *map, Symbol key);

// Adds the entry, or replaces both its key and its value. `value` is not NULL.
void symbol_map_put(SymbolMap *map, Symbol key, void *value);

void symbol_map_free(SymbolMap *map);

static inline Symbol symbol_map_key(const SymbolMapEntry *entry) { return (Symbol){entry->key, entry->key_length}; }

// The first entry in use at or after index `start`, or NULL.
static inline SymbolMapEntry *symbol_map_entry_from(const SymbolMap *map, size_t start) {
  for (size_t i = start; i < map->capacity; i++)
    if (map->entries[i].value)
      return &map->entries[i];
  return NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a name to declare.
#define SYMBOL_MAP_FOR_EACH(entry, map) \
  for (SymbolMapEntry *entry = symbol_map_entry_from(map, 0); entry; \
       entry = symbol_map_entry_from(map, entry + 1 - (map)->entries))
// NOLINTEND(bugprone-macro-parentheses)
