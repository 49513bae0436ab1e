// What a holder retains is what the roots no longer reach once it is cut out. Several holders are cut at once and the
// heap is searched again; then each paints what it reaches beyond that in its own colour. Any set of them retains the
// objects that have no other colour, so two passes measure them all.
//
// Samples that the roots still reach after the cut have a second holder. That is cut too, and the search repeated.
// Two piles that turn out to share most of their objects are one leak with two chains.
#include "profiler/leaks/holders.h"

#include "profiler/leaks/chain_text.h"
#include "profiler/leaks/pile_chain.h"
#include "profiler/leaks/verdict.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAX_HOLDERS = 3 * HOLDER_COLOURS,
  MAX_CANDIDATES = 256,
  MAX_ROUNDS = 6,
  SCAN_BUDGET_OBJECTS = 50 * 1000 * 1000, // After this no more second holders are looked for.
  SMALLEST_LEAK_BYTES = 256 << 10,
  SMALLEST_HOLDER_BYTES = 64 << 10,
};

_Static_assert(MAX_HOLDERS + 1 + HOLDER_COLOURS <= FINDINGS_MAX_HOLDERS,
               "the soft holder and the loaders must fit too");

// Roots are cut by their names, which may take in objects that are another group's, so they come last.
typedef enum { CUT_HOLDERS, CUT_ROOTS, CUT_KINDS } CutKind;

typedef struct Cut {
  struct Cut *next;
  GcRef object;
  bool taken; // Another group has cut it first.
} Cut;

typedef struct {
  bool *chosen; // Its samples.
  Verdict verdict;
  uint64_t weight_bytes;
  Chain *chains;
  size_t chain_count;
  Cut *cuts[CUT_KINDS];
  Colour colours; // Its own and those of the groups merged into it; 0 once it is merged into another.
} Group;

typedef struct {
  HeapSearch *search;
  Scratch *scratch;
  const Samples *samples;
  Group *groups;
  size_t count;     // At most HOLDER_COLOURS.
  bool every_chain; // Follow each chain that holds any of a group's samples, not only one that holds most.
} Batch;

static Group new_group(Scratch *scratch, const Samples *samples) {
  return (Group){.chosen = SCRATCH_NEW(scratch, bool, samples->count),
                 .chains = SCRATCH_NEW(scratch, Chain, HOLDER_MAX_CHAINS)};
}

static void add_cut(Scratch *scratch, Cut **list, GcRef object) {
  if ((*list && (*list)->object == object) || scratch_is_low(scratch))
    return;
  Cut *cut = SCRATCH_NEW(scratch, Cut, 1);
  *cut = (Cut){*list, object, false};
  *list = cut;
}

typedef struct {
  GcObjectVisitor visitor;
  Scratch *scratch;
  Group *group;
} RootCutter;

static void cut_root(GcObjectVisitor *visitor, GcRef object) {
  const RootCutter *self = (RootCutter *)visitor;
  add_cut(self->scratch, &self->group->cuts[CUT_ROOTS], object);
}

// The first object on a path that is not a class: what a root or a static points at.
static GcRef first_object(const Link *link) {
  const Link *first = link;
  for (; link; link = link->parent)
    if (!chain_name_is_mirror(link->shape->type) || link->parent)
      first = link;
  return first->run_head;
}

static void add_chain(Group *group, Chain chain) {
  for (size_t i = 0; i < group->chain_count; i++)
    if (chain_text_equal(&group->chains[i], &chain))
      return;
  if (group->chain_count < HOLDER_MAX_CHAINS)
    group->chains[group->chain_count++] = chain;
}

// Adds a pile's chain to the group, and cuts its holders. The pile is as for `pile_chain`.
static void add_pile(const Batch *batch, Group *group, const Piles *piles, const Pile *pile) {
  add_chain(group, pile_chain(batch->scratch, piles, pile));
  for (size_t i = 0; i < batch->samples->count; i++)
    if (piles_has(piles, pile, i))
      add_cut(batch->scratch, &group->cuts[CUT_HOLDERS],
              pile ? piles->placements[i].holder : first_object(piles->links[i]));
  if (pile && pile->of_roots)
    heap_search_visit_roots(batch->search, pile->shape, &(RootCutter){{cut_root}, batch->scratch, group}.visitor);
}

static void apply_cuts(const Batch *batch) {
  heap_search_reset(batch->search);
  for (CutKind kind = 0; kind < CUT_KINDS; kind++)
    for (size_t i = 0; i < batch->count; i++)
      for (Cut *cut = batch->groups[i].cuts[kind]; cut; cut = cut->next)
        cut->taken = !heap_search_cut(batch->search, cut->object);
}

// Adds the holders by which the roots still reach the group's samples. Returns whether there were any.
static bool add_other_holders(const Batch *batch, Group *group, Link *const *reached) {
  const Samples *samples = batch->samples;
  Link **links = SCRATCH_NEW(batch->scratch, Link *, samples->count);
  uint64_t reached_bytes = 0;
  for (size_t i = 0; i < samples->count; i++) {
    links[i] = group->chosen[i] ? reached[i] : NULL;
    reached_bytes += links[i] ? samples->items[i].weight_bytes : 0;
  }
  if (reached_bytes <= (batch->every_chain ? 0 : group->weight_bytes / 2))
    return false;
  Piles piles = piles_find(batch->scratch, samples, links);
  size_t added = 0;
  for (const Pile *pile = piles.heaviest; pile && added < HOLDER_MAX_CHAINS; pile = pile->next) {
    reached_bytes -= pile->weight_bytes;
    if (batch->every_chain || pile->weight_bytes > group->weight_bytes / 4)
      add_pile(batch, group, &piles, pile), added++;
  }
  if (batch->every_chain && reached_bytes > 0 && added < HOLDER_MAX_CHAINS)
    add_pile(batch, group, &piles, NULL), added++;
  return added > 0;
}

// Cuts until the roots reach no more of the groups' samples than they are allowed to.
static bool cut_loose(const Batch *batch) {
  for (uint32_t round = 1;; round++) {
    ChainTree tree = {.scratch = batch->scratch};
    Link **reached = SCRATCH_NEW(batch->scratch, Link *, batch->samples->count);
    apply_cuts(batch);
    if (!heap_search_run(batch->search, false, &tree, reached))
      return false;
    bool again = false;
    for (size_t i = 0; i < batch->count && round < MAX_ROUNDS; i++)
      if (batch->search->objects_scanned < SCAN_BUDGET_OBJECTS)
        again |= add_other_holders(batch, &batch->groups[i], reached);
    if (!again)
      return true;
  }
}

static void paint(const Batch *batch) {
  for (size_t i = 0; i < batch->count; i++)
    batch->groups[i].colours = 1U << i;
  for (CutKind kind = 0; kind < CUT_KINDS; kind++)
    for (const Group *group = batch->groups; group < batch->groups + batch->count; group++)
      for (const Cut *cut = group->cuts[kind]; cut; cut = cut->next)
        if (!cut->taken)
          heap_search_paint(batch->search, cut->object, group->colours);
}

// A shorter chain may have claimed some of a group's samples, so it is judged by all that it reaches.
static void adopt_samples(const Batch *batch, Group *group) {
  for (size_t i = 0; i < batch->samples->count; i++)
    group->chosen[i] |= (*heap_search_colour(batch->search, batch->samples->items[i].object) & group->colours) != 0;
}

static void judge(const Batch *batch, Group *group) {
  adopt_samples(batch, group);
  group->verdict = verdict_reach((Evidence){batch->samples, group->chosen});
}

static bool are_mostly_shared(const HeapSearch *search, Colour some, Colour others) {
  uint64_t shared_bytes = heap_search_shared(search, some, others).bytes;
  return shared_bytes > heap_search_shared(search, some, some).bytes / 2 &&
         shared_bytes > heap_search_shared(search, others, others).bytes / 2;
}

// Holders that do not grow are also one if nothing in a report would tell them apart.
static void merge_if_same(const Batch *batch, Group *group, Group *other) {
  bool growing = group->verdict.kind == VERDICT_GROWING;
  if (!group->colours || !other->colours || growing != (other->verdict.kind == VERDICT_GROWING))
    return;
  if (!are_mostly_shared(batch->search, group->colours, other->colours) &&
      (growing || !chain_text_equal(group->chains, other->chains)))
    return;
  for (size_t i = 0; i < other->chain_count; i++)
    add_chain(group, other->chains[i]);
  group->colours |= other->colours;
  other->colours = 0;
  if (growing)
    judge(batch, group);
  else
    adopt_samples(batch, group);
}

static Holder describe(const Batch *batch, const Group *group, Amount retained) {
  Holder holder = {
      .retained_bytes = retained.bytes, .objects = retained.objects, .chains = {group->chains, group->chain_count}};
  verdict_describe(batch->scratch, (Evidence){batch->samples, group->chosen}, group->verdict, &holder);
  return holder;
}

static int compare_holders(const void *left, const void *right) {
  const Holder *a = left, *b = right;
  return a->retained_bytes > b->retained_bytes ? -1 : a->retained_bytes < b->retained_bytes;
}

static bool is_soft(const Shape *shape) {
  while (shape->parent)
    shape = shape->parent;
  return strcmp(shape->name, SOFT_ROOT_NAME) == 0;
}

// Lists the piles worth measuring: the growing ones, and as many of the heaviest others as fill up the last batch.
static size_t select_piles(Scratch *scratch, const Piles *piles, const Pile **selected) {
  bool *chosen = SCRATCH_NEW(scratch, bool, piles->samples->count);
  const Pile *others[HOLDER_COLOURS];
  size_t count = 0, other_count = 0, seen = 0;
  for (const Pile *pile = piles->heaviest; pile && seen++ < MAX_CANDIDATES; pile = pile->next) {
    if (is_soft(pile->shape))
      continue;
    piles_choose(piles, pile, chosen);
    if (verdict_reach((Evidence){piles->samples, chosen}).kind == VERDICT_GROWING && count < MAX_HOLDERS)
      selected[count++] = pile;
    else if (other_count < HOLDER_COLOURS)
      others[other_count++] = pile;
  }
  for (size_t i = 0; i < other_count && (count == 0 || count % HOLDER_COLOURS != 0); i++)
    selected[count++] = others[i];
  return count;
}

// All that only soft references hold counts as one holder.
static size_t describe_soft(const Batch *batch, const Piles *piles, Holder *holder) {
  const Pile *pile = piles->heaviest;
  while (pile && !is_soft(pile->shape))
    pile = pile->next;
  if (!pile)
    return 0;
  Group group = new_group(batch->scratch, batch->samples);
  piles_choose(piles, pile, group.chosen);
  add_chain(&group, pile_chain(batch->scratch, piles, pile));
  group.verdict = (Verdict){VERDICT_STEADY, "held softly, so freed when memory is short"};
  *holder = describe(batch, &group, batch->search->soft);
  return 1;
}

static size_t describe_batch(const Batch *batch, Holder *holders) {
  size_t count = 0;
  for (size_t i = 0; i < batch->count; i++)
    judge(batch, &batch->groups[i]);
  for (size_t i = 0; i < batch->count; i++) {
    Group *group = &batch->groups[i];
    for (size_t j = i + 1; j < batch->count; j++)
      merge_if_same(batch, group, &batch->groups[j]);
    Amount retained = heap_search_retained(batch->search, group->colours);
    if (group->verdict.kind == VERDICT_GROWING && retained.bytes < SMALLEST_LEAK_BYTES)
      group->verdict = (Verdict){VERDICT_UNDECIDED, "growing, but still too small to tell"};
    if (retained.bytes >= SMALLEST_HOLDER_BYTES)
      holders[count++] = describe(batch, group, retained);
  }
  return count;
}

bool holders_measure(HeapSearch *search, const Piles *piles, Findings *findings) {
  Scratch *scratch = &findings->scratch;
  const Pile *selected[MAX_HOLDERS];
  Group groups[HOLDER_COLOURS];
  Batch batch = {.search = search, .scratch = scratch, .samples = piles->samples, .groups = groups};
  Holder *found = findings->holders;
  size_t count = describe_soft(&batch, piles, found), selected_count = select_piles(scratch, piles, selected);
  for (size_t next = 0; next < selected_count;) {
    for (batch.count = 0; batch.count < HOLDER_COLOURS && next < selected_count; next++) {
      Group *group = &groups[batch.count++];
      *group = new_group(scratch, batch.samples);
      group->weight_bytes = selected[next]->weight_bytes;
      piles_choose(piles, selected[next], group->chosen);
      add_pile(&batch, group, piles, selected[next]);
    }
    if (!cut_loose(&batch))
      return false;
    paint(&batch);
    count += describe_batch(&batch, found + count);
  }
  qsort(found, count, sizeof *found, compare_holders);
  findings->count = count;
  return true;
}

// Class loaders.

// Makes a group of the live loaders of the commonest type among `links`, and takes them out. Returns how many.
static size_t take_commonest_type(const Samples *loaders, Link **links, Group *group) {
  GcTypeId commonest = 0;
  size_t most = 0;
  Table counts = {0};
  for (size_t i = 0; i < loaders->count; i++) {
    if (!links[i])
      continue;
    GcTypeId type = gc_type_id(links[i]->object);
    size_t count = table_add(&counts, type, 1);
    if (count > most)
      most = count, commonest = type;
  }
  table_clear(&counts);
  for (size_t i = 0; i < loaders->count; i++) {
    group->chosen[i] = links[i] && gc_type_id(links[i]->object) == commonest;
    links[i] = group->chosen[i] ? NULL : links[i];
  }
  return most;
}

bool holders_measure_loaders(HeapSearch *search, const Samples *loaders, Findings *findings) {
  Scratch *scratch = &findings->scratch;
  ChainTree tree = {.scratch = scratch};
  Link **links = SCRATCH_NEW(scratch, Link *, loaders->count);
  heap_search_reset(search);
  if (!heap_search_run(search, false, &tree, links))
    return false;

  Group groups[HOLDER_COLOURS];
  size_t sizes[HOLDER_COLOURS];
  Batch batch = {.search = search, .scratch = scratch, .samples = loaders, .groups = groups, .every_chain = true};
  Link **all = memcpy(SCRATCH_NEW(scratch, Link *, loaders->count), links, loaders->count * sizeof *links);
  for (; batch.count < HOLDER_COLOURS; batch.count++) {
    Group *group = &groups[batch.count];
    *group = new_group(scratch, loaders);
    if ((sizes[batch.count] = take_commonest_type(loaders, links, group)) == 0)
      break;
    add_other_holders(&batch, group, all);
  }
  if (batch.count > 0 && !cut_loose(&batch))
    return false;

  // The holders may reach more than the loaders, so the paint starts at those instead.
  for (size_t i = 0; i < batch.count; i++) {
    groups[i].cuts[CUT_HOLDERS] = groups[i].cuts[CUT_ROOTS] = NULL;
    for (size_t j = 0; j < loaders->count; j++)
      if (groups[i].chosen[j])
        add_cut(scratch, &groups[i].cuts[CUT_HOLDERS], loaders->items[j].object);
  }
  paint(&batch);
  Holder *found = findings->holders + findings->count;
  for (size_t i = 0; i < batch.count; i++) {
    groups[i].verdict = verdict_reach((Evidence){loaders, groups[i].chosen});
    found[i] = describe(&batch, &groups[i], heap_search_retained(search, groups[i].colours));
    found[i].loaders = sizes[i];
  }
  qsort(found, batch.count, sizeof *found, compare_holders);
  findings->count += batch.count;
  return true;
}
