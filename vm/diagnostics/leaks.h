// The moments at which the VM looks for leaks or dumps its heap.
//
// Every function is called in the VM state with no lock held. It may stop the world, and so may collect, but it never
// throws and leaves a pending exception alone.
#pragma once

#include "vm/runtime/upcalls.h"

// Starts sampling allocations for a recording. With `search_at_end`, the moments below that end a run add a search
// for leaks to the recording.
void leaks_start(Thread *t, bool search_at_end);

// Stops sampling and forgets the samples.
void leaks_stop(Thread *t);

// Adds a search for leaks to the recording now. Does nothing unless allocations are being sampled.
void leaks_record(Thread *t);

// The VM is about to run its shutdown hooks, for whatever reason.
void leaks_exiting(Thread *t);
bool leaks_is_exiting(void); // Whether that has been called.

// `exception` has ended `t`, and the uncaught exception handler has run. If it is an OutOfMemoryError or was caused by
// one, records that, and prints on standard error the chain that held the most when the heap was full.
void leaks_uncaught(Thread *t, Handle exception);
