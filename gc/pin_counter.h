// The collector's side of pins; gc/pin.h is the embedder's. The world is stopped.
#pragma once

#include "gc/hooks.h"
#include "gc/pin.h"

// Visits each pinned object once, through a slot that holds a copy of its reference.
void gc_pins_visit(GcRootVisitor *visitor);

// Drops the counters that have fallen to zero, and returns how many objects are pinned.
size_t gc_pins_sweep(void);
