// Running a collection, once the world is stopped.
#pragma once

#include "gc/gc.h"

// A full collection follows a young one if that met a real promotion failure or left too little room. Returns the
// scope of the last. `self` is the mutator that asked, or NULL.
GcScope gc_collect_stopped(const GcMutator *self, GcScope scope, GcCause cause);
