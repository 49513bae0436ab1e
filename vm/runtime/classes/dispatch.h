// Builds the tables behind `class_is_subtype` and `class_select_method`.
#pragma once

#include "vm/runtime/classes/class.h"

// At most how many entries the vtable of a class whose superclass is set will have.
uint32_t dispatch_vtable_bound(const Class *class);

// Builds the display, the vtable and the itables of a class whose supertypes and package are set.
void dispatch_build(Class *class);

// A final method that `class` would override, or NULL.
const Method *dispatch_overridden_final(const Class *class);

// Imposes the loading constraints of overriding and of implementing (JVMS 5.4.2). Throws LinkageError.
MUST_CHECK bool dispatch_impose_constraints(Thread *t, const Class *class);

// Throws the error of a call that finds several default methods, and returns false.
bool dispatch_throw_conflict(Thread *t, const Method *one, const Method *another);
