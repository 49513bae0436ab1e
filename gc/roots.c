// The hooks are a short array that is read without a lock, since the slow path of every allocation looks at it.
#include "gc/roots.h"

#include "gc/base/check.h"
#include "gc/inspect.h"
#include "gc/pin_counter.h"
#include "gc/references.h"

GcHooks *_Atomic gc_hooks[GC_MAX_HOOKS];

static bool replace_hooks(GcHooks *before, GcHooks *after) {
  for (size_t i = 0; i < GC_MAX_HOOKS; i++) {
    GcHooks *expected = before;
    if (atomic_compare_exchange_strong(&gc_hooks[i], &expected, after))
      return true;
  }
  return false;
}

void gc_add_hooks(GcHooks *hooks) { CHECK(replace_hooks(NULL, hooks), "more than %d sets of hooks", GC_MAX_HOOKS); }

void gc_remove_hooks(GcHooks *hooks) { CHECK(replace_hooks(hooks, NULL), "these hooks were not added"); }

void gc_roots_visit_movable(GcRootVisitor *visitor) {
  GC_FOR_EACH_HOOK(hooks, visit_roots) { hooks->visit_roots(hooks, visitor); }
  gc_references_visit_pending(visitor);
}

void gc_roots_visit_weak(GcRootVisitor *visitor) {
  GC_FOR_EACH_HOOK(hooks, visit_weak_roots) { hooks->visit_weak_roots(hooks, visitor); }
}

typedef struct {
  GcRootVisitor visitor;
  GcRootVisitor *target;
} NullFilter;

static void visit_unless_null(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  GcRootVisitor *target = ((NullFilter *)self)->target;
  if (*slot != GC_NULL)
    target->visit(target, slot, root);
}

void gc_visit_roots(GcRootVisitor *visitor) {
  for (GcTypeId id = 1, limit = gc_type_id_limit(); id < limit; id++)
    if (gc_type_owner(id) != GC_NULL && gc_type(id)->permanent)
      visitor->visit(visitor, &gc_type_owners[id], &(GcRoot){.kind = GC_ROOT_TYPE});
  NullFilter filter = {{visit_unless_null, visitor->young_only}, visitor};
  gc_roots_visit_movable(&filter.visitor);
  gc_pins_visit(visitor);
}
