// A bitmap of the addresses at which objects start, in pages that exist only where some do. An object's number is the
// count of bits before its own.
#include "profiler/dumps/ids.h"

IdPage *ids_page(Ids *ids, uint64_t number) {
  IdPage *page = table_get(&ids->by_number, number);
  if (!page) {
    page = bump_allocate(&ids->memory, sizeof *page);
    page->number = number;
    table_put(&ids->by_number, number, page);
    LIST_ADD(&ids->pages, page);
  }
  return page;
}

static int compare_pages(const void *a, const void *b) {
  uint64_t left = (*(IdPage *const *)a)->number, right = (*(IdPage *const *)b)->number;
  return (left > right) - (left < right);
}

HeapRef ids_number(Ids *ids) {
  HeapRef next = 1;
  qsort(ids->pages.items, ids->pages.count, sizeof *ids->pages.items, compare_pages);
  for (uint32_t i = 0; i < ids->pages.count; i++) {
    IdPage *page = ids->pages.items[i];
    for (uint32_t word = 0; word < IDS_PAGE_WORDS; word++) {
      page->first[word] = next;
      next += __builtin_popcountll(page->bits[word]);
    }
  }
  return next;
}

void ids_free(Ids *ids) {
  table_clear(&ids->by_number);
  free(ids->pages.items);
  bump_free(&ids->memory);
}
