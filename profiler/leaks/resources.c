// An object knows of a block if eight of its bytes are the block's address, and of a descriptor if it is the
// FileDescriptor with that number. That gives the chain. The verdict needs none: it comes from the line's account.
#include "profiler/leaks/resources.h"

#include "gc/memory.h"
#include "profiler/leaks/chains.h"
#include "profiler/leaks/live_graph.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
  FEW_BLOCKS = 4, // A line that has acquired no more has made a table or an arena, and is not adding them up.
  LEAST_CLEANED_BYTES = 16 << 20,
  LEAST_POOL = 4,
  LEAST_KNOWN_SHARE = 10,
  LARGE_THREAD_BYTES = 64 << 10,
};

static const char NOT_CLOSED[] = "not closed, so they pile up until a collection finds their owners dead";

static int compare_resources(const void *left, const void *right) {
  const Resource *a = *(Resource *const *)left, *b = *(Resource *const *)right;
  if (a->account->key != b->account->key)
    return a->account->key < b->account->key ? -1 : 1;
  return (a->sample.born.at > b->sample.born.at) - (a->sample.born.at < b->sample.born.at);
}

Resources resources_open(const HeapGraph *graph, Moment now) {
  Resources resources = {ledger_borrow(now), .lowest_address = UINTPTR_MAX, .graph = graph};
  resources.count = resources.books ? resources.books->all.count : 0;
  resources.all = memory_allocate(resources.count + 1, sizeof *resources.all);
  for (size_t i = 0; i < resources.count; i++) {
    Resource *resource = resources.all[i] = resources.books->all.items[i];
    const Account *account = resource->account;
    resource->sample.place = NULL;
    resource->is_abandoned = false;
    resource->sample.object = account->kind > HOLDER_DESCRIPTORS ? *(const GcRef *)resource->id : GC_NULL;
    if (account->kind != HOLDER_NATIVE || account->size < PILES_LEAST_BYTES)
      continue;
    resources.lowest_address = gc_min(resources.lowest_address, resource->id);
    resources.highest_address = gc_max(resources.highest_address, resource->id);
  }
  return resources;
}

void resources_close(Resources *resources) {
  free(resources->all);
  if (resources->books)
    ledger_return();
}

static void note_owner(Resource *resource, const Sighting *it) {
  if (!resource || resource->sample.place || it->is_soft || (resource->account->of_buffers && !it->native_bytes))
    return;
  resource->is_abandoned = it->is_abandoned;
  resource->sample.place = it->is_abandoned ? NULL : it->place;
}

void resources_see(const Resources *resources, const Sighting *it) {
  if (!resources->books)
    return;
  int64_t number;
  if (it->kind->is_class)
    note_owner(ledger_find(HOLDER_CLASSES, (uintptr_t)&gc_type_owners[live_graph_type_id(it->kind->type)]), it);
  else if (it->kind->is_descriptor && resources->graph->number(resources->graph, it->ref, "fd", &number))
    note_owner(ledger_find(HOLDER_DESCRIPTORS, number), it);
  bool may_have_addresses = it->kind->form == HEAP_INSTANCE ||
                            (it->kind->form == HEAP_DATA_ARRAY && gc_type(gc_type_id(it->ref))->element_shift == 3);
  if (resources->highest_address == 0 || !may_have_addresses)
    return;
  const uintptr_t *words = gc_address(it->ref);
  for (size_t i = 1; i < it->object->size_bytes / sizeof *words; i++) {
    uintptr_t page = it->kind->is_buffer ? words[i] & ~(uintptr_t)(getpagesize() - 1) : words[i];
    if (words[i] < resources->lowest_address || page > resources->highest_address)
      continue;
    Resource *block = ledger_find(HOLDER_NATIVE, words[i]);
    note_owner(block ? block : ledger_find(HOLDER_NATIVE, page), it);
  }
}

// A class that nothing holds stays until a full collection, so only a walk can tell how many there are.
void resources_count(const Resources *resources, Search *search) {
  Checkpoint *checkpoint = &search->history->items[search->history->count - 1];
  for (size_t i = 0; i < resources->count; i++) {
    const Resource *resource = resources->all[i];
    if (resource->account->kind == HOLDER_CLASSES && walk_colour_of(&search->walk, resource->sample.object))
      checkpoint_add(checkpoint, resource->account->key, (Reading){.size = 1});
  }
}

// The workers of a pool wait on one object, and have done so before.
static bool are_a_pool(Resource *const *threads, size_t count) {
  Table by_queue = {0};
  size_t pooled = 0;
  for (size_t i = 0; live_graph_host()->idle_on && i < count; i++) {
    GcRef queue = live_graph_host()->idle_on((const GcRef *)threads[i]->id);
    uint64_t sharing = queue == GC_NULL ? 0 : table_add(&by_queue, queue, 1);
    pooled += sharing == LEAST_POOL ? LEAST_POOL : sharing > LEAST_POOL;
  }
  table_clear(&by_queue);
  return pooled > count / 2;
}

// The resources of one account lie together.
static size_t account_end(const Resources *resources, size_t first) {
  size_t end = first;
  while (end < resources->count && resources->all[end]->account == resources->all[first]->account)
    end++;
  return end;
}

void resources_inform(const Resources *resources, Inquiry *inquiry) {
  qsort(resources->all, resources->count, sizeof *resources->all, compare_resources);
  for (size_t first = 0, end = 0; first < resources->count; first = end) {
    end = account_end(resources, first);
    if (resources->all[first]->account->kind == HOLDER_THREADS && are_a_pool(resources->all + first, end - first))
      inquiry->pool_workers += end - first;
  }
  for (size_t i = 0; i < resources->count; i++) {
    const Resource *resource = resources->all[i];
    Evidence *list = resource->account->of_buffers               ? &inquiry->evidence
                     : resource->account->kind == HOLDER_LOADERS ? &inquiry->loader_births
                                                                 : NULL;
    if (list)
      list->items[list->count++] = &resource->sample;
  }
}

// One account.

typedef struct {
  const Account *account;
  Evidence evidence;
  double count, known_count, abandoned_count; // Estimates, where not every block is entered.
  double size;
  const Place *place; // Where most of the objects are that know of the later half, or NULL.
  Table threads;
} Tally;

static Tally tally_up(Search *search, const Account *account, Resource *const *resources, size_t count) {
  Tally tally = {account, .evidence.items = SCRATCH_NEW(&search->walk.scratch, const Sample *, count + 1)};
  Table by_place = {0};
  for (size_t i = 0, most = 0; i < count; i++) {
    const Sample *sample = &resources[i]->sample;
    if (account->kind == HOLDER_CLASSES && !sample->place)
      continue;
    double stands_for = account->kind == HOLDER_NATIVE ? (double)sample->weight_bytes / (double)sample->size_bytes : 1;
    tally.evidence.items[tally.evidence.count++] = sample;
    tally.count += stands_for;
    tally.size += stands_for * (double)sample->size_bytes;
    tally.known_count += sample->place ? stands_for : 0;
    tally.abandoned_count += resources[i]->is_abandoned ? stands_for : 0;
    if (sample->weight_bytes > sample->size_bytes)
      tally.evidence.interval_bytes = gc_max(tally.evidence.interval_bytes, sample->weight_bytes);
    if (account->kind == HOLDER_THREADS)
      table_add(&tally.threads, sample->object, 1);
    const Place *place = sample->place && account->kind == HOLDER_CLASSES ? sample->place->parent : sample->place;
    uint64_t votes = place ? table_add(&by_place, (uintptr_t)place, 2 * i >= count ? count : 1) : 0;
    if (votes > most && place->parent)
      most = votes, tally.place = sample->place;
  }
  table_clear(&by_place);
  if (tally.known_count * LEAST_KNOWN_SHARE < tally.count)
    tally.place = NULL;
  return tally;
}

// What only the collector frees is bounded by nothing but how often that runs. Memory is often left to it by design, so
// there the peak counts. Descriptors all count, as a larger young generation would have them open at once.
static Verdict reconsider_cleaned(const Tally *tally, Verdict verdict, Bounds bounds) {
  const Account *account = tally->account;
  bool is_waiting = tally->abandoned_count > tally->known_count, all_count = account->kind == HOLDER_DESCRIPTORS;
  double amount = all_count ? (double)account->cleaned_size + tally->abandoned_count : (double)account->peak_size;
  double least = account->kind == HOLDER_NATIVE ? LEAST_CLEANED_BYTES : bounds.doubt;
  bool is_habit = account->cleaned_size > account->acquired_size / 2 || (all_count && amount >= least);
  if (!is_waiting && (verdict_counts(verdict) || !is_habit))
    return verdict;
  return (Verdict){VERDICT_UNDECIDED, NOT_CLOSED, amount, 0, amount < least, false};
}

static Verdict judge(const Resources *resources, Search *search, const Tally *tally, bool is_in_use) {
  const Account *account = tally->account;
  const History *history = account->kind == HOLDER_CLASSES ? search->history : &resources->books->history;
  Bounds bounds = verdict_bounds(account->kind, search->walk.live.bytes);
  double sizes[HISTORY_MAX];
  history_sizes(history, account->key, sizes);
  Case it = {.evidence = tally->evidence,
             .bounds = bounds,
             .is_one_buffer = tally->evidence.count <= FEW_BLOCKS,
             .is_in_use = is_in_use};
  Verdict verdict = search_judge(search, history, sizes, it, false);
  if (account->kind == HOLDER_THREADS && is_in_use && verdict.kind != VERDICT_STEADY)
    return (Verdict){.kind = VERDICT_STEADY, .reason = "are the workers of a pool, and wait for tasks"};
  if (account->acquisitions <= FEW_BLOCKS && verdict.kind == VERDICT_UNDECIDED)
    return (Verdict){.kind = VERDICT_STEADY, .reason = "was acquired once"};
  return reconsider_cleaned(tally, verdict, bounds);
}

// The innermost holder above a place that there are not about as many of as there are resources.
static const Place *holder_above(const Place *place, double count) {
  while (place->parent && !(place->is_holder && place->entries > 1 && (double)place_owners(place) * 4 <= count))
    place = place->parent;
  return place->parent ? place : NULL;
}

// The pile that tells of the same fault, or NULL. For threads it is the largest that hangs from them.
static const Pile *pile_of(const Search *search, const Tally *tally) {
  const Pile *pile = piles_pile_of(tally->place);
  for (uint32_t i = 0; tally->threads.count > 0 && !pile && i < search->piles.count; i++) {
    const Holder *holder = search->piles.items[i]->holder;
    const Chain *chain =
        holder && !search_is_retracted(holder) && holder->kind == HOLDER_HEAP ? holder->chains.items : NULL;
    if (chain && chain->many_threads && table_get(&tally->threads, chain->thread) &&
        search->piles.items[i]->place->depth == 1)
      pile = search->piles.items[i];
  }
  return pile && pile->holder && !search_is_retracted(pile->holder) ? pile : NULL;
}

// Makes `holder` tell of what `part` did too.
static void absorb(Holder *holder, Holder *part) {
  holder->retained_bytes += part->retained_bytes;
  holder->objects += part->objects;
  holder->native_bytes += part->native_bytes;
  if (holder->chains.count == 0) {
    holder->chains = part->chains, holder->more_chains = part->more_chains;
    memcpy(holder->keys, part->keys, sizeof holder->keys);
  }
  for (size_t i = 0; i < holder->history.count && i < part->history.count; i++)
    ((Growth *)holder->history.items)[i].bytes += part->history.items[i].bytes;
  if (holder->kind == HOLDER_THREADS && !holder->site && part->retained_bytes / holder->count >= LARGE_THREAD_BYTES)
    holder->site = part->site;
  search_absorb(holder, part);
}

// What threads hold is theirs whatever it does.
static bool is_same_fault(const Holder *holder, const Holder *pile) {
  return holder_counts(holder) && (holder->kind == HOLDER_THREADS || pile->verdict != VERDICT_STEADY);
}

static void judge_account(const Resources *resources, Search *search, const Account *account, Resource *const *items,
                          size_t count) {
  Tally tally = tally_up(search, account, items, count);
  const Pile *pile = pile_of(search, &tally);
  bool is_in_use = account->kind == HOLDER_THREADS ? are_a_pool(items, count) : pile && piles_is_in_use(search, pile);
  Verdict verdict = judge(resources, search, &tally, is_in_use);
  bool has_size = account->kind == HOLDER_NATIVE || account->kind == HOLDER_CLASSES;
  Holder holder = {.kind = account->kind, .count = (uint64_t)round(tally.count)};
  holder.retained_bytes = holder.native_bytes = has_size ? (uint64_t)tally.size : 0;
  if (verdict_counts(verdict) && verdict.reason == NOT_CLOSED && verdict.gained > (double)account->size) {
    *(has_size ? &holder.retained_bytes : &holder.count) = (uint64_t)verdict.gained;
    holder.native_bytes = holder.retained_bytes;
    holder.count = has_size ? 0 : holder.count;
  }
  search_describe(search, &holder, verdict, tally.evidence, account->kind != HOLDER_NATIVE);
  holder.acquired = holder.site ? holder.site : account->stack;
  holder.site = NULL;
  for (; pile && is_same_fault(&holder, pile->holder);
       pile = account->kind == HOLDER_THREADS ? pile_of(search, &tally) : NULL) {
    if (account->kind == HOLDER_CLASSES) { // The pile's size has the classes in it.
      holder.retained_bytes = holder.native_bytes = 0;
      for (size_t i = 0; i < holder.history.count; i++)
        ((Growth *)holder.history.items)[i].bytes = 0;
    }
    absorb(&holder, pile->holder);
  }
  if (holder.chains.count == 0 && tally.place)
    chains_add(search, &holder, chains_to(search, tally.place, holder_above(tally.place, tally.count)));
  table_clear(&tally.threads);
  double least = account->kind == HOLDER_NATIVE ? PILES_LEAST_BYTES : LEAST_POOL;
  if (holder_counts(&holder) || (account->kind == HOLDER_NATIVE ? tally.size : tally.count) >= least)
    search_add(search, &holder);
}

// One line may leak several kinds at once, as a directory stream has a descriptor and a buffer.
static void join_same_sites(Findings *findings) {
  for (Holder *a = findings->holders; a < findings->holders + findings->count; a++)
    for (Holder *b = findings->holders; b < findings->holders + findings->count; b++)
      if (a->acquired && b->acquired && a->kind > b->kind && !search_is_retracted(a) && !search_is_retracted(b) &&
          holder_counts(a) && b->verdict != VERDICT_STEADY &&
          text_site_hash(a->acquired) == text_site_hash(b->acquired))
        absorb(a, b);
}

void resources_judge(const Resources *resources, Search *search) {
  if (!resources->books)
    return;
  for (size_t first = 0, end = 0; first < resources->count; first = end) {
    const Account *account = resources->all[first]->account;
    end = account_end(resources, first);
    if (!account->of_buffers && account->kind != HOLDER_LOADERS &&
        account->peak_size + account->cleaned_size >= LEAST_POOL)
      judge_account(resources, search, account, resources->all + first, end - first);
  }
  for (const Account *account = resources->books->accounts; account; account = account->next)
    if (account->size == 0 && account->cleaned_size > 0 && !account->of_buffers && account->kind <= HOLDER_DESCRIPTORS)
      judge_account(resources, search, account, NULL, 0);
  join_same_sites(search->findings);
}
