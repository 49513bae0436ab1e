#include "tests/profiler/leaks/curves.h"

#include <criterion/criterion.h>
#include <math.h>

#define ASSERT_NEAR(actual, expected) cr_assert_float_eq(actual, expected, 1e-6)

Test(curve, has_straight_lines_between_its_points) { ASSERT_NEAR(curve_size_at(CURVE(0, 10, 30), 150), 20); }

Test(curve, has_a_floor_that_leaves_out_what_was_given_back) {
  const Curve *curve = CURVE(0, 50, 10, 30);
  ASSERT_NEAR(curve_floor_at(curve, 100), 10);
  ASSERT_NEAR(curve_gain(curve, 100, 300), 20);
  ASSERT_NEAR(curve_largest_fall(curve, 0), 40);
  ASSERT_NEAR(curve_largest_fall(curve, 150), 0);
}

Test(curve, tells_when_a_share_of_the_gain_was_made) {
  ASSERT_NEAR(curve_time_of_share(CURVE(5, 5, 25, 45), 0, 0.25), 150);
  ASSERT_NEAR(curve_time_of_share(CURVE(5, 5, 25, 45), 200, 0.5), 250);
}

Test(curve, tells_pauses_from_the_silence_at_its_end) {
  const Curve *curve = CURVE(0, 10, 10, 10, 20, 20);
  cr_assert_float_eq(curve_longest_pause(curve, 0), 200, 5);
  cr_assert_float_eq(curve_silence(curve, 0), 100, 5);
}

Test(curve, has_a_mean) { ASSERT_NEAR(curve_mean(CURVE(0, 10, 0), 0, 200), 5); }

Test(curve, lets_start_up_last_while_the_heap_fills) {
  cr_assert_float_eq(curve_startup_end(CURVE(0, 90, 180, 180, 180)), 200, 5);
}

Test(curve, ends_start_up_at_the_first_break) {
  ASSERT_NEAR(curve_startup_end(CURVE(0, 0, 90, 180, 180, 180, 180)), 50);
}

Test(curve, ends_start_up_early_where_little_of_what_is_allocated_stays) {
  cr_assert_lt(curve_startup_end(CURVE(0, 5, 10, 15, 15)), 50);
}

static double late(double time, double from) { return fmax(0, (time - from) / (1 - from)); }

Test(curve, takes_its_shape_between_checkpoints_from_the_births) {
  const Curve *curve = &curves_generate((Scene){late, 0.9, .run_bytes = 1e9, .size_bytes = 1e7})->curve;
  cr_assert_lt(curve_size_at(curve, 0.895e9), 1e5);
  cr_assert_float_eq(curve_size_at(curve, 0.95e9), 5e6, 5e5);
  ASSERT_NEAR(curve_longest_guess(curve, 0), 0);
}

Test(curve, only_guesses_where_the_objects_turn_over) {
  const Curve *curve = &curves_generate((Scene){late, 0, .run_bytes = 1e9, .size_bytes = 1e7, .turnover = 20})->curve;
  cr_assert_gt(curve_longest_guess(curve, 0), 1e8);
  cr_assert_float_eq(curve_size_at(curve, 0.5e9), 5e6, 1e5);
}

enum { COUNT = 100, WEIGHT = 1000, RUN = 10 * COUNT * WEIGHT };

// Of all that a line makes, what stays is from a tenth of one long stretch between checkpoints.
static double longest_guess_at_burst(uint64_t from_at, Activity line) {
  static Sample samples[COUNT];
  static const Sample *births[COUNT];
  static History history = {.count = 1, .items[0].moment = {RUN, RUN}};
  static Curve curve;
  for (uint64_t i = 0; i < COUNT; i++) {
    samples[i] = (Sample){.weight_bytes = WEIGHT, .born.at = from_at + i * WEIGHT, .activity = &line};
    births[i] = &samples[i];
  }
  curve_draw(&curve, (Moment){0}, &history, (double[]){COUNT * WEIGHT}, (Evidence){births, COUNT, WEIGHT});
  return curve_longest_guess(&curve, 0) / RUN;
}

Test(curve, trusts_births_that_ended_long_before_a_checkpoint) {
  ASSERT_NEAR(longest_guess_at_burst(100000, (Activity){.bytes = RUN}), 0);
  ASSERT_NEAR(longest_guess_at_burst(900000, (Activity){.bytes = RUN}), 1);
}

Test(curve, only_guesses_where_a_holder_may_have_replaced_half_of_itself) {
  ASSERT_NEAR(longest_guess_at_burst(900000, (Activity){.bytes = 150000, .first_at = 850000}), 1);
}

Test(curve, trusts_births_that_began_with_their_line_unless_survivors_have_died) {
  ASSERT_NEAR(longest_guess_at_burst(900000, (Activity){.bytes = RUN, .first_at = 900000}), 0);
  ASSERT_NEAR(longest_guess_at_burst(900000, (Activity){.bytes = RUN, .first_at = 900000, .survived_bytes = 50000}), 1);
}
