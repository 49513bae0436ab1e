// Both lists grow at the head, with a release store, and shrink only while the world is stopped. So they can be walked
// without the lock.
#include "vm/runtime/loading/registry.h"

#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/heap/handle.h"
#include "vm/runtime/loading/constraints.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/throw.h"

Registry registry = {.lock = LOCK_OF_RANK(CLASSES)};

Class *loader_first_class(void) { return registry.classes; }

ClassCounts loader_class_counts(void) {
  REGISTRY_LOCKED;
  return registry.counts;
}

Class *loader_find_loaded(Loader *loader, Symbol name) {
  REGISTRY_LOCKED;
  return symbol_map_get(&loader->classes, name);
}

void registry_add_class(Class *class) {
  if (module_system_started()) // The earlier classes get theirs when java.base is defined.
    mirror_set_module(class);
  class->listed = true;
  class->load_order = (uint32_t)registry.counts.loaded;
  class->package->has_classes = true;
  class->next = registry.classes;
  registry.classes = class;
  if (class->well_known != JDK_CLASSES_LISTED)
    jdk_classes[class->well_known] = class;
  registry.counts.loaded += class->kind == KIND_INSTANCE;
}

const char *class_kind_text(const Class *class) {
  return class_is_interface(class) ? "interface" : class->flags & ACC_ABSTRACT ? "abstract class" : "class";
}

// Returns the class that stands in the way, or NULL.
static Class *try_record(Loader *loader, Class *class, bool *is_duplicate) {
  REGISTRY_LOCKED;
  Class *other = symbol_map_get(&loader->classes, class->name);
  *is_duplicate = other != NULL;
  if (other)
    return other == class ? NULL : other;
  other = constraints_bind(loader, class);
  if (other)
    return other;
  symbol_map_put(&loader->classes, class->name, class);
  if (!class->listed)
    registry_add_class(class);
  return NULL;
}

bool registry_record_if_first(Loader *loader, Class *class) {
  bool is_duplicate;
  return !try_record(loader, class, &is_duplicate) || is_duplicate;
}

bool registry_record(Thread *t, Loader *loader, Class *class) {
  bool is_duplicate;
  Class *other = try_record(loader, class, &is_duplicate);
  if (!other)
    return true;
  AUTO_FREE char *origin = module_describe_class_and_parent(other);
  if (is_duplicate)
    return throw_new(t, JDK_LINKAGE_ERROR, "loader %s attempted duplicate %s definition for %s. (%s)",
                     loader->description, class_kind_text(class), other->binary_name, origin);
  return throw_new(t, JDK_LINKAGE_ERROR,
                   "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was "
                   "previously loaded by %s. (%s)",
                   loader->description, class_kind_text(class), other->binary_name, class_kind_text(other),
                   other->loader->description, origin);
}

bool registry_keep_alive(Thread *t, const Loader *loader, const Class *class) {
  if (class->permanent)
    return true;
  HANDLE_SCOPE(scope, t);
  Value arguments[] = {{.l = handle_of(&scope, loader_object(loader))}, {.l = handle_of(&scope, class_mirror(class))}};
  return jdk_call(t, JDK_CLASS_LOADER_ADD_CLASS, arguments, NULL);
}
