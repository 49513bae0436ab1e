// A run has three passes. The first is a breadth-first search, which leaves every object in the queue, in the order
// found. It keeps no parent pointers: parents come in the same order as their children, so two bits an object tell
// them. The second pass reads those bits backward and flags the ancestors of the samples. The third repeats the search
// among the flagged objects alone, which finds each by the same parent as before, and only now asks for names.
//
// Roots come in tiers, and each tier is searched to its end before the next begins, so that an object held both by a
// static and by a local variable is blamed on the static. On stacks each root is a tier of its own, so that a variable
// in an outer frame, whose chain names the fields that matter, wins over a library's temporaries.
#include "profiler/leaks/heap_search.h"

#include "profiler/leaks/sample_marker.h"
#include "profiler/text.h"

#include <stdio.h>
#include <string.h>

const char SOFT_ROOT_NAME[] = "soft reference";

typedef enum { TIER_STATIC, TIER_LASTING, TIER_STACK, TIER_SOFT } Tier;

enum {
  COLOUR_UNLINKED = 1, // Between the second pass and the third: on a path, and not yet in the tree.
  PREFETCH_DISTANCE = 8,
  CACHE_SIZE = 256,
};

bool heap_search_open(HeapSearch *search, RootNamer *name_root) {
  GcRange range = gc_heap_range();
  size_t most = (size_t)range.end - range.first + 1, words = most / 64 + 1;
  *search = (HeapSearch){.name_root = name_root, .first = range.first};
  if (!scratch_open(&search->colour_table, gc_align(most)) ||
      !scratch_open(&search->tables, 2 * gc_align(most * sizeof(GcRef)) + 3 * words * sizeof(uint64_t)))
    return false;
  search->colours = SCRATCH_NEW(&search->colour_table, Colour, most);
  search->queue = SCRATCH_NEW(&search->tables, GcRef, most);
  search->soft_referents = SCRATCH_NEW(&search->tables, GcRef, most);
  search->history = SCRATCH_NEW(&search->tables, uint64_t, 2 * words);
  search->on_path = SCRATCH_NEW(&search->tables, uint64_t, words);
  return true;
}

void heap_search_close(HeapSearch *search) {
  scratch_close(&search->tables);
  scratch_close(&search->colour_table);
}

void heap_search_reset(HeapSearch *search) {
  scratch_zero(&search->colour_table);
  memset(search->by_colour, 0, sizeof search->by_colour);
}

bool heap_search_cut(HeapSearch *search, GcRef object) {
  Colour *colour = heap_search_colour(search, object);
  bool fresh = *colour == 0;
  *colour = COLOUR_ROOTS;
  return fresh;
}

static bool bit_get(const uint64_t *bits, size_t index) { return bits[index / 64] >> index % 64 & 1; }
static void bit_set(uint64_t *bits, size_t index) { bits[index / 64] |= (uint64_t)1 << index % 64; }

// Visits the edges that keep objects alive, the last of them through the table of owners. Returns a soft reference's
// referent, which is not among them.
static inline __attribute__((always_inline)) GcRef scan(GcRef object, GcFieldVisitor *visit, void *state) {
  GcTypeId id = gc_type_id(object);
  const GcRef *referent = gc_visit_fields(object, visit, state);
  if (gc_type_owner(id) != GC_NULL)
    visit(state, &gc_type_owners[id]);
  return referent && gc_type(id)->kind == GC_KIND_SOFT ? *referent : GC_NULL;
}

// Roots.

static Text type_name(GcRef object) { return chain_name_of(gc_type_name(gc_type_id(object)).text); }

// Names are slow to make, and stacks have many objects of few types.
typedef struct {
  GcTypeId type;
  bool is_mirror;
} KnownType;

static bool is_mirror(GcRef object, KnownType *cache) {
  GcTypeId type = gc_type_id(object);
  KnownType *known = &cache[type % CACHE_SIZE];
  if (known->type != type)
    *known = (KnownType){type, chain_name_is_mirror(gc_type_name(type).text)};
  return known->is_mirror;
}

static Tier tier_of(const GcRoot *root, GcRef object, KnownType *cache) {
  switch (root->kind) {
  case GC_ROOT_TYPE: return TIER_STATIC;
  case GC_ROOT_LOCAL:
  case GC_ROOT_MONITOR: return TIER_STACK;
  // A frame holds the class of its code, and through that the statics of a loader that is not permanent.
  case GC_ROOT_STACK: return is_mirror(object, cache) ? TIER_LASTING : TIER_STACK;
  default: return TIER_LASTING;
  }
}

static GcName root_name(const HeapSearch *search, const GcRoot *root) {
  static const char *const by_kind[] = {
      [GC_ROOT_GLOBAL] = "global variable",    [GC_ROOT_TYPE] = "loaded class",
      [GC_ROOT_HANDLE] = "global handle",      [GC_ROOT_THREAD] = "running thread",
      [GC_ROOT_STACK] = "local variable",      [GC_ROOT_LOCAL] = "local handle",
      [GC_ROOT_MONITOR] = "held lock",         [GC_ROOT_PIN] = "pin",
      [GC_ROOT_PENDING] = "pending reference",
  };
  GcName name;
  snprintf(name.text, sizeof name.text, "%s", root->name ? root->name : by_kind[root->kind]);
  if (search->name_root)
    search->name_root(root, &name);
  return name;
}

typedef struct {
  GcRootVisitor visitor;
  Tier tier;
  void (*visit)(void *state, GcRef object, const GcRoot *root);
  void *state;
  KnownType cache[CACHE_SIZE];
} TierVisitor;

static void visit_if_in_tier(GcRootVisitor *visitor, GcRef *slot, const GcRoot *root) { // NOLINT(*non-const-parameter)
  TierVisitor *self = (TierVisitor *)visitor;
  if (tier_of(root, *slot, self->cache) == self->tier)
    self->visit(self->state, *slot, root);
}

static void visit_tier(const HeapSearch *search, TierVisitor visitor) {
  static const GcRoot soft_root = {.kind = GC_ROOT_GLOBAL, .name = SOFT_ROOT_NAME};
  visitor.visitor.visit = visit_if_in_tier;
  if (visitor.tier != TIER_SOFT)
    gc_visit_roots(&visitor.visitor);
  else
    for (size_t i = 0; i < search->soft_count; i++)
      visitor.visit(visitor.state, search->soft_referents[i], &soft_root);
}

typedef struct {
  const HeapSearch *search;
  const Shape *shape;
  GcObjectVisitor *visitor;
} ShapeFilter;

static void visit_if_of_shape(void *state, GcRef object, const GcRoot *root) {
  const ShapeFilter *filter = state;
  if (strcmp(root_name(filter->search, root).text, filter->shape->name) == 0 &&
      strcmp(type_name(object).chars, filter->shape->type) == 0)
    filter->visitor->visit(filter->visitor, object);
}

void heap_search_visit_roots(const HeapSearch *search, const Shape *shape, GcObjectVisitor *visitor) {
  ShapeFilter filter = {search, shape, visitor};
  for (Tier tier = TIER_STATIC; tier < TIER_SOFT; tier++)
    visit_tier(search, (TierVisitor){.tier = tier, .visit = visit_if_of_shape, .state = &filter});
}

// The first pass.

static inline bool enqueue(HeapSearch *search, GcRef object) {
  Colour *colour = heap_search_colour(search, object);
  if (*colour)
    return false;
  *colour = COLOUR_ROOTS;
  search->queue[search->queued++] = object;
  return true;
}

static void enqueue_root(void *search, GcRef object, const GcRoot *root) {
  (void)root;
  enqueue(search, object);
}

static inline void enqueue_child(void *state, const GcRef *slot) {
  HeapSearch *search = state;
  if (enqueue(search, *slot))
    bit_set(search->history, search->history_bits++);
}

// The time of a search goes into cache misses: first on an object, then on the colours of what it refers to. The queue
// tells both in advance.
static inline __attribute__((always_inline)) void prefetch(HeapSearch *search, size_t next) {
  if (next + 2 * PREFETCH_DISTANCE >= search->queued)
    return;
  __builtin_prefetch(gc_address(search->queue[next + 2 * PREFETCH_DISTANCE]));
  GcRef soon = search->queue[next + PREFETCH_DISTANCE];
  const GcType *type = gc_type(gc_type_id(soon));
  for (uint32_t i = 0; i < type->reference_count; i++)
    if (*gc_field(soon, type->reference_offsets[i]) != GC_NULL)
      __builtin_prefetch(heap_search_colour(search, *gc_field(soon, type->reference_offsets[i])));
}

static void drain(HeapSearch *search, size_t next, Amount *reached) {
  for (; next < search->queued; next++) {
    GcRef object = search->queue[next];
    prefetch(search, next);
    if (sample_marker_is_sample(gc_mark(object)))
      bit_set(search->on_path, next);
    reached->bytes += gc_object_size_bytes(object);
    reached->objects++;
    GcRef referent = scan(object, enqueue_child, search);
    if (referent != GC_NULL && reached != &search->soft)
      search->soft_referents[search->soft_count++] = referent;
    search->history_bits++;
  }
}

// The second pass, over the objects of one tier.
static void flag_ancestors(HeapSearch *search, size_t first_bit) {
  size_t parent = search->queued, child = search->queued;
  for (size_t bit = search->history_bits; bit-- > first_bit;) {
    if (!bit_get(search->history, bit)) {
      if (bit_get(search->on_path, --parent)) // All its children come later, so they have been seen.
        *heap_search_colour(search, search->queue[parent]) |= COLOUR_UNLINKED;
    } else if (bit_get(search->on_path, --child)) {
      if (!bit_get(search->on_path, parent))
        *heap_search_colour(search, search->queue[parent]) |= COLOUR_UNLINKED;
      bit_set(search->on_path, parent);
    }
  }
}

// The first two passes, from the roots that fill the queue from `first` on.
static void find_paths(HeapSearch *search, size_t first, Amount *reached) {
  size_t first_bit = search->history_bits;
  drain(search, first, reached);
  flag_ancestors(search, first_bit);
}

// The third pass.

typedef struct {
  const Shape *from;
  GcTypeId holder, target;
  uint32_t offset;
  Shape *step;
} CachedStep;

typedef struct {
  HeapSearch *search;
  ChainTree *tree;
  Link **links;
  Link *head, *tail; // The queue. `head` is being scanned.
  CachedStep cache[CACHE_SIZE];
} Linker;

static bool claim(const Linker *linker, GcRef object) {
  Colour *colour = heap_search_colour(linker->search, object);
  if (*colour != (COLOUR_ROOTS | COLOUR_UNLINKED) || scratch_is_low(linker->tree->scratch))
    return false;
  *colour = COLOUR_ROOTS;
  return true;
}

static Link *add_link(Linker *linker, Link *from, Shape *step, GcRef object) {
  Link *link = chain_tree_link(linker->tree, from, step, object);
  *(linker->head ? &linker->tail->next : &linker->head) = link;
  return linker->tail = link;
}

static void link_root(void *state, GcRef object, const GcRoot *root) {
  Linker *linker = state;
  if (!claim(linker, object))
    return;
  GcName name = root_name(linker->search, root);
  add_link(linker, NULL, chain_tree_step(linker->tree, NULL, STEP_ROOT, name.text, type_name(object).chars), object);
}

// An offset that no field has stands for an element, and 0 for the edge to the owner.
static Shape *name_step(ChainTree *tree, Shape *from, GcTypeId holder, uint32_t offset, GcRef target) {
  Text type = type_name(target);
  if (offset < GC_FIELDS_OFFSET)
    return chain_tree_step(tree, from, offset == 0 ? STEP_CLASS : STEP_ELEMENT, "", type.chars);
  GcName field = gc_field_name(holder, offset);
  bool is_static = chain_name_is_mirror(from->type) && strstr(field.text, "java.lang.Class.") != field.text;
  return chain_tree_step(tree, from, is_static ? STEP_STATIC : STEP_FIELD, chain_name_of(field.text).chars, type.chars);
}

static inline void link_child(void *state, const GcRef *slot) {
  GcRef target = *slot;
  Linker *linker = state;
  if (!claim(linker, target))
    return;
  Link *from = linker->head;
  GcTypeId holder = gc_type_id(from->object), type = gc_type_id(target);
  bool owner = slot == &gc_type_owners[holder], element = !owner && gc_type(holder)->kind == GC_KIND_REFERENCE_ARRAY;
  uint32_t offset = owner ? 0 : element ? 1 : (uintptr_t)slot - (uintptr_t)gc_address(from->object);
  CachedStep *cached = &linker->cache[((uintptr_t)from->shape / 8 + offset + 31 * type) % CACHE_SIZE];
  if (cached->from != from->shape || cached->holder != holder || cached->target != type || cached->offset != offset)
    *cached =
        (CachedStep){from->shape, holder, type, offset, name_step(linker->tree, from->shape, holder, offset, target)};
  Link *link = add_link(linker, from, cached->step, target);
  if (element && link->parent == from)
    link->index = slot - (const GcRef *)gc_array_elements(from->object);
}

// Links what the roots in the queue lead to.
static void link_paths(Linker *linker) {
  while (linker->head) {
    Link *link = linker->head;
    scan(link->object, link_child, linker);
    linker->head = link->next;
    GcMark mark = gc_mark(link->object);
    if (sample_marker_is_sample(mark))
      linker->links[sample_marker_index(mark)] = link;
    else
      chain_tree_release(linker->tree, link);
  }
}

static void search_from_root(void *state, GcRef object, const GcRoot *root) {
  Linker *linker = state;
  HeapSearch *search = linker->search;
  if (!enqueue(search, object))
    return;
  find_paths(search, search->queued - 1, &search->strong);
  link_root(linker, object, root);
  link_paths(linker);
}

static void search_from_tier(Linker *linker, Tier tier) {
  HeapSearch *search = linker->search;
  size_t first = search->queued;
  visit_tier(search, (TierVisitor){.tier = tier, .visit = enqueue_root, .state = search});
  find_paths(search, first, tier == TIER_SOFT ? &search->soft : &search->strong);
  visit_tier(search, (TierVisitor){.tier = tier, .visit = link_root, .state = linker});
  link_paths(linker);
}

bool heap_search_run(HeapSearch *search, bool softly, ChainTree *tree, Link **links) {
  memset(search->history, 0, (search->history_bits / 64 + 1) * sizeof(uint64_t));
  memset(search->on_path, 0, (search->history_bits / 64 + 1) * sizeof(uint64_t));
  search->queued = search->soft_count = search->history_bits = 0;
  search->strong = search->soft = (Amount){0};
  Linker linker = {.search = search, .tree = tree, .links = links};
  search_from_tier(&linker, TIER_STATIC);
  search_from_tier(&linker, TIER_LASTING);
  visit_tier(search, (TierVisitor){.tier = TIER_STACK, .visit = search_from_root, .state = &linker});
  if (softly)
    search_from_tier(&linker, TIER_SOFT);
  search->objects_scanned += search->queued;
  return !scratch_is_low(tree->scratch);
}

// Retained sizes.

typedef struct {
  HeapSearch *search;
  Colour colour;
} Painter;

static inline void paint_child(void *state, const GcRef *slot) {
  const Painter *painter = state;
  Colour *colour = heap_search_colour(painter->search, *slot);
  if (*colour & (COLOUR_ROOTS | painter->colour))
    return;
  *colour |= painter->colour;
  painter->search->queue[painter->search->queued++] = *slot;
}

void heap_search_paint(HeapSearch *search, GcRef object, Colour colour) {
  Painter painter = {search, colour};
  if (*heap_search_colour(search, object) & colour)
    return;
  *heap_search_colour(search, object) |= colour;
  search->queue[0] = object;
  search->queued = 1;
  for (size_t next = 0; next < search->queued; next++) {
    GcRef each = search->queue[next];
    prefetch(search, next);
    Colour now = *heap_search_colour(search, each) & ~COLOUR_ROOTS;
    size_t size_bytes = gc_object_size_bytes(each);
    Amount *to = &search->by_colour[now], *from = &search->by_colour[now & ~colour]; // Nothing reads that of colour 0.
    to->bytes += size_bytes, to->objects++;
    from->bytes -= size_bytes, from->objects--;
    scan(each, paint_child, &painter);
  }
  search->objects_scanned += search->queued;
}

static Amount sum(const HeapSearch *search, Colour some, Colour others, Colour excluded) {
  Amount total = {0};
  for (int colour = 1; colour < COLOUR_ROOTS; colour++) {
    if ((colour & some) && (colour & others) && !(colour & excluded)) {
      total.bytes += search->by_colour[colour].bytes;
      total.objects += search->by_colour[colour].objects;
    }
  }
  return total;
}

Amount heap_search_retained(const HeapSearch *search, Colour colours) {
  return sum(search, colours, colours, ~colours);
}
Amount heap_search_shared(const HeapSearch *search, Colour some, Colour others) { return sum(search, some, others, 0); }
