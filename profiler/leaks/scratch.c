// A bump allocator over one private mapping.
#include "profiler/leaks/scratch.h"

#include "gc/gc.h"

#include <string.h>
#include <sys/mman.h>

bool scratch_open(Scratch *scratch, size_t size_bytes) {
  uint8_t *start = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  *scratch = start == MAP_FAILED ? (Scratch){0} : (Scratch){start, {.top = start, .end = start + size_bytes}};
  return start != MAP_FAILED;
}

void scratch_use_huge_pages(Scratch *scratch) {
  madvise(scratch->start, scratch->bump.end - scratch->start, MADV_HUGEPAGE);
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

void scratch_zero(Scratch *scratch) {
  size_t size_bytes = scratch->bump.top - scratch->start;
  if (madvise(scratch->start, size_bytes, MADV_DONTNEED) != 0) // Locked pages refuse.
    memset(scratch->start, 0, size_bytes);
}
