#include "gc/base/utf8.h"

#include <criterion/criterion.h>

static const char *valid(const char *text) {
  static Buffer buffer;
  buffer.size_bytes = 0;
  utf8_append_valid(&buffer, (const uint8_t *)text, strlen(text));
  buffer_append(&buffer, "", 1);
  return (const char *)buffer.bytes;
}

Test(utf8, leaves_valid_text_alone) { cr_assert_str_eq(valid("aé€😀"), "aé€😀"); }

Test(utf8, joins_the_surrogates_of_modified_utf8) { cr_assert_str_eq(valid("\xed\xa0\xbd\xed\xb8\x80"), "😀"); }

Test(utf8, replaces_what_is_malformed) {
  cr_assert_str_eq(valid("\xed\xa0\xbdx"), "\uFFFDx", "half a pair");
  cr_assert_str_eq(valid("\xc0\x9b"), "\uFFFD", "an overlong escape");
  cr_assert_str_eq(valid("\xf4\x90\x80\x80"), "\uFFFD", "past the last character");
  cr_assert_str_eq(valid("\x9bx\xe2\x82"), "\uFFFDx\uFFFD", "a stray byte and a cut character");
}
