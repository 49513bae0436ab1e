#include "profiler/text.h"

#include <criterion/criterion.h>

static bool is(Text text, const char *expected) { return strcmp(text.chars, expected) == 0; }

Test(text, makes_control_characters_harmless) {
  cr_assert(is(text_safe("é\x1b[2J\n\xc2\x9b\x9b"), "é\\u001b[2J\\u000a\\u009b\uFFFD"));
  cr_assert(is(text_safe((const char[]){'a', (char)0xe2, (char)0x80, (char)0xae, 0}), "a\\u202e"));
}

Test(text, cuts_long_text_between_characters) {
  Text text = text_format("%1019s€€", "");
  cr_assert_str_eq(text.chars + 1019, "...");
}

Test(text, gives_classes_their_binary_names) {
  cr_assert(is(text_class_name("java/util/Map$Entry"), "java.util.Map$Entry"));
  cr_assert(is(text_class_name("[[B"), "byte[][]"));
  cr_assert(is(text_class_name("[Ljava.lang.String;"), "java.lang.String[]"));
  cr_assert(is(text_class_name("a/B$$Lambda$1/0x01"), "a.B$$Lambda$1/0x01"));
}

Test(text, words_amounts) {
  cr_assert(is(text_bytes(1023), "1023 B") && is(text_bytes(3 << 19), "1.5 MB"));
  cr_assert(is(text_bytes(UINT64_MAX), "16.0 EB"));
  cr_assert(is(text_duration(420000), "0.42 ms") && is(text_duration(3900000000000), "1 h 5 min"));
  cr_assert(is(text_count(1002003), "1,002,003"));
}

Test(text, blames_the_program_before_its_dependencies_and_those_before_the_jdk) {
  RecordedStackFrame frames[] = {
      {.method = &(RecordedMethod){.type = &(RecordedClass){.name = "java/util/ArrayList"}}},
      {.method = &(RecordedMethod){.type = &(RecordedClass){.name = "javax/mail/Store", .dependency = true}}},
      {.method = &(RecordedMethod){.type = &(RecordedClass){.name = "javanese/Shop$Cart"}}, .line = 7},
  };
  for (size_t count = 1; count <= 3; count++)
    cr_assert_eq(text_site_frame(&(RecordedStackTrace){.frames = {frames, count}}), &frames[count - 1]);
  cr_assert(is(text_location(&frames[2]), "Shop.java:7"));
}

Test(text, prints_primitive_values) {
  cr_assert(is(text_primitive('Z', 1), "true") && is(text_primitive('B', 0xff), "-1"));
  cr_assert(is(text_primitive('C', 'x'), "'x'") && is(text_primitive('C', 0x1b), "'\\u001b'"));
  cr_assert(is(text_primitive('F', 0x3dcccccd), "0.1") && is(text_primitive('F', 0x3e000000), "0.125"));
  cr_assert(is(text_primitive('D', 0x4059000000000000), "100.0") && is(text_primitive('D', 0x7ff8ULL << 48), "NaN"));
  cr_assert(is(text_primitive('J', UINT64_MAX), "-1"));
}
