// Every row that names something in the class library must find it in the JDK under test. Rows are looked up in the
// class files of the JDK's image, without starting the VM.
#include "vm/runtime/classes/parser.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/loading/jimage.h"

#include <criterion/criterion.h>

extern const BuiltinClass *const __start_builtins[], *const __stop_builtins[];
extern const LeafClass *const __start_leaves[], *const __stop_leaves[];

static Arena arena = {.bump.chunk_bytes = ARENA_LARGE_CHUNK_BYTES};

static void open_jdk(void) {
  const char *java_home = java_home_find();
  cr_assert(java_home);
  jdk_choose_rows();
  jimage_open(java_home);
}

TestSuite(bindings, .init = open_jdk);

static const Class *read_class(Symbol name) {
  static const char *const MODULES[] = {"java.base", "java.instrument", "java.management", "jdk.management",
                                        "jdk.management.agent"};
  Class *class = ARENA_NEW(&arena, Class, 1);
  Bytes file = {0};
  for (size_t i = 0; i < sizeof MODULES / sizeof *MODULES && !file.start; i++)
    file = jimage_read_class(MODULES[i], name, &arena);
  cr_assert(file.start, "there is no class %.*s", SYMBOL_ARGS(name));
  *class = (Class){.name = name, .arena = &arena, .first_file = {.bytes = file, .trusted = true}};
  cr_assert(parser_parse(class, &(Refusal){0}));
  return class;
}

// The classes with `$$` in their names are written by the VM.
static bool is_expected(Releases releases, const char *class_name) {
  return releases_include(releases, jdk_release.number) && !releases.only_some_updates && !strstr(class_name, "$$");
}

// A NULL descriptor stands for any.
static void expect_method(const Class *class, const char *name, const char *descriptor, uint16_t flags) {
  bool found = false;
  for (const Method *each = class->methods; each < class->methods + class->method_count; each++)
    found |= symbol_is(method_name(each), name) && (!descriptor || symbol_is(method_descriptor(each), descriptor)) &&
             (each->flags & flags) == flags;
  cr_expect(found, "there is no %s%.*s.%s%s", flags ? "native " : "", SYMBOL_ARGS(class->name), name,
            descriptor ? descriptor : "");
}

Test(bindings, every_well_known_class_exists) {
  for (JdkClass id = 0; id < JDK_CLASSES_LISTED; id++)
    if (jdk_class_name(id).bytes)
      read_class(jdk_class_name(id));
}

Test(bindings, every_well_known_field_exists_unless_it_is_injected) {
  for (JdkField id = 0; id < JDK_FIELDS_LISTED; id++) {
    const JdkMemberRow *row = jdk_field_row(id);
    if (!row->name)
      continue;
    const Class *class = read_class(jdk_class_name(row->class));
    cr_expect_eq(class_declared_field(class, symbol_of(row->name), symbol_of(row->descriptor)) == NULL, row->injected,
                 "%.*s.%s %s", SYMBOL_ARGS(class->name), row->name, row->descriptor);
  }
}

Test(bindings, every_well_known_method_exists) {
  for (JdkMethod id = 0; id < JDK_METHODS_LISTED; id++) {
    const JdkMemberRow *row = jdk_method_row(id);
    if (row->name)
      expect_method(read_class(jdk_class_name(row->class)), row->name, row->descriptor, 0);
  }
}

Test(bindings, every_annotation_exists) {
#define JDK_ANNOTATION(descriptor, traits) read_class((Symbol){&(descriptor)[1], sizeof(descriptor) - 3});
#include "vm/runtime/library/well_known.def"
}

Test(bindings, every_intrinsic_has_its_method) {
#define INTRINSIC(class, name, descriptor, ...) \
  expect_method(read_class(jdk_class_name(JDK_##class)), name, descriptor, 0);
#include "vm/runtime/library/intrinsics.def"
}

Test(bindings, every_builtin_has_its_native_method) {
  for (const BuiltinClass *const *table = __start_builtins; table != __stop_builtins; table++) {
    if (!is_expected((*table)->releases, (*table)->class_name))
      continue;
    const Class *class = read_class(symbol_of((*table)->class_name));
    for (const BuiltinMethod *row = (*table)->methods; row != (*table)->methods + (*table)->count; row++)
      expect_method(class, row->name, row->descriptor, ACC_NATIVE);
  }
}

Test(bindings, every_leaf_has_its_method) {
  for (const LeafClass *const *table = __start_leaves; table != __stop_leaves; table++) {
    cr_expect_neq((*table)->releases.last, UINT32_MAX, "leaves of %s claim releases to come", (*table)->class_name);
    if (!is_expected((*table)->releases, (*table)->class_name))
      continue;
    const Class *class = read_class(symbol_of((*table)->class_name));
    for (const LeafMethod *row = (*table)->methods; row != (*table)->methods + (*table)->count; row++)
      expect_method(class, row->name, row->descriptor, 0);
  }
}
