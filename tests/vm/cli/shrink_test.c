#include "vm/cli/shrink.h"

#include <criterion/criterion.h>

static int trials, most_trials = 1000;

static bool has(const Selection *selection, uint64_t number) {
  for (uint32_t i = 0; i < selection->later.count; i++)
    if (selection->later.items[i] == number)
      return true;
  return number <= selection->prefix;
}

static Trial needs_three_collections_and_a_failure(Shrinking *self) {
  if (trials++ >= most_trials)
    return TRIAL_NOT_MADE;
  return has(&self->collections, 1) && has(&self->collections, 40) && has(&self->collections, 41) &&
                 has(&self->failures, 70000)
             ? TRIAL_WRONG
             : TRIAL_SOUND;
}

static Trial is_never_wrong_again(Shrinking *self __attribute__((unused))) { return TRIAL_SOUND; }

static void free_lists(const Shrinking *shrinking) {
  free(shrinking->collections.later.items);
  free(shrinking->failures.later.items);
}

Test(shrink, keeps_just_the_steps_that_matter_after_few_trials) {
  Shrinking shrinking = {.try = needs_three_collections_and_a_failure};
  cr_assert(shrink(&shrinking));
  cr_assert_lt(trials, 60);
  cr_assert(shrinking.collections.prefix == 0 && shrinking.collections.later.count == 3);
  cr_assert(shrinking.failures.prefix == 0 && shrinking.failures.later.count == 1);
  cr_assert_eq(shrinking.try(&shrinking), TRIAL_WRONG);
  free_lists(&shrinking);
}

Test(shrink, leaves_what_still_goes_wrong_wherever_it_is_stopped) {
  for (int stop = 0; stop < 30; stop++) {
    Shrinking shrinking = {.try = needs_three_collections_and_a_failure};
    trials = 0, most_trials = stop;
    cr_assert_not(shrink(&shrinking));
    trials = -1;
    cr_assert_eq(shrinking.try(&shrinking), TRIAL_WRONG);
    free_lists(&shrinking);
  }
}

Test(shrink, gives_up_on_a_fault_that_does_not_come_again) {
  Shrinking shrinking = {.try = is_never_wrong_again};
  cr_assert_not(shrink(&shrinking));
  cr_assert(shrinking.collections.prefix == SELECT_ALL && shrinking.failures.prefix == SELECT_ALL);
}
