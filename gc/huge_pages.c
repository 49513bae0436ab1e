// A huge page is usually ten times as quick to get as the small ones that it replaces. But where the system has to move
// other pages to make one, or a virtual machine has to get it back from its host, it is ten times as slow. So each is
// timed. After a slow one the next few are filled with small pages, which the system may merge at its leisure, unless
// those turn out to be slow too.
#include "gc/huge_pages.h"

#include "gc/figures.h"
#include "gc/memory.h"

#include <sys/mman.h>

enum {
  MOST_PAGES = ((size_t)GC_ALIGNMENT_BYTES << 32) / GC_HUGE_PAGE_BYTES,
  SLOW_NANOS = 1500000,
  STRETCH_PAGES = 16,
};

// Threads race for the choice, and any outcome will do.
static struct {
  size_t first, end;
  _Atomic int32_t small_left; // Or, negated, for how many more it does not try them.
  _Atomic uint64_t slow_nanos;
  _Atomic bool supplied[MOST_PAGES];
} pages;

static size_t page_at(const uint8_t *address) { return (uintptr_t)address / GC_HUGE_PAGE_BYTES; }

void gc_huge_pages_start(uint8_t *start, size_t size_bytes) {
  gc_prefer_huge_pages(start, size_bytes);
  pages.first = page_at(start);
  pages.end = page_at(start + size_bytes);
}

static void supply(uint8_t *page) {
  int32_t small_left = pages.small_left;
  uint64_t start_nanos = gc_now_nanos();
  if (small_left > 0)
    madvise(page, GC_HUGE_PAGE_BYTES, MADV_NOHUGEPAGE);
  gc_touch_pages(page, small_left > 0 ? GC_HUGE_PAGE_BYTES : 1);
  uint64_t nanos = gc_now_nanos() - start_nanos;
  if (small_left > 0) {
    gc_prefer_huge_pages(page, GC_HUGE_PAGE_BYTES);
    pages.small_left = nanos < pages.slow_nanos / 2 ? small_left - 1 : -STRETCH_PAGES;
  } else if (small_left < 0) {
    pages.small_left = small_left + 1;
  } else if (nanos > SLOW_NANOS) {
    pages.slow_nanos = nanos;
    pages.small_left = STRETCH_PAGES;
  }
}

void gc_huge_pages_supply(const uint8_t *start, size_t size_bytes) {
  size_t end = gc_min(page_at(start + size_bytes + GC_HUGE_PAGE_BYTES - 1), pages.end);
  for (size_t page = gc_max(page_at(start), pages.first); page < end; page++)
    if (!pages.supplied[page] && !atomic_exchange(&pages.supplied[page], true))
      supply((uint8_t *)(page * GC_HUGE_PAGE_BYTES));
}

void gc_huge_pages_released(const uint8_t *start, size_t size_bytes) {
  for (size_t page = page_at(start + GC_HUGE_PAGE_BYTES - 1); page < page_at(start + size_bytes); page++)
    pages.supplied[page] = false;
}
