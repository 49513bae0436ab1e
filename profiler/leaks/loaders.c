// A loader stays as long as anything refers to it, to one of its classes or to an instance of one. A walk with a fence
// round all those meets every such reference at once, and what lies behind the fence is what the loaders retain.
//
// A loader is *superseded* if a newer one of its type defines the same classes, as after a redeployment. If it also
// says that it is closed, it has no business being there, however long ago that was.
#include "profiler/leaks/loaders.h"

#include "gc/memory.h"
#include "profiler/leaks/chains.h"

#include <math.h>
#include <string.h>

enum {
  MAX_TYPES = 7,
  MAX_INROADS = 512,
  WALKS_BUDGET_OBJECTS = 2 * 1000 * 1000, // For loaders that are no news,
  SUSPECTS_BUDGET_WALKS = 4,              // and for those that are, in a heap of any size.
  LEAST_SUPERSEDED = 3,
};

typedef struct LiveLoader {
  struct LiveLoader *newer; // The next of its type.
  HeapRef object;
  const Kind *kind;
  const Sample *birth; // May be NULL.
  uint32_t classes, shared_classes;
  bool is_member, is_closed, is_superseded;
  uint32_t seen_by; // The last chain that has counted it.
} LiveLoader;

typedef struct {
  WalkFence fence;
  Search *search;
  Table by_object;
  LIST_OF(LiveLoader *) all;
  LiveLoader **of_type; // The loader of each type, once `loader_of` was asked.
  LiveLoader none;
  uint32_t chains_seen;
  uint64_t walks;
} Loaders;

static uint64_t loaders_key(const Kind *kind) { return kind->name->hash + HOLDER_LOADERS; }

void loaders_count(const Walk *walk, Checkpoint *checkpoint) {
  Table seen = {0};
  for (uint32_t i = 0; i < walk->unloadable.count; i++) {
    HeapRef loader = walk->graph->loader(walk->graph, walk->unloadable.items[i]->type);
    if (table_add(&seen, loader, 1) == 1)
      checkpoint_add(checkpoint, loaders_key(walk_kind_of(walk, loader)), (Reading){.size = 1});
  }
  table_clear(&seen);
}

static LiveLoader *loader_of(Loaders *loaders, HeapRef object, const Kind *kind) {
  const HeapGraph *graph = loaders->search->walk.graph;
  LiveLoader **known = &loaders->of_type[kind->type], *itself = table_get(&loaders->by_object, object);
  if (!*known)
    *known = table_get(&loaders->by_object, graph->loader(graph, kind->type));
  if (!*known)
    *known = &loaders->none;
  return itself && itself->is_member ? itself : *known;
}

static bool stops(WalkFence *fence, HeapRef object, const Kind *kind) {
  return loader_of((Loaders *)fence, object, kind)->is_member;
}

// Listing them.

// A URLClassLoader says so in its class path. Application servers have a flag or a state of their own.
static bool says_it_is_closed(Search *search, HeapRef loader) {
  Kinds *kinds = search->walk.kinds;
  const HeapGraph *graph = search->walk.graph;
  if (!graph->number || !graph->string)
    return false;
  HeapRef path = kinds_follow(kinds, graph, loader, "ucp");
  HeapRef state = kinds_follow(kinds, graph, kinds_follow(kinds, graph, loader, "state"), "name");
  int64_t closed = 0;
  bool is_text = state && java_is_string(kind_type(walk_kind_of(&search->walk, state)));
  return (graph->number(graph, loader, "closed", &closed) && closed) ||
         (path && graph->number(graph, path, "closed", &closed) && closed) ||
         (is_text && java_is_ended_state(graph->string(graph, state).chars));
}

static int compare_ages(const void *left, const void *right) {
  const LiveLoader *a = *(LiveLoader *const *)left, *b = *(LiveLoader *const *)right;
  uint64_t a_at = a->birth ? a->birth->born.at : 0, b_at = b->birth ? b->birth->born.at : 0;
  return a_at != b_at ? (a_at < b_at ? -1 : 1) : a->object < b->object ? -1 : 1;
}

static void list_loaders(Loaders *loaders) {
  Walk *walk = &loaders->search->walk;
  for (uint32_t i = 0; i < walk->unloadable.count; i++) {
    HeapRef object = walk->graph->loader(walk->graph, walk->unloadable.items[i]->type);
    const Kind *kind = walk_kind_of(walk, object);
    if (table_get(&loaders->by_object, object) || java_is_transient_loader(kind->name->text))
      continue;
    LiveLoader *loader = SCRATCH_NEW(&walk->scratch, LiveLoader, 1);
    *loader = (LiveLoader){.object = object, .kind = kind};
    table_put(&loaders->by_object, object, loader);
    LIST_ADD(&loaders->all, loader);
  }
  const Evidence *births = &loaders->search->inquiry->loader_births;
  for (size_t i = 0; i < births->count; i++) {
    LiveLoader *loader = table_get(&loaders->by_object, births->items[i]->object);
    if (loader)
      loader->birth = births->items[i];
  }
  if (loaders->all.count > 1)
    qsort(loaders->all.items, loaders->all.count, sizeof *loaders->all.items, compare_ages);
}

static void find_superseded(Loaders *loaders) {
  const Walk *walk = &loaders->search->walk;
  Table newest = {0}; // By the names of a class and of its loader's type.
  for (int round = 0; round < 2; round++) {
    for (uint32_t i = 0; i < walk->unloadable.count; i++) {
      LiveLoader *loader = loader_of(loaders, 0, walk->unloadable.items[i]);
      if (!loader->object)
        continue;
      uint64_t key = walk->unloadable.items[i]->name->hash * 31 + loader->kind->name->hash;
      LiveLoader *other = table_get(&newest, key);
      if (!other || compare_ages(&other, &loader) < 0)
        table_put(&newest, key, loader);
      loader->classes += round;
      loader->shared_classes += round && other != loader;
      loader->is_superseded = loader->shared_classes > loader->classes / 2;
    }
  }
  table_clear(&newest);
}

// One type of them.

typedef struct {
  const Name *type;
  uint32_t count, superseded, members, closed;
  LiveLoader *oldest, *newest; // The second is of the members.
} Group;

// The parents of the others are in use, and where some are closed, so are all that are not.
static void choose_members(Loaders *loaders, Group *group) {
  Search *search = loaders->search;
  for (uint32_t i = 0; i < loaders->all.count; i++)
    loaders->all.items[i]->is_member = loaders->all.items[i]->kind->name == group->type;
  for (LiveLoader *loader = group->oldest; loader; loader = loader->newer) {
    LiveLoader *parent =
        table_get(&loaders->by_object, kinds_follow(search->walk.kinds, search->walk.graph, loader->object, "parent"));
    if (parent && !parent->is_superseded)
      parent->is_member = false;
    loader->is_closed = group->superseded > 0 && says_it_is_closed(search, loader->object);
    group->closed += loader->is_closed;
  }
  for (LiveLoader *loader = group->oldest; loader; loader = loader->newer) {
    loader->is_member &= loader->is_closed || group->closed == 0;
    group->members += loader->is_member;
    group->newest = loader->is_member ? loader : group->newest;
  }
}

static Verdict judge(Loaders *loaders, const Group *group, Evidence *evidence) {
  Search *search = loaders->search;
  *evidence = (Evidence){.items = SCRATCH_NEW(&search->walk.scratch, const Sample *, group->members)};
  for (const LiveLoader *loader = group->oldest; loader; loader = loader->newer)
    if (loader->is_member && loader->birth)
      evidence->items[evidence->count++] = loader->birth;
  bool alike = group->superseded >= LEAST_SUPERSEDED;
  Bounds bounds = alike ? (Bounds){LEAST_SUPERSEDED - 0.5, LEAST_SUPERSEDED} : verdict_bounds(HOLDER_LOADERS, 0);
  double sizes[HISTORY_MAX];
  history_sizes(search->history, loaders_key(group->newest->kind), sizes);
  for (size_t i = 0; i < search->history->count; i++)
    sizes[i] = fmax(0, sizes[i] - (group->count - group->members));
  Verdict verdict = {.kind = VERDICT_UNDECIDED, .reason = "one moment cannot show growth", .minor = true};
  if (search->inquiry->basis == BASIS_RUN)
    verdict = search_judge(search, search->history, sizes, (Case){.evidence = *evidence, .bounds = bounds}, false);
  else if (search->inquiry->basis == BASIS_MOMENTS)
    verdict = verdict_compare(sizes, search->history->count, bounds);
  else if (alike)
    verdict = (Verdict){.kind = VERDICT_UNDECIDED, .reason = "they define the same classes"};
  bool is_sure = group->closed >= LEAST_SUPERSEDED && search->inquiry->basis == BASIS_RUN;
  if (group->closed == 0 || (verdict.kind == VERDICT_GROWING && !verdict.minor) ||
      (verdict.kind == VERDICT_STEADY && search->inquiry->basis == BASIS_MOMENTS))
    return verdict;
  return (Verdict){is_sure ? VERDICT_GROWING : VERDICT_UNDECIDED,
                   "closed and replaced, and still there",
                   verdict.gained,
                   verdict.since_at,
                   false,
                   false};
}

// How many of the loaders an inroad holds that the present chain has not counted.
static uint64_t count_held(Loaders *loaders, const Inroad *inroad) {
  Walk *walk = &loaders->search->walk;
  uint64_t count = 0;
  for (uint32_t i = 0; i < inroad->targets.count; i++) {
    HeapRef target = inroad->targets.items[i];
    LiveLoader *loader = loader_of(loaders, target, walk_kind_of(walk, target));
    count += loader->seen_by != loaders->chains_seen;
    loader->seen_by = loaders->chains_seen;
  }
  return count;
}

// The newest of a series is in use if something lasting refers to it that refers to none of the older ones.
static bool is_newest_in_use(Loaders *loaders, const Group *group) {
  const Walk *walk = &loaders->search->walk;
  for (uint32_t i = 0; group->superseded > 0 && group->closed == 0 && i < walk->inroads.count; i++) {
    const Inroad *inroad = walk->inroads.items[i];
    loaders->chains_seen++;
    bool is_own_field = inroad->step->step != STEP_ROOT && inroad->step->text[0] && !inroad->step->library;
    if (is_own_field && count_held(loaders, inroad) == 1 && group->newest->seen_by == loaders->chains_seen)
      return true;
  }
  return false;
}

static Chain chain_to_loader(Search *search, const Inroad *inroad, const Group *group) {
  Chain chain = chains_across(search, inroad);
  const Kind *kind = walk_kind_of(&search->walk, inroad->targets.items[0]);
  if (kind->name == group->type && !kind->is_class)
    return chain;
  if (!kind->is_class)
    chains_extend(search, &chain, STEP_CLASS, "", JAVA_CLASS);
  chains_extend(search, &chain, STEP_FIELD, JAVA_CLASS_LOADER_FIELD, group->type->text);
  return chain;
}

// Inroads that are named alike, such as those of the nodes of one map, are one chain.
static bool are_one_chain(const Inroad *a, const Inroad *b) {
  const Place *from = place_collection(a->from);
  return from == place_collection(b->from) &&
         (from->is_holder ? a->step->field == b->step->field : strcmp(a->step->text, b->step->text) == 0);
}

typedef struct {
  Chain chain;
  uint32_t order; // In which they were met.
} Candidate;

static int compare_candidates(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  if (a->chain.samples != b->chain.samples)
    return a->chain.samples > b->chain.samples ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

static void add_chains(Loaders *loaders, const Group *group, Holder *holder) {
  Search *search = loaders->search;
  Inroad *const *inroads = search->walk.inroads.items;
  uint32_t count = gc_min(search->walk.inroads.count, MAX_INROADS), chain_count = 0;
  AUTO_FREE Candidate *all = memory_allocate(count + 1, sizeof *all);
  bool is_taken[MAX_INROADS] = {false};
  for (uint32_t i = 0; i < count; i++) {
    if (is_taken[i])
      continue;
    Chain chain = chain_to_loader(search, inroads[i], group);
    loaders->chains_seen++;
    for (uint32_t j = i; j < count; j++) {
      if (are_one_chain(inroads[i], inroads[j])) {
        is_taken[j] = true;
        chain.samples += count_held(loaders, inroads[j]);
      }
    }
    all[chain_count++] = (Candidate){chain, i};
  }
  qsort(all, chain_count, sizeof *all, compare_candidates);
  holder->more_chains = search->walk.inroads.count - count;
  for (uint32_t i = 0; i < chain_count; i++)
    chains_add(search, holder, all[i].chain);
  for (size_t i = 0; i < holder->chains.count; i++)
    ((Chain *)holder->chains.items)[i].samples = gc_min(holder->chains.items[i].samples, group->members);
}

static bool is_flooded(const Walk *walk, HeapRef object) { return object && *walk_mark(walk, object) & MARK_FLOODED; }

// Whether the objects that make up most of a pile are behind the fence.
static bool is_in_loaders(const Walk *walk, const Place *place) {
  const Place *heaviest = NULL;
  for (const Place *child = place->first_child; child; child = child->next_sibling)
    heaviest = !heaviest || child->total.held.bytes > heaviest->total.held.bytes ? child : heaviest;
  return is_flooded(walk, place->first) || is_flooded(walk, place->last) ||
         (heaviest && heaviest->total.held.bytes > place->own.held.bytes && is_in_loaders(walk, heaviest));
}

// A pile of what the loaders retain is the same finding, and knows where most of that was allocated.
static void absorb_piles(Search *search, Holder *holder, bool alike) {
  for (uint32_t i = 0; i < search->piles.count; i++) {
    const Pile *pile = search->piles.items[i];
    Holder *found = pile->holder;
    if (!found || search_is_retracted(found) || found->verdict == VERDICT_STEADY || !(alike || holder_counts(holder)) ||
        found->retained_bytes / 2 > holder->retained_bytes || !is_in_loaders(&search->walk, pile->place))
      continue;
    holder->site = holder->site ? holder->site : found->site;
    search_absorb(holder, found);
  }
}

static bool measure(Loaders *loaders, Group *group) {
  Search *search = loaders->search;
  Walk *walk = &search->walk;
  Evidence evidence;
  choose_members(loaders, group);
  if (group->members == 0)
    return true;
  bool is_news = verdict_counts(judge(loaders, group, &evidence));
  if (loaders->walks >= (is_news ? SUSPECTS_BUDGET_WALKS : 0) + WALKS_BUDGET_OBJECTS / (walk->live.objects + 1)) {
    search->findings->search.unlisted += is_news;
    return true;
  }
  loaders->walks++;
  if (!walk_fence(walk, &loaders->fence))
    return false;
  if (is_newest_in_use(loaders, group)) {
    group->newest->is_member = false;
    group->members--;
    if (!walk_fence(walk, &loaders->fence))
      return false;
  }
  Flood flood = {.colours = 1 << COLOUR_UNSEEN | 1 << COLOUR_FIRST};
  for (uint32_t i = 0; i < walk->inroads.count; i++)
    walk_flood(walk, &flood, &walk->inroads.items[i]->targets, UINT64_MAX);
  Holder holder = {.kind = HOLDER_LOADERS,
                   .retained_bytes = flood.amount.bytes,
                   .objects = flood.amount.objects,
                   .native_bytes = flood.native_bytes,
                   .count = group->members,
                   .in_use = group->superseded > 0 ? group->count - group->members : 0};
  add_chains(loaders, group, &holder);
  Verdict verdict = judge(loaders, group, &evidence);
  // A language that makes a loader for each function has many, all different and small.
  verdict.minor |= verdict.kind == VERDICT_UNDECIDED && group->superseded == 0 && group->closed == 0 &&
                   (double)holder.retained_bytes < search->bounds.doubt;
  search_describe(search, &holder, verdict, evidence, false);
  holder.gained_count = search->inquiry->basis == BASIS_MOMENTS ? holder.gained_bytes : 0;
  holder.gained_bytes = 0;
  holder.acquired = holder.site;
  holder.site = NULL;
  absorb_piles(search, &holder, group->superseded >= LEAST_SUPERSEDED);
  walk_end_flood(walk, &flood);
  if (holder.chains.count > 0)
    search_add(search, &holder);
  return !walk->failed;
}

static int compare_groups(const void *left, const void *right) {
  const Group *a = left, *b = right;
  return a->superseded != b->superseded ? (a->superseded > b->superseded ? -1 : 1)
         : a->count != b->count         ? (a->count > b->count ? -1 : 1)
                                        : strcmp(a->type->text, b->type->text);
}

bool loaders_measure(Search *search) {
  Loaders loaders = {.fence = {stops}, .search = search};
  loaders.of_type = SCRATCH_NEW(&search->walk.scratch, LiveLoader *, search->walk.graph->type_end);
  list_loaders(&loaders);
  find_superseded(&loaders);
  Group *groups = SCRATCH_NEW(&search->walk.scratch, Group, loaders.all.count + 1);
  Table by_type = {0};
  for (uint32_t i = loaders.all.count; i-- > 0;) {
    LiveLoader *loader = loaders.all.items[i];
    Group *group = table_get(&by_type, loader->kind->name->hash);
    if (!group)
      table_put(&by_type, loader->kind->name->hash, group = &groups[by_type.count]);
    loader->newer = group->oldest;
    *group = (Group){loader->kind->name, group->count + 1, group->superseded + loader->is_superseded, .oldest = loader};
  }
  qsort(groups, by_type.count, sizeof *groups, compare_groups);
  bool measured = true;
  for (size_t i = 0; measured && i < by_type.count && i < MAX_TYPES; i++)
    measured = measure(&loaders, &groups[i]);
  table_clear(&by_type);
  table_clear(&loaders.by_object);
  free(loaders.all.items);
  return measured;
}
