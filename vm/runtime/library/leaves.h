// C bodies for the hot leaves of the class library.
#pragma once

#include "vm/base/java_home.h"
#include "vm/base/types.h"

// One method. A NULL `descriptor` matches every overload.
typedef struct {
  const char *name, *descriptor;
  Leaf *function;
} LeafMethod;

typedef struct {
  Releases releases;
  const char *class_name;
  size_t class_name_length;
  const LeafMethod *methods;
  size_t count;
} LeafClass;

// Declares leaves of one class, as BUILTINS_IN declares builtins. A leaf stands in for a private body that may change
// without a sign, so `releases` names those whose source it was checked against, and has an end: RELEASES(17, 25).
#define LEAVES(id, releases, class_name, ...) \
  static const LeafMethod id##_leaf_methods[] = {__VA_ARGS__}; \
  static const LeafClass id##_leaf_class = {releases, class_name, sizeof(class_name) - 1, id##_leaf_methods, \
                                            sizeof id##_leaf_methods / sizeof(LeafMethod)}; \
  static const LeafClass *const id##_leaves __attribute__((used, retain, section("leaves"))) = &id##_leaf_class

// The signature of a Leaf, whose body may ignore `arguments` or `result`.
#define LEAF(name) static bool name(const Slot *arguments __attribute__((unused)), Slot *result __attribute__((unused)))

// Whether the boot loader's class of this name has any.
bool leaves_are_for_class(Symbol name);

// Returns the leaf that stands in for `method`, or NULL.
Leaf *leaf_find(const Method *method);
