// For each name, the loaders that must agree on it form a set, and the sets are a union-find forest. A loader maps the
// name to a node; the root of its tree holds the class, once any loader in the set has loaded one.
#include "vm/runtime/loading/constraints.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/loading/registry.h"

typedef struct Constraint {
  struct Constraint *parent; // Itself in a root.
  struct Constraint *next;   // In the list of all.
  Class *class;
  bool in_use;
} Constraint;

static Constraint *all;

static Constraint *root_of(Constraint *node) {
  for (; node->parent != node; node = node->parent)
    node->parent = node->parent->parent;
  return node;
}

static Constraint *find(const Loader *loader, Symbol name) {
  Constraint *node = symbol_map_get(&loader->constraints, name);
  return node ? root_of(node) : NULL;
}

static Constraint *find_or_add(Loader *loader, Symbol name) {
  Constraint *node = find(loader, name);
  if (!node) {
    node = memory_allocate(1, sizeof *node);
    *node = (Constraint){.parent = node, .next = all};
    all = node;
    symbol_map_put(&loader->constraints, arena_copy_symbol(&loader->arena, name), node);
  }
  return node;
}

// The class that the loader has, or is bound to have, for the name.
static Class *meaning(const Loader *loader, Symbol name) {
  Class *class = symbol_map_get(&loader->classes, name);
  const Constraint *set = class ? NULL : find(loader, name);
  return set ? set->class : class;
}

static bool impose(Loader *a, Loader *b, Symbol descriptor, Symbol *name) {
  descriptor = symbol_slice(descriptor, descriptor_dimensions(descriptor), descriptor.length);
  *name = descriptor_class_name(descriptor);
  // Only the JDK's loaders may define classes under java/, so everybody agrees on those.
  if (descriptor.bytes[0] != 'L' || symbol_starts_with(*name, "java/"))
    return true;
  REGISTRY_LOCKED;
  Class *in_a = meaning(a, *name), *in_b = meaning(b, *name);
  if (in_a && in_b && in_a != in_b)
    return false;
  // A loader that has the class keeps it loaded and needs no set. Two that are only bound to it may outlive it.
  Constraint *root = NULL;
  for (int i = 0; i < 2; i++) {
    if (symbol_map_get(&(i ? b : a)->classes, *name))
      continue;
    Constraint *set = find_or_add(i ? b : a, *name);
    root = set->parent = root ? root : set;
    root->class = in_a ? in_a : in_b;
  }
  return true;
}

Symbol constraints_impose(Loader *a, Loader *b, Symbol descriptor) {
  Symbol name = {0};
  if (a == b)
    return name;
  if (descriptor.bytes[0] == '(') {
    for (ParameterWalker p = parameter_walker_start(descriptor); parameter_walker_next(&p);)
      if (!impose(a, b, p.descriptor, &name))
        return name;
    descriptor = descriptor_shape(descriptor).result;
  }
  return impose(a, b, descriptor, &name) ? (Symbol){0} : name;
}

Class *constraints_bind(Loader *loader, Class *class) {
  Constraint *set = find(loader, class->name);
  if (!set)
    return NULL;
  if (!set->class)
    set->class = class;
  return set->class == class ? NULL : set->class;
}

void constraints_purge(void) {
  for (Loader *loader = registry.loaders; loader; loader = loader->next) {
    SYMBOL_MAP_FOR_EACH(entry, &loader->constraints) {
      Constraint *root = root_of(entry->value);
      root->in_use = true;
      entry->value = root;
    }
  }
  for (Constraint **link = &all, *node; (node = *link);) {
    if (!node->in_use) {
      *link = node->next;
      free(node);
      continue;
    }
    node->in_use = false;
    if (node->class && node->class->unloading)
      node->class = NULL;
    link = &node->next;
  }
}
