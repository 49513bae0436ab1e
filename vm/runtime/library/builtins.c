// Finds builtins and leaves. Each file declares its own, and the linker lays the declarations end to end in two
// sections, whose bounds it names __start_SECTION and __stop_SECTION.
#include "vm/runtime/library/builtins.h"

#include "vm/base/options.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/upcalls.h"

extern const BuiltinClass *const __start_builtins[], *const __stop_builtins[];
extern const LeafClass *const __start_leaves[], *const __stop_leaves[];

bool builtin_nothing(Thread *, Slot *, Slot *result) {
  result->bits = 0;
  return true;
}

static bool is_named(const Method *method, const char *name, const char *descriptor) {
  Symbol actual = method_name(method);
  return actual.bytes[0] == name[0] && symbol_is(actual, name) &&
         (!descriptor || symbol_is(method_descriptor(method), descriptor));
}

Builtin *builtin_find(const Method *method) {
  if (method->holder->loader != &boot_loader)
    return NULL;
  Symbol class_name = constant_pool_symbol(method->file, method->file->this_index); // Without a hidden suffix.
  for (const BuiltinClass *const *table = __start_builtins; table != __stop_builtins; table++) {
    if (!symbol_is(class_name, (*table)->class_name) || !releases_include((*table)->releases, jdk_release.number))
      continue;
    for (const BuiltinMethod *row = (*table)->methods; row != (*table)->methods + (*table)->count; row++)
      if (is_named(method, row->name, row->descriptor))
        return row->function;
  }
  return NULL;
}

static bool is_for_class(const LeafClass *table, Symbol name) {
  return symbol_equals(name, (Symbol){table->class_name, table->class_name_length}) &&
         releases_include(table->releases, jdk_release.number);
}

bool leaves_are_for_class(Symbol name) {
  const LeafClass *const *table = __start_leaves;
  while (table != __stop_leaves && !is_for_class(*table, name))
    table++;
  return table != __stop_leaves;
}

Leaf *leaf_find(const Method *method) {
  if (!method->holder->has_leaves || (!options.use_leaves && method->bytecode))
    return NULL;
  for (const LeafClass *const *table = __start_leaves; table != __stop_leaves; table++) {
    if (!is_for_class(*table, method->holder->name))
      continue;
    for (const LeafMethod *row = (*table)->methods; row != (*table)->methods + (*table)->count; row++)
      if (is_named(method, row->name, row->descriptor))
        return agents_forbid_leaf(method) ? NULL : row->function;
  }
  return NULL;
}
