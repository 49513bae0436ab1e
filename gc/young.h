// The young collection.
#pragma once

#include "gc/figures.h"

typedef struct {
  size_t survivor_blocks; // The most that may hold survivors afterwards,
  size_t old_blocks;      // and the most that may be old.
  uint32_t tenuring_threshold;
} GcYoungLimits;

// The bytes that were found alive, by their age before the collection, wherever they went. A full collection
// counts all that were young under age 0. Large objects cost nothing to keep, so a young one leaves them out.
typedef struct {
  size_t bytes_by_age[GC_MAX_AGE + 1];
  size_t staying_bytes_by_age[GC_MAX_AGE + 1]; // Those that stay young, by their age afterwards.
  size_t new_large_bytes;                      // The part of eden that was large objects, dead or alive.
  size_t staying_large_blocks;
} GcSurvival;

// The world is stopped and eden is closed. Fills in what `collection` has for young collections, and returns the
// bytes that stay young.
size_t gc_young_collect(GcYoungLimits given, GcCollection *collection, GcSurvival *survival);

// Promotes all young objects, dead or alive, where they lie.
void gc_young_promote_wholesale(void);

// Lets go of the room that is kept for promotion from one collection to the next.
void gc_young_close_spaces(void);
