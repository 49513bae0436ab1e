#include "vm/classfile/descriptor.h"

#include <criterion/criterion.h>

Test(descriptor, counts_two_slots_for_a_long_and_one_for_an_array_of_them) {
  MethodShape shape = descriptor_shape(symbol_of("(J[JLodd)name;)[D"));
  cr_expect_eq(shape.parameter_count, 3);
  cr_expect_eq(shape.slot_count, 4);
  cr_expect_eq(shape.result_type, TYPE_REFERENCE);
  cr_expect(symbol_is(shape.result, "[D"));
}

Test(descriptor, is_written_as_in_source) {
  AUTO_FREE char *text = descriptor_to_source(symbol_of("(Z[[Ljava/util/List;Z)V"));
  cr_expect_str_eq(text, "boolean, java.util.List[][], boolean");
}
