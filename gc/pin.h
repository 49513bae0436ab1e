// Pins. A pinned object stays alive and where it is, and no collection waits for it.
//
// The caller is a running mutator, or has stopped the world. None of these is a safepoint.
#pragma once

#include "gc/mark_word.h"

// Pins nest, from any threads. Overflowing the 32-bit count is fatal.
void gc_pin(GcRef object);

// Releasing an object that is not pinned is fatal.
void gc_unpin(GcRef object);

uint32_t gc_pin_count(GcRef object);
