// Numbers the objects of a dump densely, in the order of their addresses, whatever their order in the file. It takes
// two bits for each word of the heap near which an object starts.
#pragma once

#include "gc/base/bump.h"
#include "gc/base/check.h"
#include "gc/base/list.h"
#include "gc/base/table.h"
#include "profiler/leaks/graph.h"

enum {
  IDS_CELL_SLOTS = 32,
  IDS_PAGE_CELLS = 16,
  IDS_PAGE_SLOTS = IDS_CELL_SLOTS * IDS_PAGE_CELLS,
  IDS_REGION_PAGES = 256,
  IDS_REGION_SLOTS = IDS_PAGE_SLOTS * IDS_REGION_PAGES,
  TABLE_CACHE_BITS = 13,
};

typedef struct {
  uint32_t bits; // One for each slot.
  HeapRef first; // What the lowest of them that is set stands for.
} IdCell;

typedef struct {
  uint64_t number; // Its first slot, divided by IDS_REGION_SLOTS.
  IdCell *pages[IDS_REGION_PAGES];
} IdRegion;

typedef struct {
  uint32_t shift;     // How many low bits of an id are zero if it is an address. Set it first.
  uint64_t slot_bits; // Those of all slots together.
  Table by_number;
  LIST_OF(IdRegion *) regions;
  IdCell empty_page[IDS_PAGE_CELLS];
  IdCell *last_page;
  uint64_t last_page_number;
  Bump memory;
} Ids;

// A thread's recent answers from a Table. Zeroed, it is empty.
typedef struct {
  TableEntry entries[1 << TABLE_CACHE_BITS];
} TableCache;

static inline void *table_cache_get(TableCache *cache, const Table *table, uint64_t key) {
  TableEntry *entry = &cache->entries[hash_index(key, TABLE_CACHE_BITS)];
  if (UNLIKELY(entry->key != key || !entry->value))
    *entry = (TableEntry){key, table_get(table, key)};
  return entry->value;
}

// Rotating loses nothing of an id that is no address.
static inline uint64_t ids_slot(const Ids *ids, uint64_t id) { return id >> ids->shift | id << (-ids->shift & 63); }

void ids_turn_to_page(Ids *ids, uint64_t number);

static inline void ids_add(Ids *ids, uint64_t id) {
  uint64_t slot = ids_slot(ids, id);
  if (UNLIKELY(!ids->last_page || ids->last_page_number != slot / IDS_PAGE_SLOTS))
    ids_turn_to_page(ids, slot / IDS_PAGE_SLOTS);
  ids->last_page[slot / IDS_CELL_SLOTS % IDS_PAGE_CELLS].bits |= 1U << slot % IDS_CELL_SLOTS;
  ids->slot_bits |= slot;
}

// Sorts the regions and numbers what was added, from 1. Returns the first number that is left.
HeapRef ids_number(Ids *ids);

// After that, the number of an id, or 0 if it was not added. No branch waits for a page, so that the cache misses of
// several calls overlap.
static inline HeapRef ids_find(const Ids *ids, TableCache *cache, uint64_t id) {
  uint64_t slot = ids_slot(ids, id);
  const IdRegion *region = id ? table_cache_get(cache, &ids->by_number, slot / IDS_REGION_SLOTS) : NULL;
  if (!region)
    return 0;
  IdCell cell = region->pages[slot / IDS_PAGE_SLOTS % IDS_REGION_PAGES][slot / IDS_CELL_SLOTS % IDS_PAGE_CELLS];
  uint32_t up_to = cell.bits << (IDS_CELL_SLOTS - 1 - slot % IDS_CELL_SLOTS);
  return (cell.first + __builtin_popcount(up_to) - 1) & -(up_to >> (IDS_CELL_SLOTS - 1));
}

void ids_free(Ids *ids);
