// java.lang.VirtualThread, from JDK 21 on. The class library schedules them; the VM runs each as a continuation.
#pragma once

#include "vm/runtime/heap/handle.h"

// Any java.lang.Thread as a tool should see it: a Thread that has only its `object`, `blocker`, `status`, frames and
// lock records. A carrier's leaves out those of the virtual thread on it, and one that is not alive has no frames. The
// world is stopped, and the view is good only for so long. The caller frees its `locks.base`.
Thread virtual_thread_view(GcRef object);

// The continuation of a virtual thread that has a saved stack. Null for any other object.
GcRef virtual_thread_saved_continuation(GcRef object);
