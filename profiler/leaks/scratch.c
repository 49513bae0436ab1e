// A bump allocator over one private mapping.
#include "profiler/leaks/scratch.h"

#include "gc/memory.h"

#include <string.h>
#include <sys/mman.h>

bool scratch_open(Scratch *scratch, size_t size_bytes) {
  uint8_t *start = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  *scratch = start == MAP_FAILED ? (Scratch){0} : (Scratch){start, {.top = start, .end = start + size_bytes}};
  return start != MAP_FAILED;
}

bool scratch_open_huge(Scratch *scratch, size_t size_bytes) {
  if (!scratch_open(scratch, size_bytes + (size_t)2 * GC_HUGE_PAGE_BYTES))
    return false;
  scratch->bump.top += -(uintptr_t)scratch->start % GC_HUGE_PAGE_BYTES;
  gc_prefer_huge_pages(scratch->bump.top, scratch->bump.end - scratch->bump.top);
  return true;
}

void scratch_close(Scratch *scratch) {
  if (scratch->start)
    munmap(scratch->start, scratch->bump.end - scratch->start);
  *scratch = (Scratch){0};
}

void *scratch_allocate(Scratch *scratch, size_t count, size_t element_bytes) {
  size_t size_bytes = gc_align(count * element_bytes);
  CHECK(size_bytes <= (size_t)(scratch->bump.end - scratch->bump.top), "the search for leaks outgrew its memory");
  return bump_allocate(&scratch->bump, size_bytes);
}

const char *scratch_copy(Scratch *scratch, const char *string) {
  size_t size_bytes = strlen(string) + 1;
  return memcpy(scratch_allocate(scratch, size_bytes, 1), string, size_bytes);
}
