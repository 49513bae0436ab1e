// An object outside a pile's territory has a path that avoids the pile. So the pile retains its territory, less what
// the references that cross into it lead to, and one more walk measures all piles.
//
// An inroad that leads to most of a territory is a second holder: it gets a chain of its own, and the size is what
// removing both frees. If it comes from another pile with the same entries, the two are one finding. A pile inside
// another is a finding of its own, and no part of that one's size.
#include "profiler/leaks/holders.h"

#include "gc/memory.h"
#include "profiler/leaks/chains.h"
#include "profiler/leaks/keys.h"
#include "profiler/leaks/owners.h"

#include <string.h>

enum { MAX_PILES = 44, MAX_OTHER_PILES = 24, MAX_ABORTED_FLOODS = 12 };
_Static_assert(COLOUR_FIRST + MAX_PILES <= COLOUR_END, "each needs a colour");

typedef struct {
  WalkObserver observer;
  KeyPicker keys;
  Owners owners;
  Search *search;
  Pile *piles[MAX_PILES]; // By colour, less COLOUR_FIRST.
  size_t count;
  const Inroad *joined_by[MAX_PILES]; // How a pile that has a twin holds that one's objects, or NULL.
  Holder found[MAX_PILES];
} Measure;

static uint64_t bit(Colour colour) { return (uint64_t)1 << colour; }

static double size_now(const Search *search, const Pile *pile) { return pile->sizes[search->history->count - 1]; }

static int compare_piles(const void *left, const void *right, void *search) {
  const Pile *a = *(Pile *const *)left, *b = *(Pile *const *)right;
  if (verdict_counts(a->verdict) != verdict_counts(b->verdict))
    return verdict_counts(a->verdict) ? -1 : 1;
  if (size_now(search, a) != size_now(search, b))
    return size_now(search, a) > size_now(search, b) ? -1 : 1;
  return a->place->number < b->place->number ? -1 : 1;
}

// A minor one is among them as far as there is room, since the user may lower the bar.
static void select_piles(Measure *measure) {
  Search *search = measure->search;
  LeakSearchEvent *event = &search->findings->search;
  if (search->piles.count > 1)
    qsort_r(search->piles.items, search->piles.count, sizeof *search->piles.items, compare_piles, search);
  event->least_listed_bytes = PILES_LEAST_BYTES;
  for (uint32_t i = 0; i < search->piles.count; i++) {
    Pile *pile = search->piles.items[i];
    if (pile->place->step->field == JAVA_IMAGE && pile->place->own.buffer_bytes > 0)
      continue;
    bool matters =
        search->inquiry->basis == BASIS_MOMENT ? piles_is_threads(search, pile->place) : verdict_counts(pile->verdict);
    if (measure->count < (matters || pile->verdict.kind == VERDICT_GROWING ? MAX_PILES : MAX_OTHER_PILES)) {
      pile->colour = COLOUR_FIRST + measure->count;
      measure->piles[measure->count++] = pile;
      continue;
    }
    event->unlisted += matters;
    event->least_listed_bytes = gc_max(event->least_listed_bytes, (uint64_t)size_now(search, pile));
  }
}

static Pile *speaker(Pile *pile) {
  while (pile->twin)
    pile = pile->twin;
  return pile;
}

// The colours of a pile and its twins, and with `nested` those of the piles inside them.
static uint64_t colours_of(const Measure *measure, const Pile *pile, bool nested) {
  uint64_t colours = 0;
  for (size_t i = 0; i < measure->count; i++)
    for (Pile *above = measure->piles[i]; above; above = nested ? above->outer : NULL)
      colours |= speaker(above) == pile ? bit(measure->piles[i]->colour) : 0;
  return colours;
}

static Amount territory(const Walk *walk, uint64_t colours) {
  Amount sum = {0};
  for (uint32_t colour = COLOUR_FIRST; colour < COLOUR_END; colour++)
    if (colours & bit(colour))
      amount_add(&sum, walk->by_colour[colour]);
  return sum;
}

// The place of the items that make up most of a collection, or NULL.
static const Place *main_item(const Place *place) {
  const Place *best = NULL;
  for (const Place *child = place->first_child; child; child = child->next_sibling) {
    const Place *item = child->is_inside ? main_item(child) : child;
    if (item && (!best || item->total.held.bytes > best->total.held.bytes))
      best = item;
  }
  return best;
}

// Whether an inroad leads straight to most of a pile's items, which spares a flood.
static bool hits_most_items(Walk *walk, const Inroad *inroad, const Pile *pile) {
  const Place *item = pile->place->is_run ? pile->place : main_item(pile->place);
  const HeapRefs *targets = &inroad->targets;
  if (inroad->to_colour != pile->colour || !item || targets->count <= item->own.held.objects / 2 ||
      item->total.held.bytes < pile->place->total.held.bytes / 8 ||
      walk_kind_of(walk, targets->items[0])->name != item->kind->name)
    return false;
  uint64_t distinct = 0;
  for (uint32_t i = 0; i < targets->count; i++) {
    distinct += !(*walk_mark(walk, targets->items[i]) & MARK_FLOODED);
    *walk_mark(walk, targets->items[i]) |= MARK_FLOODED;
  }
  for (uint32_t i = 0; i < targets->count; i++)
    *walk_mark(walk, targets->items[i]) &= ~MARK_FLOODED;
  return distinct > item->own.held.objects / 2 && distinct > pile->place->entries / 2;
}

static bool are_like_runs(const Pile *a, const Pile *b) {
  return a->place->is_run && b->place->is_run && a->place->kind->name == b->place->kind->name;
}

// Makes twins of `pile` and the one that a second holder comes from, if they are. Returns the one that speaks, or NULL.
static Pile *join(Measure *measure, Pile *pile, const Inroad *inroad) {
  if (inroad->from_colour < COLOUR_FIRST)
    return NULL;
  Pile *source = measure->piles[inroad->from_colour - COLOUR_FIRST], *other = speaker(source);
  bool is_smaller = size_now(measure->search, other) <= size_now(measure->search, pile);
  bool grows = pile->verdict.kind == VERDICT_GROWING, other_grows = other->verdict.kind == VERDICT_GROWING;
  bool same_entries = place_collection(inroad->from) == source->place;
  bool is_around = colours_of(measure, other, true) & bit(pile->colour);
  if (is_around ||
      !(are_like_runs(pile, source) || (same_entries && grows == other_grows) || (grows && other_grows && is_smaller)))
    return NULL;
  Pile *minor = is_smaller ? other : pile, *major = is_smaller ? pile : other;
  measure->joined_by[source->colour - COLOUR_FIRST] = is_smaller ? inroad : NULL;
  if (minor->verdict.kind < major->verdict.kind && major->verdict.kind != VERDICT_STEADY)
    major->verdict.kind = minor->verdict.kind, major->verdict.reason = minor->verdict.reason;
  major->verdict.gained += minor->verdict.gained;
  major->verdict.minor &= minor->verdict.minor && verdict_is_minor(major->verdict, measure->search->bounds);
  return minor->twin = major;
}

static void add_own_chains(Measure *measure, Pile *pile, Holder *holder) {
  Search *search = measure->search;
  Chain chain = chains_through(search, pile->place, pile->place, false);
  chain.samples = pile->evidence.count;
  chains_add(search, holder, chain);
  holder->count = pile->place->entries;
  holder->owners = place_owners(pile->place);
  for (size_t i = 0; i < measure->count; i++) {
    Pile *twin = measure->piles[i];
    if (speaker(twin) != pile)
      continue;
    holder->native_bytes += search->walk.buffer_bytes_by_colour[twin->colour];
    if (twin == pile)
      continue;
    holder->count += are_like_runs(pile, twin) ? twin->place->entries : 0;
    const Inroad *inroad = are_like_runs(pile, twin) ? NULL : measure->joined_by[i];
    chains_add(search, holder,
               inroad ? chains_across(search, inroad) : chains_through(search, twin->place, twin->place, false));
  }
  // A list that is reached from both its ends is in two piles, and each has counted its own half.
  bool is_one_list = pile->place->is_run && holder->owners == 1 && holder->count < UINT32_MAX;
  for (size_t i = 0; is_one_list && i < holder->chains.count; i++) {
    ChainStep *steps = (ChainStep *)holder->chains.items[i].steps.items;
    for (size_t j = 0; j < holder->chains.items[i].steps.count; j++)
      if (steps[j].repeats > 1 && steps[j].repeats < holder->count)
        steps[j].repeats = holder->count;
  }
}

static void leave_out_ordinary(Measure *measure, const Pile *pile, Holder *holder, Flood *flood) {
  Walk *walk = &measure->search->walk;
  HeapRefs ordinary = {0};
  holder->count -= owners_list_ordinary(&measure->owners, pile, &ordinary);
  holder->owners -= ordinary.count;
  for (uint32_t i = 0; i < ordinary.count; i++)
    *walk_mark(walk, ordinary.items[i]) &= ~MARK_HOLDER;
  walk_flood(walk, flood, &ordinary, UINT64_MAX);
  free(ordinary.items);
}

// The library's frames on a pile's own threads hold what the threads do.
static bool is_at_work(const Pile *pile, const Inroad *inroad) {
  const char *method = strrchr(inroad->step->text, ' ');
  return pile->place->many_threads && inroad->on_stack && inroad->many_threads &&
         (!method || java_is_library(method + 1));
}

// Returns NULL, or the pile that has to be measured anew because this one has turned out to have a twin.
static Pile *measure_pile(Measure *measure, Pile *pile) {
  Walk *walk = &measure->search->walk;
  Flood flood = {.colours = colours_of(measure, pile, false)};
  uint64_t within = colours_of(measure, pile, true);
  Amount whole = territory(walk, flood.colours);
  Holder *holder = &measure->found[pile->colour - COLOUR_FIRST];
  *holder = (Holder){0};
  add_own_chains(measure, pile, holder);

  AUTO_FREE bool *is_second = memory_allocate(walk->inroads.count + 1, sizeof *is_second);
  Pile *again = NULL;
  for (uint32_t round = 0, aborted = 0; round < 2; round++) {
    if (round == 1)
      leave_out_ordinary(measure, pile, holder, &flood);
    for (uint32_t i = 0; i < walk->inroads.count && !again; i++) {
      const Inroad *inroad = walk->inroads.items[i];
      if (is_second[i] || !(flood.colours & bit(inroad->to_colour)) || within & bit(inroad->from_colour))
        continue;
      is_second[i] = round == 0 ? hits_most_items(walk, inroad, pile)
                                : !walk_flood(walk, &flood, &inroad->targets,
                                              aborted < MAX_ABORTED_FLOODS ? whole.bytes / 2 : UINT64_MAX);
      aborted += round > 0 && is_second[i];
      if (is_second[i] && !(again = join(measure, pile, inroad)) && !is_at_work(pile, inroad))
        chains_add(measure->search, holder, chains_across(measure->search, inroad));
    }
  }
  holder->retained_bytes = whole.bytes - flood.amount.bytes;
  holder->objects = whole.objects - flood.amount.objects;
  holder->native_bytes = gc_less(holder->native_bytes, flood.native_bytes);
  walk_end_flood(walk, &flood);
  return again;
}

static void add_pile(Measure *measure, Pile *pile) {
  Search *search = measure->search;
  Holder *holder = &measure->found[pile->colour - COLOUR_FIRST];
  if (holder->native_bytes > holder->retained_bytes / 2)
    holder->kind = HOLDER_NATIVE;
  if (piles_is_threads(search, pile->place))
    holder->kind = HOLDER_THREADS;
  if (search->inquiry->basis == BASIS_RUN)
    search_draw(search, search->history, pile->sizes, pile->evidence);
  search_describe(search, holder, pile->verdict, pile->evidence, false);
  uint64_t entries_before = pile->readings[0].entries;
  if (search->inquiry->basis == BASIS_MOMENTS && pile->place->entries > entries_before)
    holder->gained_count = pile->place->entries - entries_before;
  if (holder->retained_bytes >= PILES_LEAST_BYTES || holder->kind == HOLDER_THREADS ||
      (holder_counts(holder) && search->inquiry->basis != BASIS_MOMENT))
    pile->holder = search_add(search, holder);
  if (pile->holder)
    keys_describe(search, &measure->keys, pile);
}

// All that only soft references hold counts as one holder.
static void add_soft(Search *search) {
  const Place *top = search->walk.places.top;
  if (top->total.soft.bytes < PILES_LEAST_BYTES)
    return;
  Holder holder = {.verdict = VERDICT_STEADY,
                   .reason = "held softly, so freed when memory is short",
                   .retained_bytes = top->total.soft.bytes,
                   .objects = top->total.soft.objects};
  chains_add(search, &holder, chains_through(search, top, NULL, true));
  search_add(search, &holder);
}

static void see(WalkObserver *observer, Sighting *it) {
  Measure *measure = (Measure *)observer;
  owners_see(&measure->owners, it);
  if (measure->search->inquiry->show_keys)
    keys_see(&measure->keys, it);
}

bool holders_measure(Search *search) {
  AUTO_FREE Measure *measure = memory_allocate(1, sizeof *measure);
  measure->search = search;
  measure->observer.see = see;
  select_piles(measure);
  if (measure->count > 0 && !walk_colour(&search->walk, &measure->observer))
    measure->count = 0;
  for (size_t i = 0; i < measure->count; i++)
    for (Pile *again = measure->piles[i]->twin ? NULL : measure->piles[i]; again;)
      again = measure_pile(measure, again);
  for (size_t i = 0; i < measure->count; i++)
    if (!measure->piles[i]->twin)
      add_pile(measure, measure->piles[i]);
  for (size_t i = 0; i < measure->count; i++)
    measure->piles[i]->holder = speaker(measure->piles[i])->holder;
  add_soft(search);
  free(measure->owners.items);
  return !search->walk.failed;
}
