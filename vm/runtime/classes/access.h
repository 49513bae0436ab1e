// Access control (JVMS 5.4.4) and nests.
#pragma once

#include "vm/runtime/classes/class.h"

// Throws IllegalAccessError unless `accessor` may name `class`, by its package, readability and exports.
MUST_CHECK bool access_check_class(Thread *t, const Class *accessor, Class *class);

// Whether `accessor` may use, through the class `referenced`, a member of `holder` with these flags.
MUST_CHECK bool access_allows_member(Thread *t, Class *accessor, const Class *referenced, Class *holder, uint16_t flags,
                                     bool *allowed);

// The host of the nest of `class`; itself if its claim does not hold. Throws only a VirtualMachineError.
MUST_CHECK bool access_nest_host(Thread *t, Class *class, Class **out);

// Throws IllegalAccessError unless `class` may extend or implement `super`.
MUST_CHECK bool access_check_supertype(Thread *t, const Class *class, const Class *super);
