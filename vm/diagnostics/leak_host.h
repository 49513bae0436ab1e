// What the leak finder needs to know of this VM's objects, roots and stacks.
#pragma once

#include "gc/gc.h"
#include "vm/base/types.h"

// Tells it to the finder. The class library has booted, or at least has its first classes.
void leak_host_install(void);

// As StackFingerprint.
uint64_t leak_host_fingerprint(GcMutator *mutator);

// Forgets who made which JNI global reference. The world is stopped.
void leak_host_forget_references(void);
