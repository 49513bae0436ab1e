#include "tests/jfr/test_schema.h"

#include <criterion/criterion.h>

static JfrPool pool;

Test(pool, gives_equal_values_one_copy_whatever_their_padding) {
  char name[] = "name";
  Note first, second;
  memset(&first, 0x11, sizeof first);
  memset(&second, 0x22, sizeof second);
  first.start_nanos = first.number = second.start_nanos = second.number = 1;
  first.odd = second.odd = true;
  first.chain = first.links.items = &(Link){name, NULL};
  second.chain = second.links.items = &(Link){"name", NULL};
  first.links.count = second.links.count = 1;

  const Note *kept = jfr_pool_keep(&pool, NOTE_TYPE, &first);

  cr_assert_eq(jfr_pool_keep(&pool, NOTE_TYPE, &second), kept);
  name[0] = 'g';
  cr_assert_neq(jfr_pool_keep(&pool, NOTE_TYPE, &first), kept);
  cr_assert_str_eq(kept->chain->name, "name");
}

Test(pool, numbers_distinct_runs_of_bytes_from_one) {
  bool right = true;
  for (int round = 0; round < 2; round++)
    for (uint32_t i = 1; i <= 10000; i++)
      right &= jfr_pool_number(&pool, (const uint8_t *)&i, sizeof i) == i;
  cr_assert(right);
}
