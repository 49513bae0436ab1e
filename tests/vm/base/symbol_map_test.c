#include "vm/base/symbol_map.h"

#include <criterion/criterion.h>

Test(symbol_map, tells_apart_keys_that_are_prefixes_of_each_other_as_it_grows) {
  static char text[1000];
  SymbolMap map = {0};
  for (uint32_t length = 0; length < sizeof text; length += 2)
    symbol_map_put(&map, (Symbol){text, length}, &text[length]);

  for (uint32_t length = 0; length < sizeof text; length++)
    cr_assert_eq(symbol_map_get(&map, (Symbol){text, length}), length % 2 ? NULL : &text[length]);
  uint32_t visited = 0;
  SYMBOL_MAP_FOR_EACH(entry, &map) { visited += ((char *)entry->value - text) % 2 == 0; }
  cr_expect_eq(visited, sizeof text / 2);
  symbol_map_free(&map);
}
