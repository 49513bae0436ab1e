// A hash table from symbols to pointers. It copies no keys and takes no lock. All zeros is an empty map.
#pragma once

#include "gc/base/table.h"
#include "vm/base/symbol.h"

typedef TextTable SymbolMap;

// NULL if absent.
static inline void *symbol_map_get(const SymbolMap *map, Symbol key) {
  return text_table_get(map, key.bytes, key.length, symbol_hash(key));
}

// Adds the entry, or replaces both its key and its value. `value` is not NULL.
static inline void symbol_map_put(SymbolMap *map, Symbol key, void *value) {
  text_table_put(map, key.bytes, key.length, symbol_hash(key), value);
}

static inline void symbol_map_free(SymbolMap *map) { table_clear(&map->table); }

// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a name to declare.
#define SYMBOL_MAP_FOR_EACH(entry, map) \
  for (TableEntry *entry = text_table_next(map, NULL); entry; entry = text_table_next(map, entry))
// NOLINTEND(bugprone-macro-parentheses)
