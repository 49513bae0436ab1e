// A few keys or elements of each pile, in words. This is the only part of the finder that reports what is in objects.
#pragma once

#include "profiler/leaks/search.h"

// A zeroed one has picked none.
typedef struct {
  struct {
    HeapRef objects[HOLDER_MAX_KEYS];
    uint64_t count, seen;
  } by_colour[COLOUR_END];
} KeyPicker;

// For each object of `walk_colour`.
void keys_see(KeyPicker *picker, const Sighting *it);

// Puts what was picked for a pile into its holder.
void keys_describe(Search *search, const KeyPicker *picker, const Pile *pile);
