#include "gc/populate.h"

#include "gc/base/lock.h"
#include "gc/gc.h"
#include "gc/huge_pages.h"
#include "gc/workers.h"

typedef struct {
  Lock lock;
  GcStack ranges; // The start and the end of each, in the order of asking.
  size_t done;    // Items of `ranges`.
} Wanted;

static Wanted wanted = {.lock = LOCK_OF_RANK(GC_POPULATE)};

void gc_populate(uint8_t *start, size_t size_bytes) {
  gc_huge_pages_supply(start, size_bytes);
  gc_touch_pages(start, size_bytes);
}

// No more than a huge page at a time, so that a collection soon has its helper.
static bool populate_some(void) {
  uintptr_t start = 0, end = 0;
  lock_take(&wanted.lock);
  if (wanted.done < gc_stack_count(&wanted.ranges)) {
    uint64_t *range = &wanted.ranges.base[wanted.done];
    start = range[0];
    range[0] = end = gc_min((start | (GC_HUGE_PAGE_BYTES - 1)) + 1, range[1]);
    wanted.done += end == range[1] ? 2 : 0;
  } else {
    gc_stack_reset(&wanted.ranges);
    wanted.done = 0;
  }
  lock_release(&wanted.lock);
  gc_populate((uint8_t *)start, end - start);
  return start < end;
}

void gc_populate_soon(uint8_t *start, size_t size_bytes) {
  if (gc_config()->workers == 1 || size_bytes == 0)
    return;
  lock_take(&wanted.lock);
  gc_stack_push(&wanted.ranges, (uintptr_t)start);
  gc_stack_push(&wanted.ranges, (uintptr_t)start + size_bytes);
  lock_release(&wanted.lock);
  gc_workers_send(populate_some);
}

void gc_populate_forget(void) { wanted = (Wanted){.lock = LOCK_OF_RANK(GC_POPULATE)}; }

void gc_populate_cancel(void) {
  lock_take(&wanted.lock);
  wanted.done = gc_stack_count(&wanted.ranges);
  lock_release(&wanted.lock);
}
