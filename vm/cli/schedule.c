// The seed is used twice. Here it picks the character of the run: many collections or few, failures rare or of every
// copy. In the VM it picks the moments. Intervals are scaled to the program, so that a short run has enough
// collections to meet failures and a long one is not slowed by thousands, each verified.
#include "vm/cli/schedule.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t draw_below(unsigned short state[3], uint64_t limit) { return (uint64_t)(erand48(state) * limit); }

static uint64_t draw_failure_count(unsigned short state[3]) {
  static const uint64_t one_copy_in[] = {2, 5, 20, 100};
  return one_copy_in[draw_below(state, sizeof one_copy_in / sizeof *one_copy_in)];
}

void schedule_draw(Schedule *schedule, uint64_t seed, uint64_t allocations) {
  uint64_t mixed = seed * 0x9E3779B97F4A7C15; // Neighbouring seeds must not begin with neighbouring draws.
  unsigned short state[3] = {mixed >> 16, mixed >> 32, mixed >> 48};
  uint64_t young_interval = 1 + allocations / (12 << draw_below(state, 3));
  uint64_t full_interval = young_interval * (4 + draw_below(state, 12));
  uint64_t promotion_count = draw_failure_count(state), promotion_interval = 1 + draw_below(state, 3);
  uint64_t evacuation_count = draw_failure_count(state), evacuation_interval = 1 + draw_below(state, 3);

  const struct {
    const char *name;
    uint64_t value; // 0 for a flag.
  } options[SCHEDULE_OPTIONS] = {
      {"StressSeed", seed},
      {"+ScavengeALot", 0},
      {"ScavengeALotInterval", young_interval},
      {"+FullGCALot", 0},
      {"FullGCALotInterval", full_interval},
      {"+PromotionFailureALot", 0},
      {"PromotionFailureALotCount", promotion_count},
      {"PromotionFailureALotInterval", promotion_interval},
      {"+EvacuationFailureALot", 0},
      {"EvacuationFailureALotCount", evacuation_count},
      {"EvacuationFailureALotInterval", evacuation_interval},
      {"+VerifyBeforeGC", 0},
      {"+VerifyAfterGC", 0},
  };
  for (size_t i = 0; i < SCHEDULE_OPTIONS; i++) {
    char *text = schedule->options[i] = schedule->text[i];
    if (options[i].value == 0)
      snprintf(text, sizeof *schedule->text, "-XX:%s", options[i].name);
    else
      snprintf(text, sizeof *schedule->text, "-XX:%s=%" PRIu64, options[i].name, options[i].value);
  }
  schedule->options[SCHEDULE_OPTIONS] = NULL;
}
