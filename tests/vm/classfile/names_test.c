#include "vm/classfile/names.h"

#include <criterion/criterion.h>

// Checks each word of two lists. Every word is followed by other bytes, as names in a class file are.
static void expect(bool (*accepts)(Symbol), const char *good, const char *bad) {
  for (int wanted = 0; wanted < 2; wanted++) {
    for (const char *at = wanted ? good : bad; *at; at += *at == ' ') {
      Symbol word = {at, strcspn(at, " ")};
      cr_expect_eq(accepts(word), wanted, "%.*s", SYMBOL_ARGS(word));
      at += word.length;
    }
  }
  cr_expect_not(accepts(symbol_of("")));
}

Test(names, of_fields_are_unqualified) { expect(names_is_field_name, "a <x> 1-$", "a.b a/b a; ["); }
Test(names, of_methods_have_no_angle_brackets) {
  expect(names_is_method_name, "a <init> <clinit>", "<x> a> <init a/b");
}
Test(names, of_classes_may_be_arrays) {
  expect(names_is_class_name, "A a/B [I [[La/B;", "/A a/ a//B a.B LA; [ [V [LA");
}
Test(names, of_field_types_end_with_the_type) { expect(names_is_field_descriptor, "I [Z LA;", "V II L; LA LA;; X ["); }

Test(names, of_method_types_have_one_result) {
  expect(names_is_method_descriptor, "()V (IJ[LA;)LB; (LA);)V", "V ( () (V)V ()VV (I ([)V ()[V");
}

Test(names, in_utf8_use_the_shortest_form_except_for_zero) {
  cr_expect(names_is_utf8(symbol_of("a\xc0\x80\xc3\xa9\xe2\x82\xac"), false));
  cr_expect_not(names_is_utf8(symbol_of("\xc1\x81"), false));
  cr_expect(names_is_utf8(symbol_of("\xc1\x81"), true));
  cr_expect_not(names_is_utf8((Symbol){"\xe2\x82\xac", 2}, true));
  cr_expect_not(names_is_utf8((Symbol){"", 1}, true));
  cr_expect_not(names_is_utf8(symbol_of("\xf0\x9f\x98\x80"), true));
}
