// The seed is used twice. Here it picks the character of the run: many collections or few, failures rare or of every
// copy. In the VM it picks the moments. Intervals are scaled to the program, so that a short run has enough
// collections to meet failures and a long one is not slowed by thousands, each verified.
//
// A server's load is not known, so its collections fall due often and the VM skips those that it has no time for.
#include "vm/cli/schedule.h"

#include "gc/stress.h"

#include <inttypes.h>

enum { SERVER_ALLOCATIONS = 500, SERVER_PAUSE_PERCENT = 25 };

static uint64_t draw_below(uint64_t *state, uint64_t limit) { return gc_random(state) % limit; }

static Words draw(uint64_t *state, uint64_t young_interval, bool with_counts) {
  static const uint32_t one_copy_in[] = {2, 5, 20, 100};
  Words schedule = {0};
  words_add(&schedule, "-XX:+ScavengeALot");
  words_add(&schedule, "-XX:ScavengeALotInterval=%" PRIu64, young_interval);
  words_add(&schedule, "-XX:+FullGCALot");
  words_add(&schedule, "-XX:FullGCALotInterval=%" PRIu64, young_interval * (4 + draw_below(state, 12)));
  for (const char *const *kind = (const char *[]){"Promotion", "Evacuation", NULL}; *kind != NULL; kind++) {
    words_add(&schedule, "-XX:+%sFailureALot", *kind);
    if (with_counts)
      words_add(&schedule, "-XX:%sFailureALotCount=%u", *kind,
                one_copy_in[draw_below(state, sizeof one_copy_in / sizeof *one_copy_in)]);
    words_add(&schedule, "-XX:%sFailureALotInterval=%" PRIu64, *kind, 1 + draw_below(state, 3));
  }
  words_add(&schedule, "-XX:+VerifyBeforeGC");
  words_add(&schedule, "-XX:+VerifyAfterGC");
  return schedule;
}

Words schedule_draw(uint64_t seed, uint64_t allocations) {
  uint64_t state = gc_random(&(uint64_t){seed});
  Words schedule = draw(&state, 1 + allocations / (12 << draw_below(&state, 3)), true);
  words_add(&schedule, "-XX:StressSeed=%" PRIu64, seed);
  return schedule;
}

Words schedule_draw_for_server(uint64_t seed) {
  Words schedule = draw(&seed, SERVER_ALLOCATIONS + draw_below(&seed, SERVER_ALLOCATIONS), false);
  words_add(&schedule, "-XX:StressPausePercent=%d", SERVER_PAUSE_PERCENT);
  return schedule;
}

static void select_steps(Words *schedule, const char *kind, const Selection *selection) {
  if (selection->prefix == SELECT_ALL)
    return;
  AUTO_FREE char *numbers = NULL;
  FILE *out = memory_stream(&numbers, &(size_t){0});
  if (selection->prefix > 0)
    fprintf(out, ",1-%" PRIu64, selection->prefix);
  for (uint32_t i = selection->later.count; i-- > 0;)
    fprintf(out, ",%" PRIu64, selection->later.items[i]);
  fclose(out);
  words_add(schedule, "-XX:Stress%s=%s", kind, numbers[0] != '\0' ? numbers + 1 : "0");
}

void schedule_select(Words *schedule, const Selection *collections, const Selection *failures) {
  select_steps(schedule, "Collections", collections);
  select_steps(schedule, "Failures", failures);
}
