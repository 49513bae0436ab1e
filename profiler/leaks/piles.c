// A path may pass several holders: a map of services, then one service's list, then an array in each item. The first is
// always a pile. A deeper one is a pile of its own if it gained by itself, rather than by there being more of it, as
// the map of streams in each of a fixed number of connections does. Where nothing gains, it must stand out by its size.
#include "profiler/leaks/piles.h"

#include "profiler/leaks/search.h"

#include <math.h>

enum {
  STANDS_OUT = 8, // So many times the size of an average item.
  FEW_ITEMS = 16,
  MANY_ENTRIES = 32,
  BYTES_PER_CLASS = 4 << 10, // What loading and using a class puts on the heap, as a rule.
  BUFFER_OBJECTS = 6,        // A direct one comes with a cleaner and what that needs.
  LEAST_WORKERS = 6,
  OTHER_THREADS = 24, // The JDK's, and the server's own.
  MOST_WORKER_BYTES = 256 << 10,
};

// The last checkpoint that belongs to start-up, or else the first.
static size_t startup_checkpoint(const Search *search) {
  size_t index = 0;
  while (index + 2 < search->history->count && (double)search->history->items[index].moment.at < search->startup_end_at)
    index++;
  return index;
}

static bool stands_out(const Place *place, const Place *outer) {
  uint64_t owners = place_owners(place), items = outer->entries ? outer->entries : 1;
  return place_kept_bytes(place) / owners >= STANDS_OUT * (place_kept_bytes(outer) / items) ||
         (items <= FEW_ITEMS && (place->entries / owners >= MANY_ENTRIES * items || items == 1));
}

// The checkpoint at which it had made half of its gain since `first`. Returns false if it has gained nothing.
static bool find_halfway(const Search *search, const Reading *readings, size_t first, size_t *halfway) {
  size_t now = search->history->count - 1;
  uint64_t least = readings[now].size;
  for (size_t i = first; i < now; i++)
    least = readings[i].size < least ? readings[i].size : least;
  for (*halfway = now; readings[*halfway].size > (least + readings[now].size) / 2;)
    --*halfway;
  return readings[now].size - least >= PILES_LEAST_BYTES / 2;
}

static bool has_grown(uint64_t before, uint64_t after, double by) { return (double)after > (double)before * by; }

// A loader's list of its classes is only the way to their statics.
static bool is_class_list(const Place *place) { return place->step->field == JAVA_CLASSES; }

// It was about as large long ago, when the holder that it is now found in had far less: another path led to it then.
static bool has_moved_in(const History *history, const Reading *own, const Reading *outer) {
  size_t now = history->count - 1;
  for (size_t i = 0; history->items[i].moment.at < history->items[now].moment.at / 4 * 3; i++)
    if (!has_grown(own[i].size, own[now].size, 1.1) && own[i].size > 2 * outer[i].size)
      return true;
  return false;
}

static bool is_own_pile(const Search *search, const Place *place, const Reading *own, const Place *outer) {
  if (is_class_list(place) && place_owners(place) == 1) // One loader's classes are no gain of whatever leads to it.
    return true;
  if (place->step->field == JAVA_IMAGE)
    return true;
  size_t now = search->history->count - 1, first = startup_checkpoint(search), halfway;
  Reading items[HISTORY_MAX];
  history_readings(search->history, outer, items);
  if (has_moved_in(search->history, own, items))
    return true;
  if (!find_halfway(search, own, first, &halfway))
    return !has_grown(items[first].entries, items[now].entries, 1.1) && stands_out(place, outer);
  Reading then = own[halfway];
  if (then.owners == 0) // It did not come with a new item.
    return !has_grown(items[halfway].entries, items[halfway + 1].entries, 1.01);
  double by_more_owners = (double)then.size * ((double)own[now].owners / (double)then.owners - 1);
  bool is_finished_item = own[now].owners == 1 && now >= 2 && own[now].size <= own[now - 2].size &&
                          has_grown(items[halfway].entries, items[now].entries, 1.2);
  return by_more_owners < 0.6 * ((double)own[now].size - (double)then.size) && !is_finished_item;
}

// Without a ledger, the objects of threads stand for the threads, which take far more than those do.
bool piles_is_threads(const Search *search, const Place *place) {
  Basis basis = search->inquiry->basis;
  return (basis == BASIS_MOMENT || basis == BASIS_MOMENTS) && place_is_threads(place) &&
         (double)place->entries >= verdict_bounds(HOLDER_THREADS, 0).doubt;
}

// `below` is what the piles inside it held at each checkpoint. If it is a pile, it adds its own.
static void consider(Search *search, Place *place, const Place *outer, double *below) {
  size_t count = search->history->count;
  Pile pile = {.place = place};
  history_readings(search->history, place, pile.readings);
  bool is_large = (double)pile.readings[count - 1].size - below[count - 1] >= PILES_LEAST_BYTES;
  if (!(is_large || piles_is_threads(search, place)) || (outer && !is_own_pile(search, place, pile.readings, outer)))
    return;
  for (size_t i = 0; i < count; i++)
    below[i] += pile.sizes[i] = fmax(0, (double)pile.readings[i].size - below[i]);
  *(place->pile = SCRATCH_NEW(&search->walk.scratch, Pile, 1)) = pile;
  LIST_ADD(&search->piles, place->pile);
}

// Adds to `claimed` what the piles at or below `place` held at each checkpoint.
static void choose(Search *search, Place *place, const Place *outer, double *claimed) {
  double below[HISTORY_MAX] = {0};
  for (Place *child = place->first_child; child; child = child->next_sibling)
    if (place_kept_bytes(child) >= PILES_LEAST_BYTES || piles_is_threads(search, child))
      choose(search, child, place->is_holder && !is_class_list(place) ? place : outer, below);
  if (place->is_holder && !scratch_is_low(&search->walk.scratch))
    consider(search, place, outer, below);
  for (size_t i = 0; i < search->history->count; i++)
    claimed[i] += below[i];
}

Pile *piles_pile_of(const Place *place) {
  while (place && !place->pile)
    place = place->parent;
  return place ? place->pile : NULL;
}

static void hand_out_samples(Search *search) {
  const Evidence *all = &search->inquiry->evidence;
  for (size_t i = 0; i < all->count; i++)
    if (piles_pile_of(all->items[i]->place))
      piles_pile_of(all->items[i]->place)->evidence.count++;
  for (uint32_t i = 0; i < search->piles.count; i++) {
    Evidence *own = &search->piles.items[i]->evidence;
    *own = (Evidence){SCRATCH_NEW(&search->walk.scratch, const Sample *, own->count), 0, all->interval_bytes};
  }
  for (size_t i = 0; i < all->count; i++) {
    Pile *pile = piles_pile_of(all->items[i]->place);
    if (pile)
      pile->evidence.items[pile->evidence.count++] = all->items[i];
  }
}

bool piles_is_in_use(const Search *search, const Pile *pile) {
  Reading later = pile->readings[search->history->count - 1];
  for (size_t i = search->history->count - 1; i-- > 0;) {
    Reading earlier = pile->readings[i];
    if (earlier.entries != later.entries || earlier.owners != later.owners)
      return false;
    if (earlier.digest != later.digest)
      return true;
  }
  return false;
}

// A server keeps some buffers for each of its workers. They come when the workers do, or else are seen to be taken out
// and put back. Where the checkpoints missed both, and it is not growing, their number must match closely.
static bool is_one_for_each_thread(const Search *search, const Pile *pile, bool is_growing) {
  size_t first = startup_checkpoint(search), now = search->history->count - 1;
  const Reading *own = pile->readings;
  uint64_t threads[HISTORY_MAX], count = own[now].entries > own[now].owners ? own[now].entries : own[now].owners;
  uint64_t unexplained_bytes = 0;
  bool is_reused = piles_is_in_use(search, pile);
  for (size_t i = 0; i <= now; i++)
    threads[i] = checkpoint_get(&search->history->items[i], HISTORY_WHOLE_HEAP).owners;
  for (size_t i = first + 1; i <= now; i++) {
    is_reused |= own[i].entries < own[i - 1].entries;
    unexplained_bytes +=
        threads[i] <= threads[i - 1] && own[i].size > own[i - 1].size ? own[i].size - own[i - 1].size : 0;
  }
  bool came_with_them = threads[now] >= threads[first] + count / 2 && unexplained_bytes <= own[now].size / 4;
  uint64_t workers = search->inquiry->pool_workers;
  bool matches = !is_growing && count >= workers - workers / 4 && count <= workers + workers / 8;
  return count >= LEAST_WORKERS && count <= workers + OTHER_THREADS && workers > 0 &&
         own[now].size / count <= MOST_WORKER_BYTES && (is_reused || came_with_them || matches);
}

// A class has a lock in its loader and in that one's parent. Many more than that are for names that were not found.
static bool has_locks_of_classes(const Search *search, const Place *place) {
  Reading whole = checkpoint_get(&search->history->items[search->history->count - 1], HISTORY_WHOLE_HEAP);
  return java_is_lock_map(place->step->text) && place->entries <= 2 * whole.entries;
}

// Between a collection that finds them dead and the turn of the finalizer thread, objects look like a new pile.
static bool has_just_died(const Search *search, const Pile *pile) {
  size_t now = search->history->count - 1;
  if (pile->place->kind->strength != HEAP_FINAL || now == 0)
    return false;
  double older =
      evidence_weight(pile->evidence) - evidence_born_after(pile->evidence, search->history->items[now - 1].moment.at);
  return fmin(older, pile->sizes[now - 1]) <= pile->sizes[now] / 4;
}

static bool is_on_stack(const Place *place) {
  while (place->depth > 1 && place->step->step != STEP_STATIC)
    place = place->parent;
  return place->depth == 1 && place->thread != 0;
}

static double on_the_way_to(const Search *search, const Pile *pile) {
  const Sample *typical = evidence_typical(pile->evidence, 0);
  const Evidence *all = &search->inquiry->evidence;
  double weight = 0;
  for (size_t i = all->count; typical && typical->stack && i-- > 0;) {
    if (all->items[i]->stack != typical->stack)
      continue;
    if (piles_pile_of(all->items[i]->place) == pile)
      return weight;
    weight += (double)all->items[i]->weight_bytes;
  }
  return 0;
}

static Verdict judge_curve(Search *search, const Pile *pile) {
  const Place *place = pile->place;
  Case it = {.evidence = pile->evidence,
             .bounds = search->bounds,
             .on_the_way = on_the_way_to(search, pile),
             .is_one_buffer = place->total.held.objects <= BUFFER_OBJECTS * place_owners(place),
             .is_in_use = piles_is_in_use(search, pile)};
  return search_judge(search, search->history, pile->sizes, it, is_on_stack(place));
}

// HotSpot samples at an uneven rate, so even growth may seem to level off. Only a holder that has next to no survivors
// from after start-up is explained.
static Verdict judge_by_samples(Search *search, const Pile *pile, double size) {
  if (pile->evidence.count < PILES_LEAST_SAMPLES)
    return (Verdict){VERDICT_UNDECIDED, "too few samples to tell", size, 0, true, false};
  Verdict verdict = judge_curve(search, pile);
  double later = evidence_born_after(pile->evidence, (uint64_t)search->startup_end_at);
  if (verdict_counts(verdict) || later <= PILES_LEAST_BYTES)
    return verdict;
  return (Verdict){VERDICT_UNDECIDED,
                   "has objects from after start-up, and samples cannot show that it is bounded",
                   later,
                   search->startup_end_at,
                   false,
                   false};
}

static Verdict judge_by_moments(const Search *search, const Pile *pile, double size) {
  size_t count = search->history->count;
  Verdict verdict = verdict_compare(pile->sizes, count, search->bounds);
  double whole[HISTORY_MAX];
  if (piles_is_threads(search, pile->place) && !verdict_counts(verdict)) {
    for (size_t i = 0; i < count; i++)
      whole[i] = (double)pile->readings[i].entries;
    Verdict by_count = verdict_compare(whole, count, verdict_bounds(HOLDER_THREADS, 0));
    return (Verdict){by_count.kind, by_count.reason, verdict.gained, 0, by_count.minor, false};
  }
  history_sizes(search->history, HISTORY_WHOLE_HEAP, whole);
  if (verdict.kind == VERDICT_GROWING && pile->sizes[0] == 0 && whole[count - 1] - whole[0] < verdict.gained / 2)
    return (Verdict){VERDICT_UNDECIDED, "is new, but may only have moved", size, 0, size < search->bounds.doubt, false};
  return verdict;
}

static Verdict judge_by_run(Search *search, const Pile *pile) {
  Verdict verdict = judge_curve(search, pile);
  if (verdict.kind != VERDICT_STEADY && (is_class_list(pile->place) || has_locks_of_classes(search, pile->place)))
    return (Verdict){.kind = VERDICT_STEADY, .reason = "grows as classes are loaded"};
  // Jars that are never closed show by their descriptors.
  if (verdict.kind == VERDICT_UNDECIDED && java_is_jar_index(pile->place->step->text))
    return (Verdict){.kind = VERDICT_STEADY, .reason = "is the JDK's index of the open jars"};
  if (verdict.kind == VERDICT_UNDECIDED && has_just_died(search, pile))
    return (Verdict){.kind = VERDICT_STEADY, .reason = "has just died, and waits for its finalizer"};
  if (verdict.kind != VERDICT_STEADY && is_one_for_each_thread(search, pile, verdict.kind == VERDICT_GROWING))
    return (Verdict){.kind = VERDICT_STEADY, .reason = "has about one entry for each worker of a pool"};
  return verdict;
}

static Verdict judge(Search *search, const Pile *pile) {
  double size = pile->sizes[search->history->count - 1];
  if (pile->place->step->field == JAVA_IMAGE)
    return (Verdict){.kind = VERDICT_STEADY, .reason = "is the JDK's index of its own classes"};
  switch (search->inquiry->basis) {
  case BASIS_MOMENT: return (Verdict){.kind = VERDICT_UNDECIDED, .reason = "one moment cannot show growth"};
  case BASIS_SAMPLES: return judge_by_samples(search, pile, size);
  case BASIS_MOMENTS: return judge_by_moments(search, pile, size);
  default: return judge_by_run(search, pile);
  }
}

void piles_find(Search *search) {
  choose(search, search->walk.places.top, NULL, (double[HISTORY_MAX]){0});
  hand_out_samples(search);
  for (uint32_t i = 0; i < search->piles.count; i++) {
    Pile *pile = search->piles.items[i];
    pile->outer = piles_pile_of(pile->place->parent);
    pile->verdict = judge(search, pile);
  }
}

void piles_judge_the_rest(Search *search) {
  const History *history = search->history;
  Basis basis = search->inquiry->basis;
  double sizes[HISTORY_MAX], least = INFINITY;
  for (size_t i = 0; i < history->count; i++) {
    Reading whole = checkpoint_get(&history->items[i], HISTORY_WHOLE_HEAP);
    sizes[i] = (double)whole.size;
    for (uint32_t j = 0; j < search->piles.count; j++)
      sizes[i] -= search->piles.items[j]->verdict.minor ? 0 : search->piles.items[j]->sizes[i];
    sizes[i] = fmax(0, sizes[i]) - (double)whole.entries * BYTES_PER_CLASS;
    least = fmin(least, sizes[i]);
  }
  for (size_t i = 0; i < history->count; i++)
    sizes[i] -= least;
  Bounds bounds = {search->bounds.doubt, 2 * search->bounds.doubt};
  Verdict verdict = basis == BASIS_RUN       ? search_judge(search, history, sizes, (Case){.bounds = bounds}, false)
                    : basis == BASIS_MOMENTS ? verdict_compare(sizes, history->count, bounds)
                                             : (Verdict){.kind = VERDICT_STEADY};
  if (!verdict_counts(verdict))
    return;
  Holder holder = {.retained_bytes = (uint64_t)verdict.gained};
  verdict.kind = VERDICT_UNDECIDED;
  verdict.reason = "was gained by many small holders together";
  search_describe(search, &holder, verdict, (Evidence){0}, false);
  search_add(search, &holder);
}
