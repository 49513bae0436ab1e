// Tables are anonymous mappings, so that one indexed by address costs only the pages in use. Stacks double.
#include "gc/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_STACK_ITEMS = 512, RETAINED_STACK_ITEMS = 32 * GC_KB, LONG_STRETCH_BYTES = 8 * GC_MB };

void *gc_table_map(size_t size_bytes) {
  void *table = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (table == MAP_FAILED)
    gc_out_of_memory(size_bytes);
  return table;
}

void gc_table_unmap(void *table, size_t size_bytes) { munmap(table, size_bytes); }

static size_t bytes_to_next_page(const void *address) { return -(uintptr_t)address % (size_t)getpagesize(); }

bool gc_release_pages(void *start, size_t size_bytes) {
  size_t head = bytes_to_next_page(start);
  size_t pages = gc_less(size_bytes, head) & -(size_t)getpagesize();
  return pages != 0 && madvise((uint8_t *)start + head, pages, MADV_DONTNEED) == 0;
}

void gc_table_clear(void *start, size_t size_bytes) {
  if (size_bytes < LONG_STRETCH_BYTES || !gc_release_pages(start, size_bytes)) {
    memset(start, 0, size_bytes);
    return;
  }
  uint8_t *end = (uint8_t *)start + size_bytes;
  size_t tail = (uintptr_t)end % (size_t)getpagesize();
  memset(start, 0, bytes_to_next_page(start));
  memset(end - tail, 0, tail);
}

// Exchanging a zero for a zero is a write that no other thread can notice. MADV_POPULATE_WRITE would hold up everyone
// who maps memory meanwhile.
__attribute__((no_sanitize("thread"))) void gc_touch_pages(uint8_t *start, size_t size_bytes) {
  size_t page_bytes = (size_t)getpagesize();
  for (volatile uint8_t *byte = start; byte < start + size_bytes; byte += page_bytes)
    __atomic_compare_exchange_n(byte, &(uint8_t){0}, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

void gc_prefer_huge_pages(void *start, size_t size_bytes) {
  size_t head = bytes_to_next_page(start);
  madvise((uint8_t *)start + head, gc_less(size_bytes, head), MADV_HUGEPAGE);
}

void gc_stack_grow(GcStack *stack) {
  size_t count = gc_stack_count(stack);
  size_t capacity = gc_max(2 * (size_t)(stack->end - stack->base), FIRST_STACK_ITEMS);
  uint64_t *base = memory_resize(stack->base, capacity, sizeof *base);
  *stack = (GcStack){.top = base + count, .end = base + capacity, .base = base};
}

void gc_stack_free(GcStack *stack) {
  free(stack->base);
  *stack = (GcStack){0};
}

void gc_stack_reset(GcStack *stack) {
  if (stack->end - stack->base > RETAINED_STACK_ITEMS)
    gc_stack_free(stack);
  stack->top = stack->base;
}
