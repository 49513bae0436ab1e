// Goes through a heap from its roots, and gives each object to the place of the shortest path that leads to it.
//
// A walk needs a byte for each HeapRef, never recurses, and changes nothing in the heap. Every walk of one heap goes in
// the same order.
#pragma once

#include "profiler/leaks/places.h"

// Who an object belongs to. The low bits of its mark.
typedef uint8_t Colour;
enum {
  COLOUR_UNSEEN,
  COLOUR_OUTSIDE, // Of every territory.
  COLOUR_FIRST,
  COLOUR_END = 64,
  MARK_HOLDER = 0x40, // A territory begins at this object.
  MARK_FLOODED = 0x80,
};

typedef LIST_OF(HeapRef) HeapRefs;

// The references of one field, or of one kind of root, that lead into a territory from outside it.
typedef struct {
  const Place *from; // `Places.top` for roots.
  const Name *step;
  HeapRef thread; // That it hangs from, or 0.
  bool many_threads, on_stack;
  Colour from_colour, to_colour;
  HeapRefs targets;
} Inroad;

// An object as a walk meets it.
typedef struct {
  HeapRef ref;
  const HeapObject *object;
  const Kind *kind;
  Place *place;
  uint64_t native_bytes;
  bool is_soft;      // Only soft references lead to it.
  bool is_abandoned; // Only a reference leads to it whose referent is dead, as with a cleaner that has yet to run.
  uint32_t note;     // The one that its parent was left with, or 0. What the observer leaves here goes to its children.
} Sighting;

typedef struct WalkObserver {
  void (*see)(struct WalkObserver *self, Sighting *sighting);
} WalkObserver;

// Chooses the objects that `walk_fence` does not enter.
typedef struct WalkFence {
  bool (*stops)(struct WalkFence *self, HeapRef object, const Kind *kind);
} WalkFence;

typedef struct {
  HeapRef object;
  uint32_t from, note; // The number of a place.
  uint32_t step : 24;  // The number of a name.
  uint32_t colour : 6, variant : 2;
} WalkEntry;

typedef LIST_OF(WalkEntry) WalkEntries;

typedef struct {
  HeapRef object, thread;
  HeapRootKind kind;
  const Name *name;
} WalkRoot;

typedef struct {
  const HeapGraph *graph;
  Kinds *kinds;
  Scratch scratch; // Has the places, and what the finder makes of them.
  Places places;
  Amount live;                      // In the heap alone.
  uint64_t classes;                 // How many class objects are among that,
  LIST_OF(const Kind *) unloadable; // and those that have a loader that could go.
  Amount by_colour[COLOUR_END];     // After `walk_colour`, like the next.
  uint64_t buffer_bytes_by_colour[COLOUR_END];
  LIST_OF(Inroad *) inroads; // After `walk_colour` and `walk_fence`, in the order met.

  // The rest is private.
  Scratch mark_table;
  uint8_t *marks; // By reference, less `graph->first`.
  LIST_OF(WalkRoot) roots;
  WalkEntries spare_queue; // The first walk leaves its memory to the second.
  Table inroads_by_key;
  uint32_t turn;
  bool failed;
} Walk;

// Returns false if the system has no room. Close it in either case.
__attribute__((warn_unused_result)) bool walk_open(Walk *walk, const HeapGraph *graph, Kinds *kinds);
void walk_close(Walk *walk);

// The three walks. Each returns false if memory ran out. An observer may be NULL.

// Makes the places and counts what is in them. It comes first, and once.
__attribute__((warn_unused_result)) bool walk_count(Walk *walk, WalkObserver *observer);

// Comes next, if at all. Gives the *territory* of each pile that has a colour that colour: its holders, and all whose
// shortest path leads through them. Notes every reference that crosses into one, other than to a holder.
__attribute__((warn_unused_result)) bool walk_colour(Walk *walk, WalkObserver *observer);

// Colours all that can be reached without passing the fence as outside, and notes every reference that it stops.
__attribute__((warn_unused_result)) bool walk_fence(Walk *walk, WalkFence *fence);

// How many entries of a collection an object has in itself: the elements of an array, or 1 for a node that is in use.
static inline uint32_t walk_entries_in(const HeapObject *object, const Kind *kind) {
  uint32_t entries = 0;
  for (uint32_t i = 0; kind->form == HEAP_REFERENCE_ARRAY && !kind->is_node && i < object->length; i++)
    entries += object->words[i] != 0;
  return entries + ((kind->key_word != NO_WORD && object->words[kind->key_word]) ||
                    (kind->value_word != NO_WORD && object->words[kind->value_word]));
}

static inline const Kind *walk_kind_of(const Walk *walk, HeapRef object) {
  return kinds_examine(walk->kinds, walk->graph, object).kind;
}

static inline uint8_t *walk_mark(const Walk *walk, HeapRef object) { return &walk->marks[object - walk->graph->first]; }
static inline Colour walk_colour_of(const Walk *walk, HeapRef object) { return *walk_mark(walk, object) % COLOUR_END; }

// Spreads over the objects of some colours, and marks them as flooded. It does not enter holders. Set the first member
// and zero the rest.
typedef struct {
  uint64_t colours; // A bit for each.
  HeapRefs flooded;
  Amount amount;
  uint64_t native_bytes; // The part of `amount` that is outside the heap.
} Flood;

// Adds all that `sources` lead to, unless that is more than `most_bytes`: then it adds nothing, and returns false.
bool walk_flood(Walk *walk, Flood *flood, const HeapRefs *sources, uint64_t most_bytes);

// Takes the marks off again, and frees the list.
void walk_end_flood(Walk *walk, Flood *flood);
