#include "tests/profiler/leaks/curves.h"

#include <criterion/criterion.h>
#include <math.h>

enum { SEEDS = 6, LEAK = 1 << VERDICT_GROWING, UNDECIDED = 1 << VERDICT_UNDECIDED, CLEAN = 1 << VERDICT_STEADY };

// Over runs and holders of many sizes, each with several seeds.
static void expect(uint32_t allowed, Scene scene) {
  static const double sizes[] = {3e6, 4e7, 2e9}, run_factors[] = {15, 100, 1e4};
  for (size_t i = 0; i < 3 * 3 * SEEDS; i++) {
    scene.size_bytes = sizes[i % 3];
    scene.run_bytes = scene.size_bytes * run_factors[i / 3 % 3];
    scene.seed = i;
    Verdict verdict = verdict_reach(&curves_generate(scene)->it);
    cr_assert(allowed & 1 << (verdict.minor ? VERDICT_STEADY : verdict.kind),
              "%s: parameter %g, size %g, run %g, seed %zu", verdict.reason, scene.parameter, scene.size_bytes,
              scene.run_bytes, i);
  }
}

// The same for each of some values of the parameter.
static void expect_each(uint32_t allowed, Scene scene, const double *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    scene.parameter = values[i];
    expect(allowed, scene);
  }
}
#define VALUES(...) (double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double)

static double power(double time, double exponent) { return pow(time, exponent); }
static double exponential(double time, double rate) { return expm1(rate * time) / expm1(rate); }
static double late(double time, double from) { return fmax(0, (time - from) / (1 - from)); }
static double early(double time, double until) { return fmin(1, time / until); }
static double stairs(double time, double steps) { return fmin(1, ceil(time * steps) / steps); }
static double burst(double time, double from) { return fmin(1, fmax(0, (time - from) * 10)); }
static double two_bursts(double time, double first) {
  return first * burst(time, 0.15) + (1 - first) * burst(time, 0.7);
}
static double table_and_leak(double time, double table) { return table * early(time, 0.05) + (1 - table) * time; }
static double table_and_late_leak(double time, double from) { return (early(time, 0.05) + late(time, from)) / 2; }
static double batches(double time, double count) { return fmod(time * count, 1) / fmod(count, 1); }
static double waves(double time, double count) { return burst(time, 0.2) * (3 + sin(2 * M_PI * count * time)) / 4; }
static double doubling(double time, double phase) { return exp2(ceil(log2(time) + phase) - ceil(phase)); }

Test(verdict, even_growth_is_a_leak_however_it_is_measured) {
  expect(LEAK, (Scene){power, .parameter = 1});
  expect(LEAK, (Scene){power, 1, .jitter = 0.01});
}

Test(verdict, growth_that_speeds_up_is_a_leak) {
  expect_each(LEAK, (Scene){.shape = power}, VALUES(1.5, 2, 4));
  expect_each(LEAK, (Scene){.shape = exponential}, VALUES(2, 6));
}

Test(verdict, growth_that_slows_without_a_bound_is_not_clean) {
  expect(LEAK, (Scene){power, .parameter = 0.8});
  expect(LEAK | UNDECIDED, (Scene){power, .parameter = 0.5});
}

Test(verdict, growth_from_late_in_the_run_is_a_leak) {
  expect_each(LEAK, (Scene){.shape = late}, VALUES(0.2, 0.5, 0.75, 0.88));
  expect_each(LEAK, (Scene){.shape = table_and_late_leak}, VALUES(0.3, 0.6, 0.85));
}

Test(verdict, growth_from_the_last_moment_is_not_clean) {
  expect_each(LEAK | UNDECIDED, (Scene){.shape = late}, VALUES(0.95, 0.99, 0.999));
}

Test(verdict, growth_in_steps_is_a_leak) { expect_each(LEAK, (Scene){.shape = stairs}, VALUES(5, 8, 30)); }

Test(verdict, a_leak_on_top_of_a_table_is_one) {
  expect_each(LEAK, (Scene){.shape = table_and_leak}, VALUES(0.3, 0.6));
}

Test(verdict, a_queue_that_falls_behind_is_a_leak) {
  for (int turnover = 1; turnover < 20; turnover *= 4)
    expect(LEAK, (Scene){power, 1, .turnover = turnover});
}

Test(verdict, growth_among_much_that_turns_over_is_not_clean) {
  expect_each(LEAK | UNDECIDED, (Scene){.shape = table_and_leak, .turnover = 10}, VALUES(0.3, 0.5));
}

Test(verdict, a_buffer_that_keeps_doubling_is_a_leak) {
  for (int i = 0; i < 10; i++) {
    double phase = 0.05 + 0.1 * i;
    Case it = curves_generate((Scene){doubling, phase, .run_bytes = 1e9, .size_bytes = 1e7})->it;
    it.is_one_buffer = true;
    cr_assert_eq(verdict_reach(&it).kind, VERDICT_GROWING, "%g", phase);
  }
}

Test(verdict, a_buffer_whose_last_leap_fell_between_two_checkpoints_is_a_leak) {
  static const double moments[] = {0, 80, 100, 180, 200, 330, 350, 640, 1000};
  Curve curve = *CURVE(0, 1e6, 1e6, 2e6, 2e6, 4e6, 4e6, 8e6, 8e6);
  for (size_t i = 0; i < curve.count; i++)
    curve.points[i].at = moments[i], curve.points[i].guessed = i % 2;
  const Sample *last = &(Sample){.born.at = 630, .size_bytes = 8000000, .weight_bytes = 8000000};
  Case it = {&curve, {&last, 1, 0}, {1e6, 1e6}, .least_span = verdict_least_span(&curve, false), .is_one_buffer = true};
  cr_assert_eq(verdict_reach(&it).kind, VERDICT_GROWING);
}

Test(verdict, a_buffer_that_appears_between_two_checkpoints_is_no_leak) {
  Curve curve = *CURVE(0, 0, 0, 4e6, 4e6);
  curve.points[3].guessed = true;
  curve.points[4].at = 340;
  Case it = {&curve, .bounds = {1e6, 1e6}, .least_span = verdict_least_span(&curve, false), .is_one_buffer = true};
  cr_assert_neq(verdict_reach(&it).kind, VERDICT_GROWING);
}

Test(verdict, a_burst_after_start_up_is_undecided) {
  expect_each(UNDECIDED, (Scene){.shape = burst}, VALUES(0.1, 0.3, 0.5, 0.8));
  expect_each(UNDECIDED, (Scene){.shape = two_bursts}, VALUES(0.3, 0.6, 0.85));
  expect_each(UNDECIDED, (Scene){.shape = early, .site_goes_on = true}, VALUES(0.3, 0.6, 0.8));
}

Test(verdict, a_table_from_start_up_is_clean_unless_its_code_goes_on) {
  expect_each(CLEAN, (Scene){.shape = early}, VALUES(0.001, 0.02, 0.08));
  expect(UNDECIDED, (Scene){early, 0.07, .site_goes_on = true});
}

Test(verdict, a_cache_that_turns_over_is_clean) {
  expect_each(CLEAN, (Scene){.shape = early, .turnover = 5, .jitter = 0.02}, VALUES(0.02, 0.2, 0.5));
  expect_each(CLEAN, (Scene){.shape = burst, .turnover = 10}, VALUES(0.2, 0.5));
}

// Checkpoints that lie far apart can keep missing its peaks.
Test(verdict, a_window_that_swings_is_no_leak) {
  expect_each(CLEAN, (Scene){.shape = waves, .turnover = 10}, VALUES(4.3, 5.1, 6.6));
  expect_each(CLEAN | UNDECIDED, (Scene){.shape = waves, .turnover = 10}, VALUES(9.2, 14.3, 30.1));
}

Test(verdict, a_memo_is_clean_when_it_is_full_and_no_leak_when_it_nearly_is) {
  expect_each(CLEAN, (Scene){.shape = exponential}, VALUES(-4, -6, -20));
  expect(CLEAN | UNDECIDED, (Scene){exponential, .parameter = -2.5});
}

Test(verdict, batches_are_clean) { expect_each(CLEAN, (Scene){.shape = batches}, VALUES(2.9, 4.7, 10.8, 20.9)); }

Test(verdict, a_pool_that_filled_late_is_clean_only_if_it_is_in_use) {
  Case it = curves_generate((Scene){burst, 0.4, .run_bytes = 1e9, .size_bytes = 1e7})->it;
  cr_assert_eq(verdict_reach(&it).kind, VERDICT_UNDECIDED);
  it.is_in_use = true;
  cr_assert_eq(verdict_reach(&it).kind, VERDICT_STEADY);
}

Test(verdict, a_small_gain_does_not_count) {
  Verdict verdict = verdict_reach(&curves_generate((Scene){power, 1, .run_bytes = 1e9, .size_bytes = 2e5})->it);
  cr_assert(verdict.minor);
}

#define COMPARE(...) \
  verdict_compare((double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double), (Bounds){10, 20})

Test(verdict, between_moments) {
  cr_assert_eq(COMPARE(100, 200).kind, VERDICT_GROWING);
  cr_assert_eq(COMPARE(100, 100).kind, VERDICT_STEADY);
  cr_assert_eq(COMPARE(200, 100).kind, VERDICT_STEADY);
  cr_assert_eq(COMPARE(1000, 1030).kind, VERDICT_UNDECIDED);
  cr_assert_eq(COMPARE(1000, 1015, 1030).kind, VERDICT_GROWING);
  cr_assert_eq(COMPARE(100, 200, 200).kind, VERDICT_UNDECIDED);
  cr_assert(COMPARE(100, 108).minor);
}

static double delayed_stairs(double time, double steps) { return fmin(1, ceil(time * (steps + 0.8)) / steps); }

Test(verdict, a_holder_whose_next_item_is_on_the_way_has_not_stopped) {
  Scene scene = {delayed_stairs, 8, .size_bytes = 4e7, .run_bytes = 4e9};
  Case it = curves_generate(scene)->it;
  cr_assert_eq(verdict_reach(&it).kind, VERDICT_UNDECIDED);
  it.on_the_way = scene.size_bytes / scene.parameter;
  cr_assert_eq(verdict_reach(&it).kind, VERDICT_GROWING);
}

static double ends_high(double time, double rise) { return early(time, 0.01) * (1 - rise + rise * late(time, 0.97)); }

Test(verdict, a_holder_that_turns_over_is_clean_when_it_ends_on_a_small_swing) {
  Scene scene = {ends_high, 0.15, .run_bytes = 1e11, .size_bytes = 4e6, .turnover = 100, .site_goes_on = true};
  cr_assert_str_eq(verdict_reach(&curves_generate(scene)->it).reason, "replaces its objects without growing");
}

// Beside a large heap, it has gained 5.6 MB in the last fifteenth of the run, and was so large at the checkpoints
// before.
static Verdict judge_late_filling(double first, double second, double third) {
  enum { SAMPLES = 56, SAMPLE_BYTES = 100000 };
  static const double moments[] = {0, 1e8, 2e8, 3e8, 4.67e8, 4.9e8, 5e8};
  static Sample samples[SAMPLES];
  const Sample *items[SAMPLES];
  for (size_t i = 0; i < SAMPLES; i++) {
    samples[i] = (Sample){.born.at = 467000000 + i * 590000, .size_bytes = 600, .weight_bytes = SAMPLE_BYTES};
    items[i] = &samples[i];
  }
  Curve curve = *CURVE(0, first, second, third, third, 3.9e6, 5.6e6);
  for (size_t i = 0; i < curve.count; i++)
    curve.points[i].at = moments[i];
  return verdict_reach(&(Case){&curve, {items, SAMPLES, SAMPLE_BYTES}, {1e6, 16e6}, 4e7, .least_span = 4e7});
}

Test(verdict, a_small_holder_that_began_late_counts_unless_it_has_been_as_large_before) {
  cr_assert(verdict_counts(judge_late_filling(0, 0, 0)));
  cr_assert_not(verdict_counts(judge_late_filling(5e6, 2.4e6, 4.9e6)));
}

typedef struct {
  double share, megabytes;
} Measure;

// What checkpoints found at shares of a run, up to its end. All that is left was born evenly between two such shares.
typedef struct {
  Measure measures[12];
  double born_from, born_to, startup_end, evicting;
} Observed;

static VerdictKind judge_observed(Observed seen) {
  enum { SAMPLES = 1000, RUN_BYTES = 400000000 };
  static Sample samples[SAMPLES];
  static History history;
  static Curve curve;
  const Sample *items[SAMPLES];
  double sizes[HISTORY_MAX], last = 0;
  for (history.count = 0; seen.measures[history.count].share > 0; history.count++) {
    history.items[history.count].moment.at = (uint64_t)(seen.measures[history.count].share * RUN_BYTES);
    last = sizes[history.count] = seen.measures[history.count].megabytes * 1e6;
  }
  Evidence evidence = {items, SAMPLES, (uint64_t)(last / SAMPLES)};
  for (int i = 0; i < SAMPLES; i++) {
    double share = seen.born_from + (seen.born_to - seen.born_from) * i / SAMPLES;
    samples[i] = (Sample){.born.at = (uint64_t)(share * RUN_BYTES), .weight_bytes = evidence.interval_bytes};
    items[i] = &samples[i];
  }
  curve_draw(&curve, (Moment){0}, &history, sizes, evidence);
  Case it = {&curve,
             evidence,
             {1e6, 4e6},
             seen.startup_end * RUN_BYTES,
             .least_span = verdict_least_span(&curve, false),
             .evicting_at = seen.evicting * RUN_BYTES};
  return verdict_reach(&it).kind;
}

Test(verdict, a_cache_whose_bound_drifts_upward_is_a_leak_though_it_keeps_nothing_old) {
  Observed seen = {{{0.08, 19.5},
                    {0.13, 29.3},
                    {0.19, 32.8},
                    {0.24, 34},
                    {0.3, 35.6},
                    {0.37, 37.6},
                    {0.56, 42.4},
                    {0.7, 46.1},
                    {0.81, 48.9},
                    {1, 54}},
                   0.76,
                   1,
                   0.37,
                   0.19};
  cr_assert_eq(judge_observed(seen), VERDICT_GROWING);
}

Test(verdict, a_backlog_that_swings_ever_higher_is_not_clean_though_it_ends_low) {
  Observed far = {{{0.05, 25},
                   {0.1, 18},
                   {0.2, 41},
                   {0.33, 33},
                   {0.48, 58},
                   {0.62, 71},
                   {0.66, 61},
                   {0.78, 84},
                   {0.88, 94},
                   {1, 83}},
                  0.96,
                  1,
                  0.08,
                  0.05};
  Observed near = {{{0.05, 25},
                    {0.12, 8},
                    {0.23, 30},
                    {0.29, 11},
                    {0.44, 29},
                    {0.64, 32},
                    {0.71, 23},
                    {0.85, 42},
                    {0.93, 41},
                    {1, 25}},
                   0.96,
                   1,
                   0.08,
                   0.05};
  cr_assert_eq(judge_observed(far), VERDICT_GROWING);
  cr_assert_eq(judge_observed(near), VERDICT_UNDECIDED);
}

Test(verdict, a_residue_under_large_swings_is_not_clean) {
  Observed seen = {
      {{0.1, 20}, {0.19, 40}, {0.28, 27}, {0.35, 42}, {0.44, 22}, {0.55, 46}, {0.85, 34}, {1, 23}}, 0, 1, 0.11, 0.19};
  cr_assert_eq(judge_observed(seen), VERDICT_UNDECIDED);
}

Test(verdict, sessions_that_are_swept_are_no_leak_when_the_last_checkpoints_happen_to_rise) {
  Observed seen = {
      {{0.13, 11.9}, {0.19, 17.8}, {0.29, 25.7}, {0.44, 27.5}, {0.55, 25.6}, {0.68, 26.2}, {0.85, 29.9}, {1, 31.4}},
      0.66,
      1,
      0.17,
      0.29};
  cr_assert_neq(judge_observed(seen), VERDICT_GROWING);
}

Test(verdict, a_generation_that_fills_for_the_third_time_is_no_leak) {
  Observed falls_after_start_up = {
      {{0.24, 13.6}, {0.36, 1.1}, {0.54, 11.1}, {0.81, 6.9}, {1, 17.2}}, 0.69, 1, 0.26, 0.81};
  Observed falls_in_start_up = {{{0.23, 12.7}, {0.34, 19.1}, {0.52, 9.2}, {0.77, 4.1}, {1, 16.6}}, 0.7, 1, 0.51, 0.77};
  cr_assert_neq(judge_observed(falls_after_start_up), VERDICT_GROWING);
  cr_assert_neq(judge_observed(falls_in_start_up), VERDICT_GROWING);
}

Test(verdict, a_full_pool_does_not_grow_when_its_buffers_come_back) {
  Observed seen = {{{0.13, 4}, {0.31, 9.8}, {0.47, 9.3}, {0.7, 19.7}, {0.88, 15.5}, {1, 19.7}}, 0, 0.61, 0.18, 0};
  cr_assert_neq(judge_observed(seen), VERDICT_GROWING);
}

Test(verdict, one_that_evicted_all_the_while_it_grew_is_not_bounded_by_one_level_stretch) {
  Observed seen = {
      {{0.12, 8}, {0.22, 10.9}, {0.34, 13.7}, {0.43, 13.5}, {0.54, 17.1}, {0.67, 18.1}, {0.84, 23.5}, {1, 24.3}},
      0.58,
      1,
      0.34,
      0.18};
  cr_assert_neq(judge_observed(seen), VERDICT_STEADY);
}

Test(verdict, a_climb_after_one_burst_that_keeps_nothing_old_is_not_clean) {
  Observed seen = {{{0.2, 18.8},
                    {0.3, 28.3},
                    {0.45, 7.4},
                    {0.51, 6.6},
                    {0.57, 9.2},
                    {0.63, 10.9},
                    {0.69, 12.2},
                    {0.8, 15.5},
                    {0.89, 16},
                    {1, 18.8}},
                   0.78,
                   1,
                   0.09,
                   0.45};
  cr_assert_eq(judge_observed(seen), VERDICT_UNDECIDED);
}
