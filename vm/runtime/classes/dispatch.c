// A class's *display* lists its superclasses by depth, so a test against a shallow class is one load. Its *itable* is a
// hash table of all its superinterfaces, which answers tests against an interface and leads to the methods.
//
// A vtable has only methods that classes declare. A call that resolves to an interface's method goes through the
// itable, even from invokevirtual, so default and abstract interface methods need no vtable entries of their own. An
// itable entry is selected on its first call: most never have one.
#include "vm/runtime/classes/dispatch.h"

#include "vm/runtime/classes/members.h"
#include "vm/runtime/loading/constraints.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/throw.h"

// ---- Subtypes

// The class whose display this one extends, or NULL. For String[] it is Object[]: the array class of the deepest other
// class in the component's display.
static const Class *display_parent(const Class *class) {
  const Class *component = class->component, *parent = class->super;
  for (uint32_t i = 0; component && i < component->display_index && component->display[i]; i++)
    parent = component->display[i]->array_class;
  return parent;
}

static void build_display(Class *class) {
  const Class *parent = display_parent(class);
  uint32_t depth = 0;
  for (; parent && depth < DISPLAY_SIZE && parent->display[depth]; depth++)
    class->display[depth] = parent->display[depth];
  class->display_index = class_is_interface(class_element(class)) ? DISPLAY_SIZE : depth;
  if (class->display_index < DISPLAY_SIZE)
    class->display[depth] = class;
}

bool class_is_subtype_slow(const Class *sub, const Class *super) {
  if (class_is_array(super))
    return class_is_array(sub) && class_is_subtype(sub->component, super->component);
  while (sub && sub != super)
    sub = sub->super;
  return sub != NULL;
}

// ---- Vtables

static bool is_virtual(const Method *method) {
  return !(method->flags & (ACC_STATIC | ACC_PRIVATE)) && !(method->traits & METHOD_CONSTRUCTOR);
}

static bool is_package_private(const Method *method) {
  return !(method->flags & (ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE));
}

static bool can_be_overridden_in(const Method *method, const Class *class) {
  return !is_package_private(method) || method->holder->package == class->package;
}

static bool can_need_entry(const Class *class, const Method *method) {
  return is_virtual(method) && !((method->flags | class->flags) & ACC_FINAL);
}

uint32_t dispatch_vtable_bound(const Class *class) {
  if (class_is_interface(class))
    return 0;
  uint32_t bound = class->super ? class->super->vtable_length : 0;
  for (uint32_t i = 0; i < class->method_count; i++)
    bound += can_need_entry(class, &class->methods[i]);
  return bound;
}

// Overriding is transitive (JVMS 5.4.5), so any method that has ever had the entry will do.
static bool overrides_entry(const Class *class, uint32_t index) {
  for (const Class *super = class->super; super && index < super->vtable_length; super = super->super)
    if (can_be_overridden_in(super->vtable[index], class))
      return true;
  return false;
}

static void build_vtable(Class *class) {
  uint32_t length = 0;
  for (; class->super && length < class->super->vtable_length; length++) {
    Method *inherited = class->super->vtable[length], *own = members_matching_method(class, inherited);
    bool overrides = own && is_virtual(own) && overrides_entry(class, length);
    class->vtable[length] = overrides ? own : inherited;
    // What overrides the inherited method from another package does not override a package-private one.
    if (overrides && can_need_entry(class, own) && !is_package_private(own))
      own->vtable_index = length;
  }
  for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
    if (method->vtable_index == NO_VTABLE_INDEX && can_need_entry(class, method)) {
      method->vtable_index = length;
      class->vtable[length++] = method;
    }
  }
  class->vtable_length = length;
}

const Method *dispatch_overridden_final(const Class *class) {
  for (const Method *own = class->methods; own < class->methods + class->method_count; own++) {
    for (const Class *super = class->super; super && is_virtual(own); super = super->super) {
      const Method *method = members_matching_method(super, own);
      if (!method || !is_virtual(method) || !can_be_overridden_in(method, class))
        continue;
      if (method->flags & ACC_FINAL)
        return method;
      if (!is_package_private(method) && super->package == class->package)
        break; // The same search was made when that one was loaded.
    }
  }
  return NULL;
}

// ---- Itables

static void number_interface_methods(Class *interface) {
  for (Method *method = interface->methods; method < interface->methods + interface->method_count; method++)
    if (is_virtual(method))
      method->vtable_index = interface->vtable_length++;
}

// Returns whether the interface is new to the table.
static bool add_interface(ItableEntry *table, uint32_t mask, Class *interface) {
  uint32_t i = interface->id;
  while (table[i & mask].interface && table[i & mask].interface != interface)
    i++;
  bool is_new = !table[i & mask].interface;
  table[i & mask].interface = interface;
  return is_new;
}

// Adds the superinterfaces of `class` to the table, and returns how many were new to it.
static uint32_t add_superinterfaces(ItableEntry *table, uint32_t mask, const Class *class) {
  uint32_t count = 0;
  for (uint32_t i = 0; i <= class->itable_mask; i++)
    count += class->itable[i].interface && add_interface(table, mask, class->itable[i].interface);
  return count;
}

// The mask of a table that `count` entries fill at most half of.
static uint32_t mask_for(size_t count) {
  uint32_t mask = 0;
  while (mask + 1 < 2 * count && mask < 2 * GC_MAX_TYPES - 1)
    mask = 2 * mask + 1;
  return mask;
}

static void gather_interfaces(Class *class) {
  // They overlap, so they are gathered once just to be counted.
  size_t bound = class->super ? (class->super->itable_mask + 1) / 2 : 0;
  for (uint32_t i = 0; i < class->interface_count; i++)
    bound += 1 + (class->interfaces[i]->itable_mask + 1) / 2;
  Class scratch = {.itable_mask = mask_for(bound)};
  AUTO_FREE ItableEntry *table = scratch.itable = memory_allocate(scratch.itable_mask + 1, sizeof *table);
  uint32_t count = class->super ? add_superinterfaces(table, scratch.itable_mask, class->super) : 0;
  for (uint32_t i = 0; i < class->interface_count; i++)
    if (add_interface(table, scratch.itable_mask, class->interfaces[i]))
      count += 1 + add_superinterfaces(table, scratch.itable_mask, class->interfaces[i]);

  class->itable_mask = mask_for(count);
  class->itable = ARENA_NEW(class->arena, ItableEntry, class->itable_mask + 1);
  add_superinterfaces(class->itable, class->itable_mask, &scratch);
}

static void allocate_itable_methods(Class *class) {
  size_t total = 0;
  for (const ItableEntry *entry = class->itable; entry <= class->itable + class->itable_mask; entry++)
    total += entry->interface ? entry->interface->vtable_length : 0;
  Method *_Atomic *methods = ARENA_NEW(class->arena, Method * _Atomic, total);
  for (ItableEntry *entry = class->itable; entry <= class->itable + class->itable_mask; entry++) {
    entry->methods = methods;
    methods += entry->interface ? entry->interface->vtable_length : 0;
  }
}

void dispatch_build(Class *class) {
  build_display(class);
  if (class_is_interface(class))
    number_interface_methods(class);
  else
    build_vtable(class);
  gather_interfaces(class);
  if (!(class->flags & ACC_ABSTRACT))
    allocate_itable_methods(class);
}

// ---- Selection (JVMS 5.4.6)

// A method that a class declares is the only candidate.
static SpecificMethods find_implementation(const Class *receiver, const Method *resolved) {
  for (const Class *class = receiver; class; class = class->super) {
    Method *method = members_matching_method(class, resolved);
    if (method && is_virtual(method))
      return (SpecificMethods){.any = method, .concrete = method->flags & ACC_ABSTRACT ? NULL : method};
  }
  return members_maximally_specific(receiver, method_name(resolved), method_descriptor(resolved));
}

Method *class_select_interface_method(const Class *receiver, const Method *resolved) {
  SpecificMethods found = find_implementation(receiver, resolved);
  if (!found.concrete || found.rival || !(found.concrete->flags & ACC_PUBLIC))
    return NULL;
  const ItableEntry *entry = class_find_interface(receiver, resolved->holder);
  atomic_store_explicit(&entry->methods[resolved->vtable_index], found.concrete, memory_order_relaxed);
  return found.concrete;
}

bool dispatch_throw_conflict(Thread *t, const Method *one, const Method *another) {
  return throw_new(t, JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR, "Conflicting default methods: %.*s.%.*s %.*s.%.*s",
                   SYMBOL_ARGS(one->holder->name), SYMBOL_ARGS(method_name(one)), SYMBOL_ARGS(another->holder->name),
                   SYMBOL_ARGS(method_name(another)));
}

static bool throw_abstract(Thread *t, const Class *receiver, const Method *resolved, const Method *selected) {
  AUTO_FREE char *wanted = members_method_text(NULL, method_name(resolved), method_descriptor(resolved));
  AUTO_FREE char *found = selected && selected != resolved ? method_to_text(selected) : NULL;
  return throw_new(
      t, JDK_ABSTRACT_METHOD_ERROR,
      "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s%s%s",
      receiver->binary_name, resolved->flags & ACC_ABSTRACT ? "abstract " : "", wanted,
      class_kind_text(resolved->holder), resolved->holder->binary_name, found ? " Selected method is 'abstract " : "",
      found ? found : "", found ? "'." : "");
}

bool class_select_method_or_throw(Thread *t, const Class *receiver, const Class *referenced, Method *resolved,
                                  Method **out) {
  const Class *missing = class_is_subtype(receiver, referenced) ? resolved->holder : referenced;
  if (!class_is_subtype(receiver, missing))
    return throw_new(t, JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR, "Class %s does not implement the requested interface %s",
                     receiver->binary_name, missing->binary_name);
  *out = class_select_method(receiver, resolved);
  if (*out)
    return !((*out)->flags & ACC_ABSTRACT) || throw_abstract(t, receiver, resolved, *out);
  SpecificMethods found = find_implementation(receiver, resolved);
  if (found.rival)
    return dispatch_throw_conflict(t, found.concrete, found.rival);
  if (!found.any || found.any->flags & ACC_PUBLIC)
    return throw_abstract(t, receiver, resolved, found.any);
  AUTO_FREE char *text = members_method_text(receiver, method_name(resolved), method_descriptor(resolved));
  return throw_new(t, JDK_ILLEGAL_ACCESS_ERROR, "'%s'", text);
}

// ---- Loading constraints

static bool impose(Thread *t, const Class *class, const Method *selected, const Method *overridden) {
  Symbol type = constraints_impose(selected->holder->loader, overridden->holder->loader, method_descriptor(selected));
  if (!type.bytes)
    return true;
  AUTO_FREE char *method = method_to_text(selected);
  AUTO_FREE char *type_name = symbol_to_dotted(type);
  AUTO_FREE char *selected_origin = module_describe_class_and_parent(selected->holder);
  AUTO_FREE char *overridden_origin = module_describe_class_and_parent(overridden->holder);
  return throw_new(
      t, JDK_LINKAGE_ERROR,
      "loader constraint violation for class %s: when selecting overriding method '%s' the class loader %s of "
      "the selected method's type %s and the class loader %s for its super type %s have different Class "
      "objects for the type %s used in the signature (%s; %s)",
      class->binary_name, method, selected->holder->loader->description, selected->holder->binary_name,
      overridden->holder->loader->description, overridden->holder->binary_name, type_name, selected_origin,
      overridden_origin);
}

bool dispatch_impose_constraints(Thread *t, const Class *class) {
  if ((class->trusted && class->loader == &boot_loader) || !class->super || class_is_interface(class))
    return true;
  for (uint32_t i = 0; i < class->super->vtable_length; i++)
    if (class->vtable[i]->holder == class)
      TRY(impose(t, class, class->vtable[i], class->super->vtable[i]));
  for (uint32_t i = 0; i <= class->itable_mask && !(class->flags & ACC_ABSTRACT); i++) {
    const Class *interface = class->itable[i].interface;
    for (uint32_t j = 0; interface && j < interface->method_count; j++) {
      const Method *selected = class_select_method(class, &interface->methods[j]);
      TRY(!selected || impose(t, class, selected, &interface->methods[j]));
    }
  }
  return true;
}
