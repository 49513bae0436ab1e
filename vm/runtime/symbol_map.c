// Open addressing with linear probing, at most three quarters full.
#include "vm/runtime/symbol_map.h"

// The entry of `key`, or the free one where it belongs.
static SymbolMapEntry *find(const SymbolMap *map, Symbol key, uint32_t hash) {
  for (uint32_t i = hash;; i++) {
    SymbolMapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->value || (entry->hash == hash && symbol_equals(symbol_map_key(entry), key)))
      return entry;
  }
}

static void reinsert(SymbolMap *map, SymbolMapEntry entry) { *find(map, symbol_map_key(&entry), entry.hash) = entry; }

static void grow(SymbolMap *map) {
  SymbolMap old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 4;
  map->entries = memory_allocate(map->capacity, sizeof *map->entries);
  SYMBOL_MAP_FOR_EACH(entry, &old) { reinsert(map, *entry); }
  free(old.entries);
}

void *symbol_map_get(const SymbolMap *map, Symbol key) {
  return map->count ? find(map, key, symbol_hash(key))->value : NULL;
}

void symbol_map_put(SymbolMap *map, Symbol key, void *value) {
  if (map->count >= map->capacity / 4 * 3)
    grow(map);
  uint32_t hash = symbol_hash(key);
  SymbolMapEntry *entry = find(map, key, hash);
  map->count += !entry->value;
  *entry = (SymbolMapEntry){key.bytes, key.length, hash, value};
}

void symbol_map_free(SymbolMap *map) {
  free(map->entries);
  *map = (SymbolMap){0};
}
