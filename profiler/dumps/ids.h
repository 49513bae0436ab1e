// Numbers the objects of a dump densely, in the order of their addresses, whatever their order in the file. It takes
// about four bits for each word of the heap near which an object starts.
#pragma once

#include "gc/base/bump.h"
#include "gc/base/check.h"
#include "gc/base/list.h"
#include "gc/base/table.h"
#include "profiler/leaks/graph.h"

enum { IDS_PAGE_WORDS = 8, IDS_PAGE_SLOTS = 64 * IDS_PAGE_WORDS, IDS_CACHE_SIZE = 1024 };

typedef struct {
  uint64_t number;               // Its first slot, divided by IDS_PAGE_SLOTS.
  uint64_t bits[IDS_PAGE_WORDS]; // One for each slot.
  HeapRef first[IDS_PAGE_WORDS]; // What each word's lowest set bit stands for.
} IdPage;

typedef struct {
  uint32_t shift;     // How many low bits of an id are zero if it is an address. Set it first.
  uint64_t slot_bits; // Those of all slots together.
  Table by_number;
  LIST_OF(IdPage *) pages;
  IdPage *last;
  Bump memory;
} Ids;

// A thread's recent answers from a Table. Zeroed, it is empty.
typedef struct {
  TableEntry entries[IDS_CACHE_SIZE];
} TableCache;

static inline void *table_cache_get(TableCache *cache, const Table *table, uint64_t key) {
  TableEntry *entry = &cache->entries[key * 0x9e3779b97f4a7c15U >> (64 - __builtin_ctz(IDS_CACHE_SIZE))];
  if (UNLIKELY(entry->key != key || !entry->value))
    *entry = (TableEntry){key, table_get(table, key)};
  return entry->value;
}

// Rotating loses nothing of an id that is no address.
static inline uint64_t ids_slot(const Ids *ids, uint64_t id) { return id >> ids->shift | id << (-ids->shift & 63); }

IdPage *ids_page(Ids *ids, uint64_t number);

static inline void ids_add(Ids *ids, uint64_t id) {
  uint64_t slot = ids_slot(ids, id);
  if (UNLIKELY(!ids->last || ids->last->number != slot / IDS_PAGE_SLOTS))
    ids->last = ids_page(ids, slot / IDS_PAGE_SLOTS);
  ids->last->bits[slot / 64 % IDS_PAGE_WORDS] |= 1ULL << slot % 64;
  ids->slot_bits |= slot;
}

// Sorts the pages and numbers what was added, from 1. Returns the first number that is left.
HeapRef ids_number(Ids *ids);

// After that, the number of an id, or 0 if it was not added.
static inline HeapRef ids_find(const Ids *ids, TableCache *cache, uint64_t id) {
  uint64_t slot = ids_slot(ids, id);
  const IdPage *page = id ? table_cache_get(cache, &ids->by_number, slot / IDS_PAGE_SLOTS) : NULL;
  if (!page)
    return 0;
  uint32_t word = slot / 64 % IDS_PAGE_WORDS;
  uint64_t up_to = page->bits[word] << (63 - slot % 64);
  return up_to >> 63 ? page->first[word] + __builtin_popcountll(up_to) - 1 : 0;
}

void ids_free(Ids *ids);
