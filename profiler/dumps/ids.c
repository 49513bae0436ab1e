// A bitmap of the addresses at which objects start, in pages that exist only where some do. An object's number is the
// count of bits before its own.
#include "profiler/dumps/ids.h"

void ids_turn_to_page(Ids *ids, uint64_t number) {
  IdRegion *region = table_get(&ids->by_number, number / IDS_REGION_PAGES);
  if (!region) {
    region = bump_allocate(&ids->memory, sizeof *region);
    region->number = number / IDS_REGION_PAGES;
    for (uint32_t i = 0; i < IDS_REGION_PAGES; i++)
      region->pages[i] = ids->empty_page;
    table_put(&ids->by_number, region->number, region);
    LIST_ADD(&ids->regions, region);
  }
  IdCell **page = &region->pages[number % IDS_REGION_PAGES];
  if (*page == ids->empty_page)
    *page = bump_allocate(&ids->memory, sizeof ids->empty_page);
  ids->last_page = *page;
  ids->last_page_number = number;
}

static int compare_regions(const void *a, const void *b) {
  uint64_t left = (*(IdRegion *const *)a)->number, right = (*(IdRegion *const *)b)->number;
  return (left > right) - (left < right);
}

HeapRef ids_number(Ids *ids) {
  HeapRef next = 1;
  qsort(ids->regions.items, ids->regions.count, sizeof *ids->regions.items, compare_regions);
  for (uint32_t i = 0; i < ids->regions.count; i++)
    for (uint32_t page = 0; page < IDS_REGION_PAGES; page++) {
      IdCell *cells = ids->regions.items[i]->pages[page];
      for (uint32_t cell = 0; cells != ids->empty_page && cell < IDS_PAGE_CELLS; cell++) {
        cells[cell].first = next;
        next += __builtin_popcount(cells[cell].bits);
      }
    }
  return next;
}

void ids_free(Ids *ids) {
  table_clear(&ids->by_number);
  free(ids->regions.items);
  bump_free(&ids->memory);
}
