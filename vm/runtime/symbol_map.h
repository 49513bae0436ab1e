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

void symbol_map_remove(SymbolMap *map, Symbol key);
void symbol_map_free(SymbolMap *map);
