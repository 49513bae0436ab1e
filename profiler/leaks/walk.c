// A breadth-first search. Each entry of its queue says from which place and by which step an object was reached, and
// the object's own place follows when its type has been read.
//
// Roots come in tiers, and each tier is searched to its end before the next begins, so that an object held both by a
// static and by a local variable is blamed on the static. Each thread and each variable is a tier of its own, so that
// one in an outer frame, whose chain names the fields that matter, wins over a library's temporaries.
//
// A reference with a queue has an owner that will hear when its referent dies, and let go of it: a weak map, a cleaner.
// Such a *wrapper* is put off until all else is known. If its referent is dead by then, what it holds is leaving,
// unless that leads to the referent itself. The referents of soft references come last of all.
#include "profiler/leaks/walk.h"

#include "gc/memory.h"
#include "profiler/leaks/piles.h"

#include <malloc.h>
#include <string.h>
#include <unistd.h>

enum {
  SCRATCH_BYTES = 512 << 20,
  LEAST_COMPACTED = 1 << 12,
  LEAST_HUGE_LIST_BYTES = 4 << 20,
  LEAST_DIGESTED_ARRAY_BYTES = 1024,
  WRAPPER_ROUNDS = 3
};

typedef enum { COUNTING, COLOURING, FENCING } Purpose;

typedef struct {
  Place *place;
  uint64_t bytes;
} Charge;

typedef struct {
  Walk *walk;
  const HeapGraph *graph;
  uint8_t *marks; // By reference.
  Purpose purpose;
  WalkObserver *observer;
  WalkFence *fence;
  const Name *element, *class_step;
  WalkEntries queue, wrappers, soft_referents;
  uint32_t next, longest_queue; // In the queue.
  HeapRef thread;
  bool on_stack, soft, in_wrappers, abandoned;
  LIST_OF(Charge) charges; // Of the abandoned wrapper that is being searched.
} Walker;

// Lists that follow the size of the heap must not end the process when memory is short.
static bool make_room(Walk *walk, void **items, uint32_t *capacity, size_t item_bytes) {
  uint32_t wanted = *capacity > UINT32_MAX / 3 * 2 ? UINT32_MAX : *capacity / 2 * 3 + 16;
  void *larger = wanted > *capacity && !walk->failed ? reallocarray(*items, wanted, item_bytes) : NULL;
  if ((walk->failed = !larger))
    return false;
  *items = larger, *capacity = wanted;
  // The advice covers all of the block's mapping, since one that it split could only grow by being copied.
  size_t head_bytes = (uintptr_t)larger % (size_t)getpagesize();
  if (wanted * item_bytes >= LEAST_HUGE_LIST_BYTES)
    gc_prefer_huge_pages((uint8_t *)larger - head_bytes, head_bytes + malloc_usable_size(larger));
  return true;
}

#define TRY_ADD(walk, list, ...) \
  do { \
    if ((list)->count < (list)->capacity || \
        make_room(walk, (void **)&(list)->items, &(list)->capacity, sizeof *(list)->items)) \
      (list)->items[(list)->count++] = (__VA_ARGS__); \
  } while (0)

// Roots.

typedef struct {
  HeapRootVisitor visitor;
  Walk *walk;
  const char *text;
  const Name *name; // Of that text.
} RootLister;

static void list_root(HeapRootVisitor *visitor, HeapRef object, const HeapRoot *root) {
  RootLister *self = (RootLister *)visitor;
  Walk *walk = self->walk;
  const char *text = root->kind == HEAP_ROOT_CLASS ? "loaded class" : root->name;
  if (text != self->text)
    self->text = text, self->name = kinds_name(walk->kinds, STEP_ROOT, java_chain_name(text).chars);
  // A frame holds the class of its code, and through that the statics of a loader that is not permanent.
  bool lasting = root->kind == HEAP_ROOT_STACK && walk_kind_of(walk, object)->is_class;
  TRY_ADD(walk, &walk->roots, (WalkRoot){object, root->thread, lasting ? HEAP_ROOT_GLOBAL : root->kind, self->name});
}

bool walk_open(Walk *walk, const HeapGraph *graph, Kinds *kinds) {
  *walk = (Walk){.graph = graph, .kinds = kinds, .places.scratch = &walk->scratch};
  size_t mark_count = (size_t)graph->end - graph->first + 1;
  if (!scratch_open_huge(&walk->mark_table, mark_count + sizeof(uint64_t)) ||
      !scratch_open_huge(&walk->scratch, SCRATCH_BYTES))
    return false;
  walk->marks = SCRATCH_NEW(&walk->mark_table, uint8_t, mark_count);
  places_start(&walk->places, mark_count);
  kinds_prepare(kinds, graph);
  graph->visit_roots(graph, &(RootLister){.visitor = {list_root}, .walk = walk}.visitor);
  return !walk->failed;
}

static void forget_inroads(Walk *walk) {
  for (uint32_t i = 0; i < walk->inroads.count; i++)
    free(walk->inroads.items[i]->targets.items);
  walk->inroads.count = 0;
  table_clear(&walk->inroads_by_key);
}

void walk_close(Walk *walk) {
  forget_inroads(walk);
  free(walk->inroads.items);
  free(walk->roots.items);
  free(walk->spare_queue.items);
  free(walk->unloadable.items);
  places_free(&walk->places);
  scratch_close(&walk->mark_table);
  scratch_close(&walk->scratch);
}

// One object.

static void cross(Walker *self, WalkEntry edge, Colour to_colour) {
  Walk *walk = self->walk;
  uint64_t key =
      (((uint64_t)edge.from * KINDS_MAX_NAMES + edge.step) * COLOUR_END + edge.colour) * COLOUR_END + to_colour;
  Inroad *inroad = table_get(&walk->inroads_by_key, key);
  if (!inroad) {
    if ((walk->failed |= scratch_is_low(&walk->scratch)))
      return;
    inroad = SCRATCH_NEW(&walk->scratch, Inroad, 1);
    *inroad = (Inroad){.from = walk->places.all[edge.from],
                       .step = walk->kinds->names.items[edge.step],
                       .thread = self->thread,
                       .on_stack = self->on_stack,
                       .from_colour = edge.colour,
                       .to_colour = to_colour};
    table_put(&walk->inroads_by_key, key, inroad);
    LIST_ADD(&walk->inroads, inroad);
  }
  inroad->many_threads |= inroad->thread != self->thread;
  HeapRefs *targets = &inroad->targets;
  if (targets->count == 0 || targets->items[targets->count - 1] != edge.object)
    TRY_ADD(walk, targets, edge.object);
}

// Behind a fence an object is marked only when its turn comes, so that every reference to one that is stopped shows.
static inline bool is_news(const Walker *self, HeapRef target, Colour from_colour) {
  uint8_t mark = self->marks[target];
  return mark == COLOUR_UNSEEN || (mark >= COLOUR_FIRST && mark < MARK_HOLDER && mark != from_colour);
}

GC_INLINE void follow(Walker *self, WalkEntry edge) {
  uint8_t *mark = &self->marks[edge.object];
  if (*mark == COLOUR_UNSEEN) {
    *mark = self->purpose == FENCING ? COLOUR_UNSEEN : edge.colour;
    TRY_ADD(self->walk, &self->queue, edge);
  } else if (!self->soft && is_news(self, edge.object, edge.colour)) {
    cross(self, edge, *mark);
  }
}

// The referent of a final reference is held strongly from when it is found dead until it has been finalized.
static inline bool holds_referent(const Kind *kind, const HeapObject *object) {
  return kind->strength == HEAP_FINAL && kind->enqueued_word != NO_WORD && object->words[kind->enqueued_word];
}

static void follow_referent(Walker *self, WalkEntry edge, const HeapObject *object, Kind *kind) {
  edge.object = object->words[kind->referent.word];
  if (!edge.object || (kind->strength != HEAP_SOFT && !holds_referent(kind, object)))
    return;
  edge.step = kinds_field(self->walk->kinds, self->graph, kind, &kind->referent)->number;
  if (kind->strength == HEAP_SOFT && !self->soft)
    TRY_ADD(self->walk, &self->soft_referents, edge);
  else
    follow(self, edge);
}

typedef struct {
  HeapRootVisitor visitor;
  Walker *walker;
  WalkEntry edge;
} FrameFollower;

static void follow_frame(HeapRootVisitor *visitor, HeapRef object, const HeapRoot *root) {
  FrameFollower *self = (FrameFollower *)visitor;
  if (self->walker->marks[object] != COLOUR_UNSEEN || self->walker->purpose == FENCING)
    return; // An inroad is noted by the field that has the same reference.
  self->edge.object = object;
  self->edge.step = kinds_name(self->walker->walk->kinds, STEP_ROOT, root->name)->number;
  follow(self->walker, self->edge);
}

// `edge` has all but its target and its step.
GC_INLINE void follow_all(Walker *self, WalkEntry edge, const HeapObject *object, Kind *kind) {
  if (kind->form == HEAP_REFERENCE_ARRAY) {
    edge.step = self->element->number;
    for (uint32_t i = 0; i < object->length; i++)
      if ((edge.object = object->words[i]))
        follow(self, edge);
  }
  for (KindField *field = kind->fields; field < kind->fields + kind->field_count; field++) {
    if ((edge.object = object->words[field->word]) && is_news(self, edge.object, edge.colour)) {
      edge.step = kinds_field(self->walk->kinds, self->graph, kind, field)->number;
      follow(self, edge);
    }
  }
  if (kind->strength != HEAP_STRONG)
    follow_referent(self, edge, object, kind);
  if ((edge.object = object->class_object)) {
    edge.step = self->class_step->number;
    follow(self, edge);
  }
}

static inline uint64_t native_bytes_of(const HeapGraph *graph, HeapRef object, const Kind *kind) {
  return kind->is_buffer ? graph->buffer_bytes(graph, object) : kind->metadata_bytes;
}

// A running majority vote, by bytes.
static void vote_for_thread(Place *place, HeapRef thread, uint64_t size_bytes) {
  place->many_threads |= place->thread && place->thread != thread;
  if (place->thread == thread)
    place->thread_lead_bytes += size_bytes;
  else if (place->thread_lead_bytes > size_bytes)
    place->thread_lead_bytes -= size_bytes;
  else
    place->thread = thread, place->thread_lead_bytes = size_bytes - place->thread_lead_bytes;
}

static inline bool is_worth_digesting(const Kind *kind, const HeapObject *object) {
  return kind->form == HEAP_DATA_ARRAY ? object->size_bytes >= LEAST_DIGESTED_ARRAY_BYTES
                                       : kind->form == HEAP_INSTANCE && !kind->name->library && !kind->is_class;
}

GC_INLINE void count(Walker *self, Way *way, const Sighting *it) {
  Place *place = it->place;
  uint64_t size_bytes = it->object->size_bytes + it->native_bytes;
  Amount *amount = self->soft ? &place->own.soft : &place->own.held;
  amount->objects++;
  amount->bytes += size_bytes;
  if (self->soft)
    return;
  self->walk->live.objects++;
  self->walk->live.bytes += it->object->size_bytes;
  self->walk->classes += it->kind->is_class;
  if (it->kind->is_unloadable)
    LIST_ADD(&self->walk->unloadable, it->kind);
  place->own.buffer_bytes += it->kind->is_buffer ? it->native_bytes : 0;
  place->folds += way->folds;
  if (way->folds && ++way->taken > place->loop->taken)
    place->loop = way;
  place->entries += walk_entries_in(it->object, it->kind);
  place->first = place->first ? place->first : it->ref;
  place->last = it->ref;
  if (self->thread)
    vote_for_thread(place, self->thread, size_bytes);
  if (self->abandoned)
    TRY_ADD(self->walk, &self->charges, (Charge){place, size_bytes});
  if (amount->objects <= PLACES_FEW_OBJECTS && self->graph->digest && is_worth_digesting(it->kind, it->object))
    place->own.digest += self->graph->digest(self->graph, it->ref);
}

GC_INLINE Colour colour(Walker *self, WalkEntry entry, const Way *way, const Sighting *it) {
  const Pile *pile = it->place->pile;
  if (self->soft)
    return COLOUR_OUTSIDE;
  Colour own = pile && pile->colour && !way->folds ? pile->colour : entry.colour;
  if (own != entry.colour)
    self->marks[entry.object] = own | MARK_HOLDER;
  self->walk->by_colour[own].objects++;
  self->walk->by_colour[own].bytes += it->object->size_bytes + it->native_bytes;
  self->walk->buffer_bytes_by_colour[own] += it->kind->is_buffer ? it->native_bytes : 0;
  return own;
}

// `way` is NULL if it has yet to be looked up.
GC_INLINE void visit(Walker *self, WalkEntry entry, const HeapObject *object, Kind *kind, Way *way) {
  Walk *walk = self->walk;
  if (!way &&
      !(way = places_step(&walk->places, entry.from, walk->kinds->names.items[entry.step], kind, entry.variant))) {
    walk->failed = true;
    return;
  }
  Sighting it = {entry.object, object,          kind,      way->to, native_bytes_of(self->graph, entry.object, kind),
                 self->soft,   self->abandoned, entry.note};
  if (self->purpose == COUNTING)
    count(self, way, &it);
  else if (self->purpose == COLOURING)
    entry.colour = colour(self, entry, way, &it);
  if (self->observer)
    self->observer->see(self->observer, &it);
  WalkEntry edge = {0, way->to->number, it.note, 0, entry.colour, 0};
  if (kind->has_frames)
    self->graph->visit_frames(self->graph, entry.object, &(FrameFollower){{follow_frame}, self, edge}.visitor);
  follow_all(self, edge, object, kind);
}

// The queue.

static bool is_wrapper(Walker *self, const HeapObject *object, const Kind *kind) {
  HeapRef queue = kind->queue_word == NO_WORD ? 0 : object->words[kind->queue_word];
  HeapRef referent = object->words[kind->referent.word];
  bool is_dropped = !referent && kind->drops_when_cleared; // Once it is in its queue, it no longer names that.
  if (!queue || self->soft || (!is_dropped && kinds_examine(self->walk->kinds, self->graph, queue).kind->is_no_queue))
    return false;
  // What a cleaner holds, the object that it cleans up after mostly holds too, and that is the better chain.
  return self->in_wrappers || kind->strength >= HEAP_FINAL || !referent || !self->marks[referent];
}

// Whether the object is to be visited now.
static bool passes_fence(Walker *self, WalkEntry entry, const Kind *kind) {
  uint8_t *mark = &self->marks[entry.object];
  bool is_new = *mark == COLOUR_UNSEEN;
  if (is_new)
    *mark = self->fence->stops(self->fence, entry.object, kind) ? COLOUR_FIRST : COLOUR_OUTSIDE;
  if (*mark == COLOUR_FIRST)
    cross(self, entry, COLOUR_FIRST);
  return is_new && *mark == COLOUR_OUTSIDE;
}

GC_INLINE void prefetch_marks(const Walker *self, const HeapObject *object, const Kind *kind) {
  for (uint32_t i = 0; i < kind->field_count; i++)
    if (object->words[kind->fields[i].word])
      __builtin_prefetch(&self->marks[object->words[kind->fields[i].word]]);
}

GC_INLINE void prefetch_queued(const Walker *self, uint32_t index) {
  if (index >= self->queue.count)
    return;
  const uint8_t *start =
      (const uint8_t *)(self->graph->records + (uintptr_t)self->queue.items[index].object * HEAP_RECORD_BYTES);
  __builtin_prefetch(start);
  __builtin_prefetch(start + GC_CACHE_LINE_BYTES / 2);
}

// Each loop does one step for all the objects, so that their waits for memory overlap.
static void visit_batch(Walker *self, uint32_t count) {
  WalkEntry entries[HEAP_READ_BATCH];
  HeapRef refs[HEAP_READ_BATCH];
  HeapObject objects[HEAP_READ_BATCH];
  Kind *kinds[HEAP_READ_BATCH];
  Way *ways[HEAP_READ_BATCH];
  const WalkEntry *first = self->queue.items + self->next;
  for (uint32_t i = 0; i < count; i++)
    entries[i] = first[i], refs[i] = first[i].object;
  self->next += count;
  self->graph->read(self->graph, refs, count, objects);
  for (uint32_t i = 0; i < count; i++) {
    kinds[i] = kinds_of(self->walk->kinds, self->graph, objects[i].type);
    prefetch_marks(self, &objects[i], kinds[i]);
    ways[i] = places_known_way(&self->walk->places,
                               places_key(entries[i].from, entries[i].step, kinds[i], entries[i].variant));
  }
  for (uint32_t i = 0; i < count; i++) {
    prefetch_queued(self, self->next + i);
    if (self->purpose == FENCING && !passes_fence(self, entries[i], kinds[i]))
      continue;
    if (kinds[i]->strength != HEAP_STRONG && is_wrapper(self, &objects[i], kinds[i]))
      TRY_ADD(self->walk, &self->wrappers, entries[i]);
    else
      visit(self, entries[i], &objects[i], kinds[i], ways[i]);
  }
}

static void drain(Walker *self) {
  WalkEntries *queue = &self->queue;
  for (uint32_t left; (left = queue->count - self->next) > 0 && !self->walk->failed;) {
    // The queue is most of the memory of a search, so it slides down when it begins to touch more.
    if (queue->count > self->longest_queue && self->next >= LEAST_COMPACTED && self->next >= left / 4) {
      self->longest_queue = queue->count;
      memmove(queue->items, queue->items + self->next, left * sizeof *queue->items);
      queue->count = left, self->next = 0;
    }
    visit_batch(self, left < HEAP_READ_BATCH ? left : HEAP_READ_BATCH);
  }
  queue->count = self->next = 0;
}

// The tiers.

// The variables of one method that have one type are told apart, as far as there are variants.
static uint32_t choose_variant(Walker *self, const WalkRoot *root) {
  Walk *walk = self->walk;
  const Kind *kind = walk_kind_of(walk, root->object);
  for (uint32_t variant = 0; variant < 3; variant++) {
    const Way *way = places_step(&walk->places, 0, root->name, kind, variant);
    if (way && way->to->root_turn != walk->turn) {
      way->to->root_turn = walk->turn;
      return variant;
    }
  }
  return 3;
}

static void search_tier(Walker *self, HeapRootKind tier) {
  Walk *walk = self->walk;
  self->on_stack = tier == HEAP_ROOT_STACK;
  for (size_t i = 0; i < walk->roots.count; i++) {
    const WalkRoot *root = &walk->roots.items[i];
    if (root->kind != tier)
      continue;
    WalkEntry entry = {.object = root->object, .step = root->name->number, .colour = COLOUR_OUTSIDE};
    HeapRef thread = tier == HEAP_ROOT_THREAD ? root->object : root->thread;
    if (thread != self->thread)
      drain(self);
    walk->turn += thread != self->thread;
    self->thread = thread;
    if (tier == HEAP_ROOT_THREAD && self->marks[root->object] == MARK_FLOODED)
      self->marks[root->object] = COLOUR_UNSEEN;
    if (tier == HEAP_ROOT_STACK && self->marks[root->object] == COLOUR_UNSEEN)
      entry.variant = choose_variant(self, root);
    follow(self, entry);
    if (tier >= HEAP_ROOT_THREAD)
      drain(self);
  }
  drain(self);
  self->thread = 0;
  walk->turn++;
}

static void search_wrapper(Walker *self, WalkEntry entry, const Examined *it) {
  HeapRef referent = it->object.words[it->kind->referent.word];
  self->abandoned = !referent || (!self->marks[referent] && !holds_referent(it->kind, &it->object));
  self->charges.count = 0;
  uint32_t classes_before = self->walk->unloadable.count;
  visit(self, entry, &it->object, it->kind, NULL);
  drain(self);
  bool leaves = referent ? !self->marks[referent] : it->kind->drops_when_cleared;
  for (uint32_t i = 0; leaves && i < self->charges.count; i++) {
    self->charges.items[i].place->own.leaving_bytes += self->charges.items[i].bytes;
    self->charges.items[i].place->leaving += i == 0;
  }
  if (leaves)
    self->walk->unloadable.count = classes_before;
  self->abandoned = false;
}

// One wrapper may hold another's referent, so those whose referents are alive go first.
static void search_wrappers(Walker *self) {
  WalkEntries *wrappers = &self->wrappers;
  self->in_wrappers = true;
  for (uint32_t round = 1, kept = 0; wrappers->count > 0; round++, wrappers->count = kept, kept = 0) {
    for (uint32_t i = 0; i < wrappers->count; i++) {
      WalkEntry entry = wrappers->items[i];
      Examined it = kinds_examine(self->walk->kinds, self->graph, entry.object);
      HeapRef referent = it.object.words[it.kind->referent.word];
      if (round < WRAPPER_ROUNDS && referent && !self->marks[referent])
        wrappers->items[kept++] = entry;
      else
        search_wrapper(self, entry, &it);
    }
  }
}

static bool search(Walk *walk, Walker self) {
  self.walk = walk;
  self.graph = walk->graph;
  self.queue = walk->spare_queue;
  walk->spare_queue = (WalkEntries){0};
  self.marks = walk->marks - walk->graph->first;
  self.element = kinds_name(walk->kinds, STEP_ELEMENT, "");
  self.class_step = kinds_name(walk->kinds, STEP_CLASS, "");
  if (self.purpose != COUNTING) {
    memset(walk->marks, 0, (size_t)walk->graph->end - walk->graph->first + 1);
    forget_inroads(walk);
  }
  // The library has lists of all threads, which would otherwise seem to hold them.
  for (size_t i = 0; i < walk->roots.count; i++)
    if (walk->roots.items[i].kind == HEAP_ROOT_THREAD)
      self.marks[walk->roots.items[i].object] = MARK_FLOODED;
  for (HeapRootKind tier = HEAP_ROOT_CLASS; tier <= HEAP_ROOT_STACK; tier++)
    search_tier(&self, tier);
  self.on_stack = false;
  search_wrappers(&self);
  self.soft = true;
  for (uint32_t i = 0; self.purpose == COUNTING && i < self.soft_referents.count; i++)
    follow(&self, self.soft_referents.items[i]);
  drain(&self);
  if (self.purpose == COUNTING)
    walk->spare_queue = self.queue;
  else
    free(self.queue.items);
  free(self.wrappers.items);
  free(self.soft_referents.items);
  free(self.charges.items);
  return !walk->failed;
}

bool walk_count(Walk *walk, WalkObserver *observer) {
  if (!search(walk, (Walker){.purpose = COUNTING, .observer = observer}))
    return false;
  places_sum(&walk->places);
  return true;
}

bool walk_colour(Walk *walk, WalkObserver *observer) {
  return search(walk, (Walker){.purpose = COLOURING, .observer = observer});
}

bool walk_fence(Walk *walk, WalkFence *fence) { return search(walk, (Walker){.purpose = FENCING, .fence = fence}); }

// Floods.

static inline void wet(Walk *walk, Flood *flood, HeapRef object) {
  uint8_t *mark = walk_mark(walk, object);
  if (*mark >= COLOUR_END || !(flood->colours >> *mark & 1))
    return;
  *mark |= MARK_FLOODED;
  TRY_ADD(walk, &flood->flooded, object);
}

static void spread(Walk *walk, Flood *flood, HeapRef ref, const HeapObject *object) {
  const Kind *kind = kinds_of(walk->kinds, walk->graph, object->type);
  uint64_t native_bytes = native_bytes_of(walk->graph, ref, kind);
  flood->amount.objects++;
  flood->amount.bytes += object->size_bytes + native_bytes;
  flood->native_bytes += native_bytes;
  for (uint32_t i = 0; kind->form == HEAP_REFERENCE_ARRAY && i < object->length; i++)
    if (object->words[i])
      wet(walk, flood, object->words[i]);
  for (uint32_t i = 0; i < kind->field_count; i++)
    if (object->words[kind->fields[i].word])
      wet(walk, flood, object->words[kind->fields[i].word]);
  if (holds_referent(kind, object) && object->words[kind->referent.word])
    wet(walk, flood, object->words[kind->referent.word]);
  if (object->class_object)
    wet(walk, flood, object->class_object);
}

static void dry(Walk *walk, Flood *flood, uint32_t first) {
  for (; flood->flooded.count > first; flood->flooded.count--)
    *walk_mark(walk, flood->flooded.items[flood->flooded.count - 1]) &= ~MARK_FLOODED;
}

bool walk_flood(Walk *walk, Flood *flood, const HeapRefs *sources, uint64_t most_bytes) {
  Flood before = *flood;
  for (uint32_t i = 0; i < sources->count; i++)
    wet(walk, flood, sources->items[i]);
  for (uint32_t next = before.flooded.count, left; (left = flood->flooded.count - next) > 0;) {
    HeapObject objects[HEAP_READ_BATCH];
    uint32_t count = left < HEAP_READ_BATCH ? left : HEAP_READ_BATCH;
    walk->graph->read(walk->graph, flood->flooded.items + next, count, objects);
    for (uint32_t i = 0; i < count; i++)
      spread(walk, flood, flood->flooded.items[next++], &objects[i]);
    if (flood->amount.bytes - before.amount.bytes > most_bytes) {
      dry(walk, flood, before.flooded.count);
      flood->amount = before.amount;
      flood->native_bytes = before.native_bytes;
      return false;
    }
  }
  return true;
}

void walk_end_flood(Walk *walk, Flood *flood) {
  dry(walk, flood, 0);
  free(flood->flooded.items);
  flood->flooded = (HeapRefs){0};
}
