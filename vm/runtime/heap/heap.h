// The VM's side of the collector: its configuration, the roots, pending references and the lines of -Xlog:gc.
#pragma once

#include "vm/base/types.h"

// Starts the collector as the options say. Returns NULL, or a sentence that says why it could not.
const char *heap_start(void);

// Blocks until a collection has left references on the pending list. One thread at a time may call it.
void heap_await_pending_references(Thread *t);

// Gives that thread up to a second to pass on what it has been left. May collect.
void heap_await_reference_handler(Thread *t);

// Call it after asking the collector for something: see replay.h. May collect, and returns where `kept` is then.
GcRef heap_settle(Thread *t, GcRef kept);
