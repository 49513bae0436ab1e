// The heap is as small as it can be while collections take a small share of the time.
//
// Unless its size is fixed, the young generation doubles while young pauses take too much of the time, and shrinks
// while they take very little. The old generation may grow to a multiple of what the last full collection left; the
// multiple is larger while full collections are costly. The tenuring threshold follows the oldest survivors: if they no
// longer die, copying them was in vain.
//
// When most of eden survives, copying it costs more than the little garbage that it would leave behind. If that
// happens twice running, the next few edens are promoted wholesale, and more when a collection finds the same again.
// The edens that are examined in between are short, and so are their pauses. Large objects are never copied, and have
// no say in any of this.
#include "gc/policy.h"

#include "gc/blocks.h"
#include "gc/eden.h"
#include "gc/mark.h"
#include "gc/safepoint.h"

enum {
  MB_BLOCKS = GC_MB / GC_BLOCK_BYTES,
  SMALLEST_YOUNG_BLOCKS = 2 * MB_BLOCKS,
  PROBE_BLOCKS = 4 * MB_BLOCKS, // A young generation that is expected to survive, and is examined to find out.
  LEAN_YOUNG_BLOCKS = 6 * MB_BLOCKS,
  MODEST_YOUNG_BLOCKS = 16 * MB_BLOCKS, // More has to be justified by a large old generation, or by VERY_COSTLY.
  SMALLEST_HEADROOM_BLOCKS = 3 * MB_BLOCKS,
  PERIODIC_BLOCKS = 32 * MB_BLOCKS, // Less is not worth a collection to give back.
  MODEST_GROWTH_BYTES = 32 * GC_MB,
  EXTERNAL_HEADROOM_BYTES = 16 * GC_MB,
  FIRST_TENURING_THRESHOLD = 2,
  MOST_WHOLESALE = 16,            // Collections in a row.
  PACE_DROP = 4,                  // Times as long to fill eden.
  DWARFING = 4,                   // Times the limit of the old generation.
  FEW_SURVIVORS_SHARE = 32,       // Of the young generation.
  HOLDERS_SHARE = 64,             // Of the large arrays that have been young of late.
  LARGE_MEMORY = 32,              // Collections, in which the room that is kept for large objects fades by two thirds.
  TABLES_SHARE = 10,              // Of the heap: for cards, marks and half-used huge pages.
  DIRECT_PROMOTIONS = 16,         // Collections for which the tenuring threshold stays 0.
  PERIODIC_NANOS = 1000000000,    // A periodic collection waits this long,
  PERIODIC_PAUSES = 50,           // and this many times its own length,
  IDLE_PAUSES = 5,                // or this many while the program allocates next to nothing.
  GUESSED_NANOS_PER_BLOCK = 8000, // Until a full collection has been timed.
  MOST_PATIENCE = 64,             // Each one that frees little doubles the wait, up to so many times.
};

// Shares of the elapsed time.
static const double CHEAP = 0.01, COSTLY = 0.04, VERY_COSTLY = 0.15;

GcPolicy gc_policy;

static struct {
  size_t wanted_young_blocks; // It may get less, when the old generation needs the room.
  size_t wanted_old_blocks;
  size_t live_blocks; // After the last full collection.
  size_t expected_promotion_blocks;
  double young_share;
  size_t wholesale_streak, wholesale_left;
  size_t survivor_bytes_by_age[GC_MAX_AGE + 1];
  size_t copied_blocks;        // By the last young collection that copied. It fades with each full one.
  size_t large_blocks;         // The most that young large objects have taken of late.
  uint32_t tenuring_threshold; // What it is for the sake of small objects.
  uint64_t last_end_nanos, last_full_end_nanos;
  uint64_t last_eden_nanos; // How long it took to fill.
  double full_nanos_per_block;
  size_t patience;
  size_t periodic_blocks; // Alive after the last periodic collection.
  _Atomic ptrdiff_t external_bytes;
  ptrdiff_t external_limit_bytes;
} history;

static bool uses_clock(void) { return gc_config()->stress.seed == 0; }

static size_t initial_blocks(void) { return gc_config()->initial_heap_bytes / GC_BLOCK_BYTES; }

// Stopping and waking threads takes time outside the pauses, so each brings a block.
static size_t least_young_blocks(void) {
  size_t least = gc_max(SMALLEST_YOUNG_BLOCKS, uses_clock() ? gc_mutators_count() : 0);
  return gc_min(gc_max(least, gc_config()->roomy ? initial_blocks() / 3 : 0), gc_policy.max_blocks / 3);
}

static size_t lean_young_blocks(void) { return gc_max(LEAN_YOUNG_BLOCKS, history.live_blocks / 5); }

// Unless the heap is roomy, a young generation that grows beyond its lean size takes the room from the old one.
static size_t borrowed_blocks(void) {
  return gc_config()->roomy || gc_config()->young_bytes != 0
             ? 0
             : gc_less(history.wanted_young_blocks, lean_young_blocks());
}

// Shares out the heap. When the live data overflows the old generation, the young one gives way.
static void divide(size_t survivor_demand_blocks, bool probe) {
  size_t free_blocks = gc_less(gc_policy.max_blocks, history.live_blocks);
  size_t room = gc_min(gc_config()->young_bytes != 0 ? free_blocks - free_blocks / 8 : free_blocks - free_blocks / 2,
                       gc_less(gc_policy.max_blocks, gc_blocks_count(GC_BLOCK_OLD)));
  if (gc_config()->young_bytes == 0)
    history.wanted_young_blocks = gc_max(history.wanted_young_blocks, least_young_blocks());
  size_t young = gc_min(history.wanted_young_blocks, room);
  gc_policy.young_blocks = young;
  gc_policy.survival.old_blocks = gc_policy.max_blocks - young;
  size_t next = gc_policy.next_young_blocks =
      probe && gc_config()->young_bytes == 0 ? gc_min(young, PROBE_BLOCKS + (uses_clock() ? gc_mutators_count() : 0))
                                             : young;
  gc_policy.survival.survivor_blocks = gc_clamp(survivor_demand_blocks * 2, (next + 15) / 16, next / 6);
  size_t wanted_old =
      gc_max(gc_less(history.wanted_old_blocks, borrowed_blocks()), history.live_blocks + SMALLEST_HEADROOM_BLOCKS);
  gc_policy.old_limit_blocks =
      gc_min(gc_max(wanted_old, gc_less(initial_blocks(), young)), gc_policy.survival.old_blocks);
}

void gc_policy_start(void) {
  const GcConfig *config = gc_config();
  gc_policy.max_blocks = config->max_heap_bytes / GC_BLOCK_BYTES;
  gc_policy.survival.tenuring_threshold = history.tenuring_threshold =
      (uint32_t)gc_min(FIRST_TENURING_THRESHOLD, config->max_tenuring_threshold);
  history.wanted_young_blocks = config->young_bytes != 0 ? config->young_bytes / GC_BLOCK_BYTES : least_young_blocks();
  history.wanted_old_blocks = (size_t)2 * SMALLEST_HEADROOM_BLOCKS;
  history.last_end_nanos = history.last_full_end_nanos = gc_now_nanos();
  history.patience = 1;
  history.full_nanos_per_block = GUESSED_NANOS_PER_BLOCK;
  history.external_limit_bytes = (ptrdiff_t)2 * EXTERNAL_HEADROOM_BYTES;
  divide(gc_policy.max_blocks, false);
  gc_policy.expected_copy_blocks =
      gc_min(gc_less(initial_blocks(), gc_policy.young_blocks), gc_policy.next_young_blocks);
}

static double share_of_time(const GcCollection *collection, uint64_t since_nanos) {
  return (double)(collection->end_nanos - collection->start_nanos) / (double)(collection->end_nanos - since_nanos + 1);
}

static size_t planned_blocks(void) { return gc_policy.old_limit_blocks + gc_policy.young_blocks; }

static size_t most_young_blocks(void) {
  size_t old_blocks = gc_blocks_count(GC_BLOCK_OLD);
  if (!gc_config()->roomy) {
    size_t spare_blocks = gc_min(gc_less(planned_blocks(), history.live_blocks) / 3, MODEST_YOUNG_BLOCKS);
    return gc_max(lean_young_blocks(), history.young_share > VERY_COSTLY ? spare_blocks : 0);
  }
  bool few_survive =
      history.copied_blocks < gc_policy.next_young_blocks / FEW_SURVIVORS_SHARE; // More time to die gains little.
  return history.young_share > VERY_COSTLY
             ? gc_max((size_t)4 * MODEST_YOUNG_BLOCKS, few_survive ? old_blocks / 4 : old_blocks)
             : gc_max(MODEST_YOUNG_BLOCKS, old_blocks / 4);
}

// `share` is what the latest collections took of the time, as far as a larger young generation could have saved it.
static void resize_young(double share) {
  if (gc_config()->young_bytes != 0 || !uses_clock())
    return;
  history.young_share = (2 * history.young_share + share) / 3;
  size_t wanted = history.wanted_young_blocks;
  size_t ceiling = most_young_blocks();
  if (history.young_share > COSTLY && share > COSTLY && wanted < ceiling) {
    wanted = gc_min(2 * wanted, ceiling);
    history.young_share /= 2;
  } else if (history.young_share < CHEAP) {
    wanted -= wanted / 4;
  }
  history.wanted_young_blocks = gc_clamp(wanted, least_young_blocks(), gc_policy.max_blocks / 3);
}

// Whether objects of which this share survives are better promoted at once than examined first. The garbage among them
// brings the next full collection nearer, and that costs about twice as much for each live byte as copying does.
static bool promotion_pays(size_t survived_bytes, size_t examined_bytes) {
  double surviving = (double)survived_bytes / (double)(examined_bytes + 1);
  size_t live = history.live_blocks != 0 ? history.live_blocks : gc_policy.old_limit_blocks / 3;
  double headroom = (double)gc_less(planned_blocks(), live);
  double least = gc_config()->roomy ? 1.0 / 3 : 1.0 / 2; // Garbage in the old generation takes memory too.
  return surviving > least && surviving * headroom > 2 * (1 - surviving) * (double)live;
}

static void choose_tenuring_threshold(const GcCollection *collection, const GcSurvival *survival) {
  uint32_t *threshold = &history.tenuring_threshold;
  size_t before = collection->wholesale ? 0 : history.survivor_bytes_by_age[*threshold];
  if (*threshold == 0) {
    *threshold = collection->id % DIRECT_PROMOTIONS == 0; // Only survivors can show whether it is still right.
  } else if (before != 0) {
    bool lasting = promotion_pays(survival->bytes_by_age[*threshold], before);
    *threshold = (uint32_t)gc_min(lasting ? *threshold - 1 : *threshold + 1, gc_config()->max_tenuring_threshold);
  }
  // The older cohorts must not crowd out the next one.
  size_t room_bytes = gc_policy.young_blocks / 6 * GC_BLOCK_BYTES;
  for (uint32_t age = 1, cohorts = *threshold; age < cohorts; age++) {
    room_bytes = gc_less(room_bytes, survival->staying_bytes_by_age[age]);
    if (room_bytes <= survival->staying_bytes_by_age[1]) {
      *threshold = age;
      break;
    }
  }
  for (size_t age = 0; age <= GC_MAX_AGE; age++)
    history.survivor_bytes_by_age[age] = survival->staying_bytes_by_age[age];
}

// Once promoted, a builder or a stream would keep its large array until a full collection, long after both had died.
static bool may_hold_large_arrays(size_t copied_bytes) {
  return copied_bytes < history.large_blocks * GC_BLOCK_BYTES / HOLDERS_SHARE;
}

static bool eden_was_mostly_large(const GcCollection *collection, const GcSurvival *survival) {
  return survival->new_large_bytes > collection->before.eden_bytes / 2;
}

static void consider_wholesale(bool pays) {
  const GcStress *stress = &gc_config()->stress;
  bool wants_copies = stress->poison || stress->verify_before || stress->young_interval != 0 ||
                      stress->promotion_failure.enabled || stress->evacuation_failure.enabled;
  history.wholesale_streak = pays && !wants_copies ? gc_clamp(2 * history.wholesale_streak, 1, 2 * MOST_WHOLESALE) : 0;
  history.wholesale_left = history.wholesale_streak / 2; // None the first time, which may be a mere burst.
}

static bool is_probe(void) { return gc_policy.next_young_blocks < gc_policy.young_blocks; }

static bool probes_next(void) { return history.wholesale_streak > 0 && history.wholesale_left == 0; }

bool gc_policy_wants_wholesale(void) { return history.wholesale_left > 0; }

size_t gc_policy_dead_wood_bytes(size_t live_bytes) {
  const GcConfig *config = gc_config();
  size_t wanted_bytes = gc_max(live_bytes / 8, gc_less(config->initial_heap_bytes, live_bytes) / 5);
  return config->stress.poison ? 0 : gc_min(wanted_bytes, gc_less(config->max_heap_bytes, live_bytes) / 5);
}

// A larger eden may have as large a share of survivors as the last. One that was mostly large objects tells nothing.
static void expect_copies(const GcCollection *collection, const GcSurvival *survival, size_t survived_blocks) {
  size_t examined_blocks = gc_blocks_for(
      gc_less(collection->before.eden_bytes + collection->before.survivor_bytes, survival->new_large_bytes));
  size_t expected =
      gc_max(survived_blocks, gc_min(survived_blocks * gc_policy.next_young_blocks / (examined_blocks + 1),
                                     gc_less(gc_policy.old_limit_blocks, gc_blocks_count(GC_BLOCK_OLD))));
  expected = eden_was_mostly_large(collection, survival) ? gc_policy.expected_copy_blocks : expected + expected / 4;
  bool copies_next = history.wholesale_left == 0 && gc_blocks_count(GC_BLOCK_OLD) <= gc_policy.old_limit_blocks;
  gc_policy.expected_copy_blocks = copies_next ? gc_min(expected, gc_policy.next_young_blocks) : 0;
}

void gc_policy_after_young(const GcCollection *collection, const GcSurvival *survival) {
  uint64_t eden_nanos = collection->start_nanos - history.last_end_nanos;
  bool pace_dropped = uses_clock() && eden_nanos > PACE_DROP * history.last_eden_nanos; // It is doing something else.
  bool ordinary = collection->cause == GC_CAUSE_ALLOCATION && !eden_was_mostly_large(collection, survival);
  size_t copied_bytes = 0;
  for (size_t age = 0; age <= GC_MAX_AGE; age++)
    copied_bytes += survival->bytes_by_age[age];
  if (collection->wholesale) {
    history.wholesale_left = pace_dropped || !ordinary ? 0 : history.wholesale_left - 1;
  } else if (collection->cause == GC_CAUSE_ALLOCATION) {
    consider_wholesale(ordinary && promotion_pays(survival->bytes_by_age[0],
                                                  collection->before.eden_bytes - survival->new_large_bytes));
    history.copied_blocks = gc_blocks_for(copied_bytes);
    bool all_survives = history.wholesale_streak >= (is_probe() ? 1 : 2);
    if (!all_survives) // Then no size helps. A probe was short on purpose.
      resize_young(share_of_time(collection, history.last_end_nanos) * (double)gc_policy.next_young_blocks /
                   (double)gc_max(gc_policy.young_blocks, 1));
  }
  gc_policy.large_survivor_blocks = survival->staying_large_blocks;
  history.large_blocks = gc_max(survival->staying_large_blocks + gc_blocks_for(survival->new_large_bytes),
                                history.large_blocks * (LARGE_MEMORY - 1) / LARGE_MEMORY);
  history.expected_promotion_blocks =
      (history.expected_promotion_blocks + gc_blocks_for(collection->promoted_bytes)) / 2;
  choose_tenuring_threshold(collection, survival);
  gc_policy.survival.tenuring_threshold =
      may_hold_large_arrays(copied_bytes) ? gc_config()->max_tenuring_threshold : history.tenuring_threshold;
  history.last_eden_nanos = eden_nanos;
  history.last_end_nanos = collection->end_nanos;
  size_t demand_blocks = gc_blocks_for(collection->wholesale ? collection->promoted_bytes : copied_bytes);
  bool needs_survivors = gc_policy.survival.tenuring_threshold > 0 && history.wholesale_left == 0;
  divide(needs_survivors ? demand_blocks + gc_config()->workers : 0, probes_next());
  expect_copies(collection, survival, demand_blocks);
}

static void adjust_patience(const GcCollection *collection, size_t live_blocks) {
  if (collection->cause == GC_CAUSE_PERIODIC || collection->cause == GC_CAUSE_IDLE) {
    bool freed_little = collection->after.used_bytes > collection->before.old_bytes / 4 * 3;
    history.patience = freed_little ? gc_min(2 * history.patience, MOST_PATIENCE) : 1;
    history.periodic_blocks = live_blocks;
  } else if (live_blocks > history.periodic_blocks + history.periodic_blocks / 2) {
    history.patience = 1; // This may be a new peak.
  }
}

// In a linked queue, one dead object that is old holds all that come after it, until a full collection. If little is
// alive, those alone cost less than young ones.
static bool copies_were_of_the_dead(void) { return history.copied_blocks > 2 * history.live_blocks; }

static bool promotion_was_early(const GcCollection *collection) {
  return collection->after.used_bytes < collection->before.used_bytes / 3 * 2;
}

// Not even in eden, so the program is only building something.
static bool nothing_died(const GcCollection *collection) {
  return collection->before.eden_bytes >= SMALLEST_YOUNG_BLOCKS * GC_BLOCK_BYTES &&
         gc_less(collection->before.used_bytes, collection->after.used_bytes) < collection->before.eden_bytes / 8;
}

// A full collection's time goes to the objects with references, so only a heap that is mostly those gains much by more
// room. One that is only filling up gains nothing.
static size_t lean_growth_bytes(const GcCollection *collection, double share) {
  size_t live_bytes = collection->after.old_bytes, traced_bytes = gc_less(live_bytes, gc_marked_data_bytes());
  if (!uses_clock() || share <= COSTLY || live_bytes >= collection->before.old_bytes || traced_bytes < live_bytes / 2)
    return live_bytes / 3;
  return share > VERY_COSTLY ? gc_clamp(MODEST_GROWTH_BYTES, traced_bytes, 2 * traced_bytes) : traced_bytes;
}

void gc_policy_after_full(const GcCollection *collection, const GcSurvival *survival) {
  size_t live = gc_blocks_count(GC_BLOCK_OLD);
  double share = share_of_time(collection, history.last_full_end_nanos);
  size_t grown = uses_clock() && share > COSTLY ? 2 * live : live + live / 2;
  if (uses_clock() && share > VERY_COSTLY && nothing_died(collection))
    grown = 3 * live;
  if (!gc_config()->roomy) // The gaps that were left count against the growth.
    grown = gc_blocks_for(collection->after.old_bytes + lean_growth_bytes(collection, share));
  // Where structures are built and dropped in turn, a lean heap would have to climb back by many small steps.
  bool keeps_room = !gc_config()->roomy && collection->cause == GC_CAUSE_ALLOCATION;
  history.wanted_old_blocks = gc_max(grown, keeps_room ? history.wanted_old_blocks / 8 * 7 : 0);
  history.live_blocks = live;
  history.expected_promotion_blocks /= 2;
  history.full_nanos_per_block = (double)(collection->end_nanos - collection->start_nanos) / (double)(live + MB_BLOCKS);
  adjust_patience(collection, live);
  if (collection->cause == GC_CAUSE_IDLE && gc_config()->young_bytes == 0)
    history.wanted_young_blocks = least_young_blocks();
  history.last_end_nanos = history.last_full_end_nanos = collection->end_nanos;
  history.external_limit_bytes = history.external_bytes + history.external_bytes / 2 + EXTERNAL_HEADROOM_BYTES;
  for (size_t age = 0; age <= GC_MAX_AGE; age++)
    history.survivor_bytes_by_age[age] = 0;
  bool was_wholesale = history.wholesale_streak >= MOST_WHOLESALE; // If that ends here, a probe finds out first.
  if (collection->cause != GC_CAUSE_ALLOCATION)
    history.wholesale_streak = history.wholesale_left = 0; // The program has probably come to another phase.
  else if (collection->before.eden_bytes != 0)
    consider_wholesale(
        !eden_was_mostly_large(collection, survival) &&
        (copies_were_of_the_dead() ||
         promotion_pays(survival->bytes_by_age[0], collection->before.eden_bytes + collection->before.survivor_bytes)));
  bool came_soon = collection->before.used_bytes < gc_policy.young_blocks * GC_BLOCK_BYTES / 2; // After a mere probe.
  if (collection->cause == GC_CAUSE_ALLOCATION && share > COSTLY && promotion_was_early(collection) && !came_soon)
    resize_young(share);
  history.copied_blocks -= history.copied_blocks / 4;
  gc_policy.large_survivor_blocks = 0;
  history.large_blocks = collection->cause == GC_CAUSE_ALLOCATION ? history.large_blocks / 4 * 3 : 0;
  gc_policy.survival.tenuring_threshold = history.tenuring_threshold;
  divide(gc_policy.survival.survivor_blocks / 2, was_wholesale ? history.wholesale_left == 0 : probes_next());
  expect_copies(collection, survival,
                collection->cause == GC_CAUSE_ALLOCATION
                    ? gc_blocks_for(gc_less(survival->bytes_by_age[0], survival->new_large_bytes))
                    : 0);
}

// A program whose peak is over may never fill the old generation again. `held_blocks` is the most it could give back.
static bool periodic_is_due(size_t held_blocks, uint64_t pauses) {
  double pause_nanos =
      history.full_nanos_per_block * (double)(gc_blocks_count(GC_BLOCK_OLD) + gc_blocks_count(GC_BLOCK_YOUNG));
  uint64_t wait_nanos = history.patience * (PERIODIC_NANOS + pauses * (uint64_t)pause_nanos);
  return uses_clock() && held_blocks > gc_max(PERIODIC_BLOCKS, initial_blocks()) &&
         gc_now_nanos() - history.last_full_end_nanos > wait_nanos;
}

bool gc_policy_is_idle(void) {
  size_t fixed_young_blocks = gc_config()->young_bytes / GC_BLOCK_BYTES;
  return gc_now_nanos() - history.last_end_nanos > PERIODIC_NANOS &&
         periodic_is_due(gc_less(gc_blocks_resident(), fixed_young_blocks), IDLE_PAUSES);
}

// While the live data allows, the collector's own tables come out of the heap's maximum too.
static size_t comfortable_old_blocks(void) {
  size_t budget = gc_policy.survival.old_blocks;
  return gc_clamp(history.live_blocks + gc_policy.young_blocks, gc_less(budget, gc_policy.max_blocks / TABLES_SHARE),
                  budget);
}

size_t gc_policy_peak_blocks(void) {
  return gc_min(gc_policy.old_limit_blocks, gc_less(comfortable_old_blocks(), history.expected_promotion_blocks)) +
         gc_policy.young_blocks - gc_min(gc_policy.young_blocks, gc_policy.survival.survivor_blocks);
}

// A young collection would read such arrays and promote them, and then a full one would read them again.
static bool arrays_dwarf_the_old(void) { return gc_eden_reference_blocks() > DWARFING * gc_policy.old_limit_blocks; }

// Large arrays that last for a while in the young generation have probably taken the place of as many in the old one.
static size_t replaced_blocks(void) {
  return gc_config()->roomy ? 0 : gc_min(gc_policy.large_survivor_blocks, gc_blocks_for(gc_marked_data_bytes()));
}

bool gc_policy_wants_full(GcCause *cause) {
  size_t old_blocks = gc_blocks_count(GC_BLOCK_OLD);
  size_t expected = history.wholesale_left > 0 ? gc_blocks_count(GC_BLOCK_YOUNG) : history.expected_promotion_blocks;
  if (old_blocks + replaced_blocks() > gc_policy.old_limit_blocks || arrays_dwarf_the_old() ||
      old_blocks + gc_policy.large_survivor_blocks + expected > comfortable_old_blocks())
    *cause = GC_CAUSE_ALLOCATION;
  else if (gc_policy_external_is_due())
    *cause = GC_CAUSE_EXTERNAL_MEMORY;
  else if (periodic_is_due(old_blocks, PERIODIC_PAUSES))
    *cause = GC_CAUSE_PERIODIC;
  else
    return false;
  return true;
}

size_t gc_policy_resident_blocks(const GcCollection *collection) {
  bool unhurried = collection->scope == GC_FULL && collection->cause != GC_CAUSE_ALLOCATION;
  size_t old_blocks = gc_max(gc_blocks_count(GC_BLOCK_OLD), unhurried ? 0 : gc_policy.old_limit_blocks);
  bool overshoots = history.wholesale_streak > 1 || is_probe(); // A whole eden may be promoted past the limit.
  if (overshoots && !unhurried)
    old_blocks = gc_max(old_blocks, gc_min(planned_blocks(), gc_policy.survival.old_blocks));
  return gc_max(old_blocks + gc_policy.young_blocks + history.large_blocks, initial_blocks());
}

void gc_note_external_bytes(ptrdiff_t change_bytes) { history.external_bytes += change_bytes; }

bool gc_policy_external_is_due(void) { return history.external_bytes > history.external_limit_bytes; }
