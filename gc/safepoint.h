// The collector's side of stopping the world; gc/mutator.h is the embedder's.
#pragma once

#include "gc/mutator.h"

// Safepoint. As `gc_stop_world`, but if another thread stops the world first, waits that out and returns false.
bool gc_try_stop_world(GcMutator *self);

// Lists a mutator as running, once the world is, and returns how many were listed before it.
uint64_t gc_mutators_add(GcMutator *mutator);
// The mutator is running, and ends native.
void gc_mutators_remove(GcMutator *mutator);

// The rest follow by `next`. The world is stopped.
GcMutator *gc_mutators_first(void);
size_t gc_mutators_count(void);
