// The registered hooks, and the roots that come from them and from the collector itself.
#pragma once

#include "gc/barrier.h"
#include "gc/hooks.h"

// Entries may be NULL. A set of hooks keeps its index.
extern GcHooks *_Atomic gc_hooks[GC_MAX_HOOKS];
extern GcHooks *_Atomic gc_samplers[GC_MAX_SAMPLERS]; // Those that have `sampled`.

// Runs its statement for each set of hooks that has `function`.
#define GC_FOR_EACH_HOOK(hooks, function) \
  for (size_t index_ = 0; index_ < GC_MAX_HOOKS; index_++) \
    for (GcHooks * (hooks) = gc_hooks[index_]; (hooks) != NULL && (hooks)->function != NULL; (hooks) = NULL)

// Visits the roots that a collection may change: the variables, the hooks' and the pending list.
void gc_roots_visit_movable(GcRootVisitor *visitor);
void gc_roots_visit_weak(GcRootVisitor *visitor);
