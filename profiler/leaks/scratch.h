// The memory of one search for leaks. It is reserved up front and touched only as it is used, so a search that has
// started cannot run out of memory halfway, and all of it goes back to the system at the end.
#pragma once

#include "gc/base/bump.h"

#include <stdbool.h>

typedef struct {
  uint8_t *start; // Of the mapping, which is all that `bump` ever has.
  Bump bump;
} Scratch;

// Returns false if the system has no room.
__attribute__((warn_unused_result)) bool scratch_open(Scratch *scratch, size_t size_bytes);
// The same for one that will have more than a few hundred KB touched.
__attribute__((warn_unused_result)) bool scratch_open_huge(Scratch *scratch, size_t size_bytes);
// Does nothing to a zeroed Scratch.
void scratch_close(Scratch *scratch);

// Zeroed room for `count` elements. Running out is fatal, so work without a known bound stops when `scratch_is_low`.
__attribute__((returns_nonnull)) void *scratch_allocate(Scratch *scratch, size_t count, size_t element_bytes);
#define SCRATCH_NEW(scratch, Type, count) ((Type *)scratch_allocate(scratch, count, sizeof(Type)))
const char *scratch_copy(Scratch *scratch, const char *string);

// Whether more than half is used.
static inline bool scratch_is_low(const Scratch *scratch) {
  return scratch->bump.top - scratch->start > scratch->bump.end - scratch->bump.top;
}
