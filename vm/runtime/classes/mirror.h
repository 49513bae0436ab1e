// The java.lang.Class object of each class. It holds the statics, and whatever else the class keeps alive.
#pragma once

#include "vm/runtime/classes/class.h"

// Makes the mirror of a class that has been laid out, and stores it in `out`. From then on the class lives as long as
// the mirror. If it throws OutOfMemoryError instead, the class is still the caller's to discard.
MUST_CHECK bool mirror_create(Thread *t, Class *class, Handle out);

// Points the mirror at the object of its module. The caller holds the registry's lock.
void mirror_set_module(const Class *class);
