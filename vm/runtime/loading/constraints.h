// Loading constraints (JVMS 5.3.4): two loaders whose classes share a member must agree on the classes it names.
#pragma once

#include "vm/runtime/loading/loader.h"

// Imposes that `a` and `b` mean the same by every class in a descriptor. Returns the name of the first on which they
// cannot agree, or none.
Symbol constraints_impose(Loader *a, Loader *b, Symbol descriptor);

// `loader` is about to record `class`. Returns the other class that it is bound to record instead, or NULL. The
// caller holds the registry's lock.
Class *constraints_bind(Loader *loader, Class *class);

// Forgets unloading classes, and loaders that have left the list. The world is stopped.
void constraints_purge(void);
