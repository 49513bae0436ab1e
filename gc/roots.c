// The hooks are a short array that is read without a lock, since the slow path of every allocation looks at it.
#include "gc/roots.h"

#include "gc/base/list.h"
#include "gc/base/lock.h"
#include "gc/gc.h"
#include "gc/pin_counter.h"
#include "gc/references.h"
#include "gc/safepoint.h"

GcHooks *_Atomic gc_hooks[GC_MAX_HOOKS];
GcHooks *_Atomic gc_samplers[GC_MAX_SAMPLERS];

static bool replace(GcHooks *_Atomic *table, size_t count, GcHooks *before, GcHooks *after) {
  for (size_t i = 0; i < count; i++)
    if (atomic_compare_exchange_strong(&table[i], &(GcHooks *){before}, after))
      return true;
  return false;
}

void gc_add_hooks(GcHooks *hooks) {
  CHECK(replace(gc_hooks, GC_MAX_HOOKS, NULL, hooks), "more than %d sets of hooks", GC_MAX_HOOKS);
  CHECK(hooks->sampled == NULL || replace(gc_samplers, GC_MAX_SAMPLERS, NULL, hooks), "more than %d samplers",
        GC_MAX_SAMPLERS);
}

void gc_remove_hooks(GcHooks *hooks) {
  CHECK(replace(gc_hooks, GC_MAX_HOOKS, hooks, NULL), "these hooks were not added");
  replace(gc_samplers, GC_MAX_SAMPLERS, hooks, NULL);
}

typedef struct {
  GcRef *slots;
  size_t count;
  const char *name;
} Globals;

static Lock globals_lock = LOCK_OF_RANK(GC_GLOBAL_ROOTS); // Among mutators. None of them runs during a visit.
static LIST_OF(Globals) globals;

void gc_add_roots(GcRef *slots, size_t count, const char *name) { // NOLINT(*-non-const-parameter)
  lock_take(&globals_lock);
  LIST_ADD(&globals, (Globals){slots, count, name});
  lock_release(&globals_lock);
}

void gc_remove_roots(const GcRef *slots) {
  lock_take(&globals_lock);
  uint32_t after = globals.count;
  while (after > 0 && globals.items[after - 1].slots != slots)
    after--;
  CHECK(after > 0, "these roots were not added");
  globals.items[after - 1] = globals.items[--globals.count];
  lock_release(&globals_lock);
}

static void visit_variables(GcRootVisitor *visitor) {
  for (uint32_t i = 0; i < globals.count; i++) {
    GcRoot root = {.kind = GC_ROOT_GLOBAL, .name = globals.items[i].name};
    for (size_t slot = 0; slot < globals.items[i].count; slot++)
      visitor->visit(visitor, &globals.items[i].slots[slot], &root);
  }
  for (const GcMutator *mutator = gc_mutators_first(); mutator != NULL; mutator = mutator->next)
    for (const GcLocal *local = mutator->locals; local != NULL; local = local->outer)
      visitor->visit(visitor, local->slot, &(GcRoot){.kind = GC_ROOT_STACK, .name = local->name, .mutator = mutator});
}

void gc_roots_visit_movable(GcRootVisitor *visitor) {
  visit_variables(visitor);
  GC_FOR_EACH_HOOK(hooks, visit_roots) { hooks->visit_roots(hooks, visitor); }
  gc_references_visit_pending(visitor);
}

void gc_roots_visit_weak(GcRootVisitor *visitor) {
  GC_FOR_EACH_HOOK(hooks, visit_weak_roots) { hooks->visit_weak_roots(hooks, visitor); }
}

typedef struct {
  GcRootVisitor visitor;
  GcRootVisitor *target;
} ObjectFilter;

static void visit_if_object(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  GcRootVisitor *target = ((ObjectFilter *)self)->target;
  if (gc_is_object(*slot))
    target->visit(target, slot, root);
}

void gc_visit_roots(GcRootVisitor *visitor) {
  for (GcTypeId id = 1, limit = gc_type_id_limit(); id < limit; id++)
    if (gc_type_owner(id) != GC_NULL && gc_type(id)->permanent)
      visitor->visit(visitor, &gc_type_owners[id], &(GcRoot){.kind = GC_ROOT_TYPE});
  ObjectFilter filter = {{visit_if_object, visitor->young_only}, visitor};
  gc_roots_visit_movable(&filter.visitor);
  gc_pins_visit(visitor);
}
