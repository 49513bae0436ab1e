#include "profiler/leaks/chain_text.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static void expect_text(const ChainStep *steps, size_t count, const char *expected) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  chain_text_print(&(Chain){.steps = {steps, count}}, true, out);
  fclose(out);
  cr_assert_str_eq(text, expected);
  free(text);
}

Test(chain_text, folds_a_map_and_suspects_only_the_fields_that_hold_it) {
  const ChainStep steps[] = {
      {STEP_STATIC, "App.CACHE", "java.util.HashMap", 0, .piles_up = true},
      {STEP_FIELD, "java.util.HashMap.table", "java.util.HashMap$Node[]", 0, .piles_up = false},
      {STEP_ELEMENT, "", "java.util.HashMap$Node", 0, .piles_up = false},
      {STEP_FIELD, "java.util.HashMap$Node.next", "java.util.HashMap$Node", 3, .piles_up = false},
      {STEP_FIELD, "java.util.HashMap$Node.value", "Page", 0, .piles_up = false},
      {STEP_FIELD, "Page.html", "byte[]", 0, .piles_up = false},
  };
  expect_text(steps, 6,
              "    static App.CACHE  HashMap  <- suspect, piles up here\n"
              "    each value        Page\n"
              "    Page.html         byte[]\n");
}

Test(chain_text, reads_alike_whichever_way_it_takes_through_a_list) {
  ChainStep steps[] = {{STEP_STATIC, "App.ALL", "java.util.LinkedList", 0, .piles_up = true},
                       {STEP_FIELD, "java.util.LinkedList.first", "java.util.LinkedList$Node", 0, .piles_up = false},
                       {STEP_FIELD, "java.util.LinkedList$Node.item", "Page", 0, .piles_up = false}};
  ChainStep others[] = {steps[0], steps[1], steps[2]};
  others[1].name = "java.util.LinkedList.last";
  cr_assert_eq(chain_text_hash(&(Chain){.steps = {steps, 3}}, false),
               chain_text_hash(&(Chain){.steps = {others, 3}}, false));
  others[0].name = "App.RECENT";
  cr_assert_neq(chain_text_hash(&(Chain){.steps = {steps, 3}}, false),
                chain_text_hash(&(Chain){.steps = {others, 3}}, false));
}

Test(chain_text, names_the_field_of_a_run_that_is_no_collection) {
  const ChainStep steps[] = {
      {STEP_STATIC, "App.view", "java.util.ArrayList$SubList", 0, .piles_up = true},
      {STEP_FIELD, "java.util.ArrayList$SubList.parent", "java.util.ArrayList$SubList", 9, .piles_up = false}};
  expect_text(steps, 2,
              "    static App.view           ArrayList$SubList  <- suspect, piles up here\n"
              "    ArrayList$SubList.parent  ArrayList$SubList  <- 9 times over\n");
}

Test(chain_text, takes_missing_and_hostile_names) {
  const ChainStep steps[] = {findings_read_step(&(LeakStepEvent){.kind = "root", .name = "a\x1b[2J"}),
                             findings_read_step(&(LeakStepEvent){0})};
  expect_text(steps, 2, "    a\\u001b[2J  \n                \n");
}

Test(chain_text, leaves_out_the_middle_of_a_long_chain) {
  ChainStep steps[40];
  for (size_t i = 0; i < 40; i++)
    steps[i] = (ChainStep){STEP_FIELD, i == 39 ? "A.last" : "A.field", "A", 0, .piles_up = false};
  ChainLines folded;
  chain_text_fold(&(Chain){.steps = {steps, 40}}, &folded);
  cr_assert_eq(folded.count, CHAIN_MAX_LINES);
  cr_assert_str_eq(folded.lines[2].label.chars, "... 29 more steps");
  cr_assert_str_eq(folded.lines[CHAIN_MAX_LINES - 1].label.chars, "A.last");
}

Test(chain_text, neither_blames_nor_spells_out_a_library_below_the_pile) {
  ChainStep steps[12] = {{STEP_STATIC, "com.shop.App.OPEN", "org.db.Cursor[]", 0, .piles_up = true},
                         {STEP_ELEMENT, "", "org.db.Cursor", 0, .piles_up = false}};
  for (size_t i = 2; i < 12; i++)
    steps[i] = (ChainStep){STEP_FIELD, "org.db.Cursor.page", "org.db.Page", i == 11 ? 2 : 0, .piles_up = false};
  expect_text(steps, 12,
              "    static com.shop.App.OPEN  org.db.Cursor[]  <- suspect, piles up here\n"
              "    each element              org.db.Cursor\n"
              "    ... 8 more steps          org.db.Page\n"
              "    Cursor.page               org.db.Page\n"
              "    Cursor.page               org.db.Page      <- 2 times over\n");
}

Test(chain_text, aligns_its_columns_by_the_width_of_characters) {
  const ChainStep steps[] = {{STEP_STATIC, "Maß.名", "A", 0, .piles_up = false},
                             {STEP_FIELD, "A.b", "B", 0, .piles_up = false}};
  expect_text(steps, 2,
              "    static Maß.名  A  <- suspect\n"
              "    A.b            B  <- suspect\n");
}

Test(chain_text, keeps_its_columns_with_long_names) {
  const ChainStep steps[] = {{STEP_STATIC,
                              "org.example.shop.catalogue.internal.caching.ProductDescriptionCache.INSTANCE", "A",
                              .piles_up = true},
                             {STEP_FIELD, "A.b", "B", .piles_up = false}};
  expect_text(steps, 2,
              "    static org...ProductDescriptionCache.INSTANCE  A  <- suspect, piles up here\n"
              "    A.b                                            B\n");
}
