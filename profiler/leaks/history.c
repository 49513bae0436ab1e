// A run of any length keeps a few dozen checkpoints, which lie closer together toward its start.
#include "profiler/leaks/history.h"

#include "gc/memory.h"

#include <math.h>
#include <string.h>

enum { LEAST_NOTED_BYTES = 4 << 10, ALWAYS_NOTED_BYTES = 32 << 10, NOTED_SHARE = 4096, TURN_WORTH = 16 };

static void free_checkpoint(Checkpoint *checkpoint) {
  table_clear(&checkpoint->readings);
  bump_free(&checkpoint->memory);
}

static double heap_bytes(const Checkpoint *checkpoint) {
  return (double)checkpoint_get(checkpoint, HISTORY_WHOLE_HEAP).size;
}

// How much is lost without a checkpoint: more if it is at a peak or a trough of the heap.
static double worth(const Checkpoint *checkpoint) {
  double before = heap_bytes(checkpoint - 1), own = heap_bytes(checkpoint), after = heap_bytes(checkpoint + 1);
  double turn =
      fmax(0, fmax(own - fmax(before, after), fmin(before, after) - own)) / (fmax(before, fmax(own, after)) + 1);
  return (double)(checkpoint[1].moment.at - checkpoint[-1].moment.at) / sqrt((double)checkpoint->moment.at + 1) *
         (1 + TURN_WORTH * turn);
}

Checkpoint *history_add(History *history, Moment moment) {
  Checkpoint *items = history->items;
  if (history->count == HISTORY_MAX) {
    size_t least = 1;
    for (size_t i = 2; i + 1 < HISTORY_MAX; i++)
      least = worth(&items[i]) < worth(&items[least]) ? i : least;
    free_checkpoint(&items[least]);
    memmove(&items[least], &items[least + 1], (--history->count - least) * sizeof *items);
  }
  items[history->count] = (Checkpoint){.moment = moment, .memory.chunk_bytes = LEAST_NOTED_BYTES};
  return &items[history->count++];
}

void history_free(History *history) {
  while (history->count > 0)
    free_checkpoint(&history->items[--history->count]);
}

void checkpoint_add(Checkpoint *checkpoint, uint64_t key, Reading reading) {
  Reading *sum = table_get(&checkpoint->readings, key);
  if (!sum)
    table_put(&checkpoint->readings, key, sum = bump_allocate(&checkpoint->memory, sizeof *sum));
  *sum = (Reading){sum->size + reading.size, sum->owners + reading.owners, sum->entries + reading.entries,
                   sum->digest + reading.digest};
}

Reading checkpoint_get(const Checkpoint *checkpoint, uint64_t key) {
  const Reading *reading = table_get(&checkpoint->readings, key);
  return reading ? *reading : (Reading){0};
}

static bool shares_custody_above(const Place *place) {
  for (const Place *above = place->parent; above; above = above->parent)
    if (above->custody == place->custody)
      return true;
  return false;
}

void checkpoint_add_places(Checkpoint *checkpoint, const Places *places, uint64_t classes, uint64_t threads) {
  uint64_t whole_bytes = place_kept_bytes(places->top);
  uint64_t least_bytes = gc_clamp(whole_bytes / NOTED_SHARE, LEAST_NOTED_BYTES, ALWAYS_NOTED_BYTES);
  checkpoint_add(checkpoint, HISTORY_WHOLE_HEAP, (Reading){.size = whole_bytes, .owners = threads, .entries = classes});
  for (uint32_t i = 1; i < places->count; i++) {
    const Place *place = places->all[i];
    // Threads count by their number, however small their objects are.
    if (!place->is_holder || (place_kept_bytes(place) < least_bytes && !place_is_threads(place)))
      continue;
    Reading reading = {place_kept_bytes(place), place_owners(place), place->entries, place->total.digest};
    checkpoint_add(checkpoint, place->key, reading);
    if (!shares_custody_above(place))
      checkpoint_add(checkpoint, place->custody, reading);
  }
}

// Where its path is missing but its custody goes on without a break, and is nobody else's now, it was reached another
// way.
void history_readings(const History *history, const Place *place, Reading *readings) {
  size_t now = history->count - 1;
  readings[now] = checkpoint_get(&history->items[now], place->key);
  bool has_custody =
      checkpoint_get(&history->items[now], place->custody).size <= readings[now].size + readings[now].size / 8;
  for (size_t i = now; i-- > 0;) {
    readings[i] = checkpoint_get(&history->items[i], place->key);
    Reading alike = checkpoint_get(&history->items[i], place->custody);
    if (readings[i].size == 0 && has_custody && readings[i + 1].size > 0 && alike.size >= readings[i + 1].size / 4)
      readings[i] = alike;
  }
}

void history_sizes(const History *history, uint64_t key, double *sizes) {
  for (size_t i = 0; i < history->count; i++)
    sizes[i] = (double)checkpoint_get(&history->items[i], key).size;
}
