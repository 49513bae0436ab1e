// Enters in the leak finder's ledger what the VM itself acquires for a program. With no recording each call returns at
// once. `t` is the calling thread, and is in the VM.
#pragma once

#include "vm/base/types.h"

// For Unsafe: as realloc, and as free. The first may collect.
void *acquisitions_reallocate(Thread *t, void *block, size_t size_bytes);
void acquisitions_free(void *block);

// `t` is about to start `child`. The second does nothing for a thread that the first was not told of.
void acquisitions_thread_starting(Thread *t, const Thread *child);
void acquisitions_thread_ending(const Thread *thread);

void acquisitions_class_defined(const Class *class);
void acquisitions_class_unloaded(const Class *class);
