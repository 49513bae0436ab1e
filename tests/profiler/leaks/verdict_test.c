#include "profiler/leaks/verdict.h"

#include <criterion/criterion.h>

enum { RUN = 1000000, MOST = 200 };

// The verdict on `count` samples born evenly between two percentages of the run, at a site in use from a third.
static VerdictKind verdict_on(size_t count, uint64_t from, uint64_t to, uint64_t site_from) {
  Sample items[MOST];
  bool chosen[MOST];
  for (size_t i = 0; i < count; i++) {
    uint64_t born_at = (from * count + (to - from) * i) * (RUN / 100) / count;
    items[i] = (Sample){.weight_bytes = 1, .born.at = born_at, .site_born_at = site_from * (RUN / 100)};
    chosen[i] = true;
  }
  Samples samples = {.items = items, .count = count, .end.at = RUN, .interval_bytes = 1};
  return verdict_reach((Evidence){&samples, chosen}).kind;
}

Test(verdict, births_all_through_the_run_are_growth) { cr_assert_eq(verdict_on(MOST, 0, 100, 0), VERDICT_GROWING); }
Test(verdict, a_few_samples_decide_nothing) { cr_assert_eq(verdict_on(5, 0, 100, 0), VERDICT_UNDECIDED); }
Test(verdict, early_births_are_steady) { cr_assert_eq(verdict_on(MOST, 0, 20, 0), VERDICT_STEADY); }
Test(verdict, growth_that_stopped_halfway_is_steady) { cr_assert_eq(verdict_on(MOST, 0, 50, 0), VERDICT_STEADY); }
Test(verdict, growth_that_stopped_lately_decides_nothing) {
  cr_assert_eq(verdict_on(MOST, 0, 85, 0), VERDICT_UNDECIDED);
}
Test(verdict, only_late_survivors_of_an_old_site_are_steady) {
  cr_assert_eq(verdict_on(MOST, 70, 100, 0), VERDICT_STEADY);
}
Test(verdict, all_survivors_of_a_late_site_are_growth) { cr_assert_eq(verdict_on(MOST, 70, 100, 70), VERDICT_GROWING); }
Test(verdict, a_site_from_the_last_moment_decides_nothing) {
  cr_assert_eq(verdict_on(MOST, 90, 100, 90), VERDICT_UNDECIDED);
}
