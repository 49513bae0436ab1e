#include "vm/cli/comparison.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static Comparison *comparison;

static void free_comparison(void) { comparison_free(comparison); }
TestSuite(comparison, .fini = free_comparison);

static int file_of(const char *text) {
  int file = memfd_create("output", 0);
  cr_assert_eq(write(file, text, strlen(text)), (ssize_t)strlen(text));
  return file;
}

static void start(const char *text, bool has_threads) { comparison = comparison_new(file_of(text), has_threads); }
static bool learn(const char *text) { return comparison_learn(comparison, file_of(text)); }
static Difference check(const char *text) { return comparison_check(comparison, file_of(text)); }

Test(comparison, holds_output_that_never_varied_to_every_byte) {
  start("a  b\n\nc\n", false);
  cr_assert_not(learn("a  b\n\nc\n"));
  cr_assert(check("a b\n\nc\n").found && check("a  b\n \nc\n").found && check("a  b\n\nc").found && check("").found);
  cr_assert_eq(check("a  b\n\nc\nd\n").actual_line, 4);
  cr_assert_eq(check("a  b\n\n").expected_line, 3);
  cr_assert_eq(comparison_coverage(comparison).compared_bytes, 8);
}

Test(comparison, sets_aside_only_the_word_that_varies) {
  start("sum=42,at=17:00:01.123\n[  7] sum=42\n", false);
  cr_assert(learn("sum=42,at=17:00:01.456\n[  8] sum=42\n"));
  cr_assert_not(learn("sum=42,at=17:01:00.000\n[1,234] sum=42\n"));
  cr_assert_eq(check("sum=43,at=17:00:01.123\n[  7] sum=42\n").actual_line, 1);
  cr_assert_eq(check("sum=42,at=17:00:01.123\n[  7] sum=42 lost\n").actual_line, 2);
  Coverage coverage = comparison_coverage(comparison);
  cr_assert(coverage.varying_lines == 2 && coverage.size_bytes - coverage.compared_bytes == 13);
}

Test(comparison, lets_a_duration_differ_and_counts_it_as_not_compared) {
  start("3 ships in 0 ms\n", false);
  cr_assert(check("4 ships in 0 ms\n").found && check("3 ships in 0 moves\n").found);
  cr_assert_not(check("3 ships in 1.5s\n").found);
  cr_assert_eq(comparison_coverage(comparison).compared_bytes, 12);
}

Test(comparison, takes_a_number_for_a_duration_by_its_name) {
  start("<case time=\"0.0\" times=2> Elapsed: 0, tookMs=0 time, 7\n", false);
  cr_assert_not(check("<case time=\"0.12\" times=2> Elapsed: 3, tookMs=41 time, 7\n").found);
  cr_assert(check("<case time=\"0.0\" times=3> Elapsed: 0, tookMs=0 time, 7\n").found);
  cr_assert(check("<case time=\"0.0\" times=2> Elapsed: 0, tookMs=0 time, 8\n").found);
}

Test(comparison, lets_a_duration_appear_that_only_slow_tests_get) {
  start("sub [OK]\nadd ok.\n", false);
  cr_assert_not(check("sub [OK] 6 ms\nadd ok (1.5s).\n").found);
  cr_assert(check("sub [X] 6 ms\nadd ok.\n").found && check("sub [OK] 6 left\nadd ok.\n").found);
  cr_assert(check("sub [OK] !\nadd ok.\n").found && check("sub [OK] 6 ms late\nadd ok.\n").found);
}

Test(comparison, lets_another_thread_of_a_pool_take_a_job) {
  start("pool-1-thread-1 did job-1\n", true);
  cr_assert_not(check("pool-1-thread-2 did job-1\n").found);
  cr_assert(check("pool-1-thread-2 did job-2\n").found);
}

Test(comparison, holds_a_program_without_threads_to_the_number_of_a_worker) {
  start("sent to worker-1\n", false);
  cr_assert(check("sent to worker-2\n").found);
}

Test(comparison, holds_the_last_of_the_lines_that_come_and_go_to_its_result) {
  start("did 10 rows\ndid 42 rows\nend\n", false);
  learn("did 7 rows\ndid 30 rows\ndid 42 rows\nend\n");
  cr_assert_not(check("did 42 rows\nend\n").found);
  cr_assert_eq(check("did 5 rows\ndid 41 rows\nend\n").actual_line, 2);
  cr_assert_eq(comparison_coverage(comparison).compared_bytes, 16);
}

Test(comparison, lets_a_row_of_dots_be_shorter_than_it_has_ever_been) {
  start(".....PASS\n", false);
  learn("....PASS\n");
  cr_assert_not(check(".PASS\n").found);
  cr_assert(check(".FAIL\n").found);
}

Test(comparison, knows_the_durations_of_test_runners) {
  start("3 ok \033[34m0 ms\033[0m\n", false);
  const char *const times[] = {"1 second", "2 secs", "12 millis", "3µs", "1m 3s", "1m3.2s", "01:03 min", "PT1M0.04S"};
  for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
    char line[64];
    snprintf(line, sizeof line, "3 ok \033[34m%s\033[0m\n", times[i]);
    cr_assert_not(check(line).found, "%s", times[i]);
  }
  cr_assert(check("4 ok \033[34m0 ms\033[0m\n").found && check("3 ok \033[31m0 ms\033[0m\n").found);
}

Test(comparison, follows_a_part_whose_number_of_words_varies) {
  start("key a/b ok\n", false);
  cr_assert(learn("key c+d/e ok\n"));
  cr_assert_not(check("key f ok\n").found);
  cr_assert(check("key f bad\n").found);
}

Test(comparison, compares_what_lies_between_a_stamp_and_such_a_part) {
  start("101 ok a/b fine 7\n", false);
  learn("202 ok c+d/e fine 8\n");
  cr_assert_not(check("303 ok f fine 9\n").found);
  cr_assert(check("303 bad f fine 9\n").found && check("303 ok f poor 9\n").found);
}

Test(comparison, does_not_let_wildcards_use_up_the_end_of_a_shorter_line) {
  start("a/b is ok\n", false);
  learn("c+d is ok\n");
  learn("e is ok\n");
  cr_assert(check("f is bad\n").found && check("f was ok\n").found);
}

Test(comparison, does_not_let_a_line_with_wildcards_take_the_partner_of_another) {
  start("101 adds\n102 divides\n", true);
  learn("201 subtracts\n102 divides\n");
  learn("101 adds\n202 divides\n");
  cr_assert_not(check("301 divides\n302 adds\n").found);
  cr_assert(check("301 adds\n302 adds\n").found);
}

Test(comparison, tells_a_result_from_the_stamp_that_it_follows) {
  start("17990001,100\n4711:12\n", false);
  learn("17990002,100\n4712:12\n");
  cr_assert_not(check("17990003,100\n4713:12\n").found);
  cr_assert(check("17990003,101\n4713:12\n").found && check("17990003,100\n4713:13\n").found);
}

Test(comparison, follows_stamped_lines_that_a_lone_thread_shuffles) {
  start("101 adds 5\n102 divides 2\n", false);
  learn("201 divides 2\n202 adds 5\n");
  cr_assert_not(check("301 divides 2\n302 adds 5\n").found);
  cr_assert(check("301 divides 0\n302 adds 5\n").found);
}

Test(comparison, leaves_out_lines_that_come_and_go_and_no_others) {
  start("start\ntick 1\nsum 5\n", false);
  cr_assert(learn("start\ntick 1\ntick 2\nsum 5\n"));
  cr_assert_not(check("tick 1\nstart\ntick 2\ntick 3\nsum 5\n").found);
  cr_assert_eq(check("start\ntick 1\ntick 2\nsum 6\n").actual_line, 4);
  cr_assert_eq(check("start\nsum 5\nException\n").actual_line, 3);
}

Test(comparison, pairs_the_stamped_lines_of_threads_in_any_order) {
  start("101 worker 1 has 10\n102 worker 2 has 20\n103 worker 3 has 30\n", true);
  cr_assert(learn("201 worker 3 has 30\n202 worker 1 has 10\n203 worker 2 has 20\n"));
  cr_assert_not(check("301 worker 2 has 20\n302 worker 3 has 30\n303 worker 1 has 10\n").found);
  cr_assert_eq(check("301 worker 2 has 20\n302 worker 3 has 31\n303 worker 1 has 10\n").actual_line, 2);
}

Test(comparison, holds_a_lone_thread_to_its_order_until_that_is_seen_to_vary) {
  start("a\nb\nb\n", false);
  cr_assert(check("b\na\nb\n").found);
  learn("b\nb\na\n");
  cr_assert_not(check("b\na\nb\n").found);
  cr_assert(check("b\na\na\n").found);
}

Test(comparison, when_relaxed_needs_only_the_lines_that_never_varied) {
  start("fig\nsum 5\n", false);
  learn("kiwi\nsum 5\n");
  comparison_relax(comparison);
  cr_assert_not(check("pear\nplum\nsum 5\n").found);
  cr_assert(check("pear\nplum\nsum 6\n").found);
}
