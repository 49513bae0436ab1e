// The verifier shares no tracing code or table with the collections. It numbers the objects in the order that it finds
// them, checking each before it trusts its header, and claims all their words so that overlaps show.
//
// The fingerprint hashes each strongly reachable object's contents, with numbers in place of references. What a
// collection may rightly change is left out of it: ages, referents, and the pending list. Those edges, and the weak
// roots, are followed afterwards, for the checks alone.
#include "gc/blocks.h"
#include "gc/gc.h"
#include "gc/layout.h"
#include "gc/roots.h"

#include <stdarg.h>
#include <stdio.h>

static const uint32_t INTERIOR = UINT32_MAX;

typedef struct {
  GcRootVisitor roots, weak_roots;
  GcVerdict verdict;
  GcRange heap;
  uint32_t *numbers; // By word: 0, an object's number at its start, or INTERIOR.
  uint32_t count;
  bool strong; // It is still among the strongly reachable objects.
  GcStack unvisited, deferred;
  GcRef object;           // Whose fields are being visited.
  uint64_t reference_sum; // What they add to the weighted sum of its contents.
} Verifier;

__attribute__((format(printf, 2, 3))) static void report(Verifier *verifier, const char *format, ...) {
  if (!verifier->verdict.sound)
    return;
  verifier->verdict.sound = false;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(verifier->verdict.damage, sizeof verifier->verdict.damage, format, arguments);
  va_end(arguments);
}

static uint64_t scramble(uint64_t value) {
  value *= 0x9E3779B97F4A7C15;
  return value ^ value >> 32;
}

static void mix(Verifier *verifier, uint64_t value) {
  if (verifier->strong)
    verifier->verdict.fingerprint = scramble(verifier->verdict.fingerprint + value);
}

// Returns what is wrong with an object that has not been seen before, or NULL.
static const char *check_and_claim(Verifier *verifier, GcRef object) {
  GcBlockState state = gc_block_state_at(gc_address(object));
  if (object < verifier->heap.first || object >= verifier->heap.end)
    return "outside the heap";
  if (state == GC_BLOCK_FREE)
    return "in free memory";
  if (verifier->numbers[object] == INTERIOR)
    return "inside another object";
  GcMark mark = gc_mark(object);
  const GcType *type = gc_type(gc_mark_type_id(mark));
  if (type == NULL)
    return "a header with no valid type";
  if (gc_mark_tag(mark) == GC_TAG_MARKED || (mark & GC_MARK_KEPT) != 0)
    return "a header that is still forwarded or marked";
  if (type->size_bytes == 0 && gc_array_length(object) < 0)
    return "an array of negative length";
  size_t end = object + gc_layout_size_bytes(gc_layout(mark), object) / GC_ALIGNMENT_BYTES;
  for (GcBlock block = gc_block_of(object) + 1; block * GC_BLOCK_WORDS < end; block++)
    if (end > verifier->heap.end || gc_block_states[block] != state)
      return "an object that overruns its blocks";
  for (uint32_t *number = &verifier->numbers[object + 1], *last = &verifier->numbers[end]; number < last; number++) {
    if (*number != 0)
      return "an object that overlaps another";
    *number = INTERIOR;
  }
  return NULL;
}

// Returns what is wrong with the reference, or NULL.
GC_INLINE const char *reach(Verifier *verifier, GcRef object) {
  if (object >= verifier->heap.end || verifier->numbers[object] == 0 || verifier->numbers[object] == INTERIOR) {
    const char *damage = check_and_claim(verifier, object);
    if (damage != NULL)
      return damage;
    verifier->numbers[object] = ++verifier->count;
    gc_stack_push(&verifier->unvisited, object);
  }
  mix(verifier, verifier->numbers[object]);
  return NULL;
}

GC_INLINE void check_root(Verifier *verifier, GcRef object, const GcRoot *root) {
  const char *damage = gc_is_object(object) ? reach(verifier, object) : NULL;
  if (damage != NULL)
    report(verifier, "the root \"%s\" refers to %p: %s", root != NULL && root->name != NULL ? root->name : "unnamed",
           gc_address(object), damage);
}

// NOLINTBEGIN(readability-non-const-parameter): other visitors write through these signatures.
static void visit_root(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  Verifier *verifier = GC_CONTAINER(self, Verifier, roots);
  if (root != NULL && root->kind == GC_ROOT_PENDING)
    gc_stack_push(&verifier->deferred, *slot);
  else
    check_root(verifier, *slot, root);
}

static void visit_weak_root(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  check_root(GC_CONTAINER(self, Verifier, weak_roots), *slot, root);
}
// NOLINTEND(readability-non-const-parameter)

static bool collections_may_change(const GcType *type, size_t offset) {
  return gc_kind_has_referent(type->kind) && (offset == type->referent_offset || offset == type->pending_offset ||
                                              (type->kind == GC_KIND_FINAL && offset == type->inactive_offset));
}

// Odd, so that a change in any 4 bytes changes the sum of an object's contents.
static uint64_t weight(size_t offset) { return scramble(offset) | 1; }

static bool has_card(const GcRef *slot) {
  return (*gc_card(slot) & gc_card_bit(slot)) != 0 && gc_block_has_cards[gc_block_at(slot)];
}

GC_INLINE void visit_field(void *state, const GcRef *slot) {
  Verifier *verifier = state;
  GcRef object = verifier->object;
  GcTypeId id = gc_type_id(object);
  size_t offset = (uintptr_t)slot - (uintptr_t)gc_address(object);
  const char *damage = NULL;
  verifier->reference_sum += *slot * weight(offset);
  if (!gc_is_young(object) && gc_is_young(*slot) && !gc_cards_suspended && !has_card(slot)) {
    damage = "a young object, but the card is clean: a write barrier was missed";
  } else if (verifier->strong && collections_may_change(gc_type(id), offset)) {
    gc_stack_push(&verifier->deferred, *slot);
  } else {
    mix(verifier, offset);
    damage = reach(verifier, *slot);
  }
  if (damage != NULL)
    report(verifier, "%s of the object at %p refers to %p: %s", gc_field_name(id, (uint32_t)offset).text,
           gc_address(object), gc_address(*slot), damage);
}

// The weighted sum of everything but the header and the references.
static uint64_t sum_data(const Verifier *verifier, GcRef object) {
  uint64_t sum = 0;
  for (size_t offset = GC_FIELDS_OFFSET, end = gc_object_size_bytes(object); offset < end; offset += sizeof(GcRef))
    sum += *gc_field(object, offset) * weight(offset);
  return sum - verifier->reference_sum;
}

GC_INLINE void prefetch_target(void *state, const GcRef *slot) {
  __builtin_prefetch(&((Verifier *)state)->numbers[*slot], 1);
  __builtin_prefetch(gc_address(*slot));
}

static void drain(Verifier *verifier) {
  static const GcRoot owner_root = {.name = "the owner of a type"};
  for (GcFetchQueue queue = {0}; verifier->verdict.sound;) {
    while (gc_fetch_queue_has_room(&queue) && !gc_stack_is_empty(&verifier->unvisited))
      gc_visit_fields(gc_fetch_queue_add(&queue, (GcRef)gc_stack_pop(&verifier->unvisited)), prefetch_target, verifier);
    if (gc_fetch_queue_is_empty(&queue))
      return;
    GcRef object = verifier->object = gc_fetch_queue_take(&queue);
    mix(verifier, gc_mark(object) & ~((GcMark)GC_MAX_AGE << GC_MARK_AGE_SHIFT));
    check_root(verifier, gc_type_owner(gc_type_id(object)), &owner_root);
    verifier->reference_sum = 0;
    const GcRef *referent = gc_visit_fields(object, visit_field, verifier);
    if (referent != NULL)
      visit_field(verifier, referent);
    if (gc_pin_count(object) == 0) // Native code may be writing to a pinned object at this moment.
      mix(verifier, sum_data(verifier, object));
  }
}

GcVerdict gc_verify(void) {
  size_t table_bytes = gc_heap_range().end * sizeof(uint32_t);
  Verifier verifier = {.roots = {.visit = visit_root},
                       .weak_roots = {.visit = visit_weak_root},
                       .heap = gc_heap_range(),
                       .verdict = {.sound = true},
                       .numbers = gc_table_map(table_bytes),
                       .strong = true};
  gc_prefer_huge_pages(verifier.numbers, table_bytes);
  gc_visit_roots(&verifier.roots);
  drain(&verifier);
  verifier.verdict.object_count = verifier.count;

  verifier.strong = false;
  while (!gc_stack_is_empty(&verifier.deferred))
    check_root(&verifier, (GcRef)gc_stack_pop(&verifier.deferred), &(GcRoot){.name = "a referent or a pending link"});
  gc_roots_visit_weak(&verifier.weak_roots);
  drain(&verifier);

  gc_stack_free(&verifier.unvisited);
  gc_stack_free(&verifier.deferred);
  gc_table_unmap(verifier.numbers, table_bytes);
  return verifier.verdict;
}
