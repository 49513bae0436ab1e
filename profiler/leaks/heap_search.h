// Searches the heap from the roots, to find the shortest chain to each sample and to measure what holders retain.
//
// The world is stopped throughout, and the samples are marked. A search needs one byte for every eight of heap and a
// little over four for each object, never recurses, and changes nothing in the heap.
#pragma once

#include "gc/gc.h"
#include "profiler/leaks/chain_tree.h"

// Writes a phrase for a root in place of the plain one in `name`, if it knows better.
typedef void RootNamer(const GcRoot *root, GcName *name);

// The name of the root from which objects that are only softly reachable seem to hang.
extern const char SOFT_ROOT_NAME[];

// An object's colour says who reaches it: the roots, and each of a few holders.
typedef uint8_t Colour;
enum { COLOUR_ROOTS = 0x80, HOLDER_COLOURS = 7 };

typedef struct {
  uint64_t bytes, objects;
} Amount;

typedef struct {
  RootNamer *name_root; // May be NULL.
  Scratch tables, colour_table;
  Colour *colours; // By reference, less `first`.
  GcRef first;
  GcRef *queue, *soft_referents;
  size_t queued, soft_count;
  uint64_t *history; // A 1 for each object that a field added to the queue, a 0 for each object scanned.
  size_t history_bits;
  uint64_t *on_path; // By place in the queue.

  Amount strong, soft;            // What the last `heap_search_run` reached.
  Amount by_colour[COLOUR_ROOTS]; // What `heap_search_paint` has reached.
  uint64_t objects_scanned;       // Since the search was opened.
} HeapSearch;

// Returns false if the system has no room. Close it in either case.
__attribute__((warn_unused_result)) bool heap_search_open(HeapSearch *search, RootNamer *name_root);
void heap_search_close(HeapSearch *search);

// Forgets all colours and cuts.
void heap_search_reset(HeapSearch *search);

// Keeps everything but `heap_search_paint` of this very object from entering it. Returns false if it is cut already.
bool heap_search_cut(HeapSearch *search, GcRef object);

// Colours all that the roots reach, and sets `links[i]` for each sample i among it. Statics come first, then other
// lasting roots, then stacks, and last, if `softly`, the referents of soft references. Returns false if the tree's
// memory ran low.
__attribute__((warn_unused_result)) bool heap_search_run(HeapSearch *search, bool softly, ChainTree *tree,
                                                         Link **links);

// After a run, adds a holder's colour to `object`, and to all that it reaches and the roots do not.
void heap_search_paint(HeapSearch *search, GcRef object, Colour colour);

static inline Colour *heap_search_colour(const HeapSearch *search, GcRef object) {
  return &search->colours[object - search->first];
}

// What no holder reaches but those in `colours`.
Amount heap_search_retained(const HeapSearch *search, Colour colours);

// What both one of `some` and one of `others` reach.
Amount heap_search_shared(const HeapSearch *search, Colour some, Colour others);

// Visits the objects of all the roots that have a shape, whether or not they lead to a sample.
void heap_search_visit_roots(const HeapSearch *search, const Shape *shape, GcObjectVisitor *visitor);
