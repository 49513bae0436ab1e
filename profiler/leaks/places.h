// A heap summed up as a tree. A *place* is a way to get to objects: the same fields and types from the same kind of
// root, whatever the objects and array indices. All the entries of a map are in one place, and their keys in another.
//
// A step that goes round a loop, such as a list's `next`, *folds*: it leads back to an earlier place. So the tree stays
// shallow, however long the paths are.
#pragma once

#include "profiler/leaks/kinds.h"

enum { PLACES_MAX_DEPTH = 100, PLACES_MAX = 1 << 19, PLACES_FEW_OBJECTS = 1024 };

typedef struct {
  uint64_t objects, bytes; // The bytes include what the objects own outside the heap.
} Amount;

static inline void amount_add(Amount *sum, Amount more) {
  sum->objects += more.objects;
  sum->bytes += more.bytes;
}

// What a walk counts in a place, and `places_sum` adds up for all that is at or below it.
typedef struct {
  Amount held;
  uint64_t buffer_bytes;  // The part of `held` that is in direct and mapped buffers.
  uint64_t leaving_bytes; // The part that goes as soon as the collector has cleared some references.
  Amount soft;            // What only soft references hold. It is no part of `held`.
  uint64_t digest;        // Of the primitive contents of the objects in places that have few.
} Contents;

typedef struct Place Place;

// A step out of a place, and where it leads.
typedef struct Way {
  uint64_t key;
  struct Way *next; // In its bucket.
  Place *from, *to;
  const Name *step;
  bool folds;
  uint64_t taken; // How often, if it folds.
} Way;

struct Place {
  Place *parent, *first_child, *next_sibling; // The parent of a root is `Places.top`, which has none.
  const Name *step;
  const Kind *kind; // Of its first object.
  uint32_t number, depth;
  // Two hashes that are the same from one search to the next. The first is of the whole path. The second, its
  // *custody*, is of the last static, root or field outside the JDK and the steps since, so it holds when the path
  // there changes.
  uint64_t key, custody;

  Contents own, total;
  uint64_t folds;      // How many of its objects came round a loop.
  const Way *loop;     // The way by which most did.
  uint64_t entries;    // The elements of its arrays, or how many of its nodes are in use.
  uint64_t leaving;    // How many of its objects are references that are about to be cleared.
  HeapRef first, last; // Two of its objects.
  HeapRef thread;      // The thread that holds most of its bytes, if they hang from threads.
  uint64_t thread_lead_bytes;
  bool many_threads;
  uint32_t root_turn; // Of the last thread that had a root here.

  // `places_sum` sets these. A *holder* is a collection, an array, the head of a *run* of objects that link to each
  // other, or a set of like roots. Its `entries` and `leaving` then count those of its insides too.
  bool is_holder, is_run, is_roots;
  bool is_inside; // It is a part of the holder above it, as a map's table and nodes are.
  uint64_t run_objects;

  struct Pile *pile; // The pile that it is the holder of, or NULL.
};

// Set `scratch`, zero the rest, and call `places_start`.
typedef struct {
  Scratch *scratch;
  Place *top;
  Place **all; // By number. A place comes after its parent.
  uint32_t count;
  Way **buckets; // They are in `scratch` and never grow, since every walk makes them anew.
  uint32_t bucket_bits;
  Table by_custody;
} Places;

void places_start(Places *places, size_t most_objects);
void places_free(Places *places);

// Names the way from the place of one number, by the step of another, to an object of `kind`. Roots of one name and
// type that differ in `variant`, which is below 4, get places of their own.
static inline uint64_t places_key(uint32_t from, uint32_t step, const Kind *kind, uint32_t variant) {
  return (((uint64_t)(from << 2 | variant) * KINDS_MAX_NAMES + step) * KINDS_MAX_NAMES + kind->name->number) << 1 |
         kind->is_class;
}

static inline Way **places_bucket(const Places *places, uint64_t key) {
  return &places->buckets[hash_index(key, places->bucket_bits)];
}

// NULL if it has never been taken.
static inline Way *places_known_way(const Places *places, uint64_t key) {
  Way *way = *places_bucket(places, key);
  while (way && way->key != key)
    way = way->next;
  return way;
}

// The same, but it makes a new one, if there is room.
Way *places_step(Places *places, uint32_t from, const Name *step, const Kind *kind, uint32_t variant);

// After a walk, finds the holders and adds up the totals.
void places_sum(Places *places);

// What is at or below a place and is there to stay.
static inline uint64_t place_kept_bytes(const Place *place) {
  return place->total.held.bytes - place->total.leaving_bytes;
}

// How many objects have it as a holder of theirs: the maps, not their entries.
static inline uint64_t place_owners(const Place *place) {
  return place->is_roots ? 1 : place->own.held.objects - place->folds;
}

// Whether it has the objects of several running threads.
bool place_is_threads(const Place *place);

// The holder that a place is a part of, or else the place itself.
static inline const Place *place_collection(const Place *place) {
  while (place->is_inside)
    place = place->parent;
  return place;
}
