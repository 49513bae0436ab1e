#include "vm/base/options.h"

#include "vm/base/log.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

#define PARSE(...) \
  (options_parse(NULL, \
                 &(StringList){.items = (const char *[]){__VA_ARGS__}, \
                               .count = sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)}, \
                 false) == OPTIONS_APPLIED)

Test(options, sizes_take_a_unit_in_either_case_and_nothing_else) {
  uint64_t size;
  cr_assert(options_parse_size("3K", &size) && size == 3 << 10);
  cr_assert(options_parse_size("2t", &size) && size == UINT64_C(2) << 40);
  const char *refused[] = {"", "k", "-1", " 1", "1.5g", "1kb", "16777216t", "99999999999999999999"};
  for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
    cr_assert_not(options_parse_size(refused[i], &size), "%s", refused[i]);
}

Test(options, the_last_of_a_kind_wins) {
  cr_assert(
      PARSE("-Xmx1g", "-XX:MaxHeapSize=2m", "-XX:+VerifyAfterGC", "-XX:-VerifyAfterGC", "-Da=1", "-Dab=2", "-Da"));
  cr_assert_eq(options.max_heap_bytes, 2 << 20);
  cr_assert_not(options.verify_after_gc);
  cr_assert_str_eq(options_property("a"), "");
  cr_assert_null(options_property("b"));
}

Test(options, a_name_is_not_mistaken_for_one_that_it_starts_with) {
  cr_assert(PARSE("-XX:ScavengeALotInterval=7"));
  cr_assert_not(options.scavenge_a_lot);
  cr_assert_eq(options.scavenge_interval, 7);
}

Test(options, a_mistyped_flag_is_refused_with_the_nearest, .init = cr_redirect_stderr) {
  cr_assert_not(PARSE("-XX:+FullGcAlot"));
  cr_assert_stderr_eq_str("Unrecognized VM option 'FullGcAlot'\nDid you mean '-XX:+FullGCALot'?\n");
}

Test(options, log_selectors_match_whole_tags) {
  cr_assert(PARSE("-Xlog:class*,class+load=off,gc+heap,g*"));
  cr_assert(log_is_enabled(LOG_CLASS_UNLOAD));
  cr_assert_not(log_is_enabled(LOG_CLASS_LOAD));
  cr_assert_not(log_is_enabled(LOG_GC));
}
