// What the leak finder needs to know of this VM's objects, roots and stacks.
#pragma once

#include "profiler/leaks/origins.h"
#include "vm/base/types.h"

// Tells it to the finder. The class library has booted, or at least has its first classes.
void leak_host_install(void);

extern const StackReader leak_host_stacks;

// Forgets who made which JNI global reference. The world is stopped.
void leak_host_forget_references(void);
