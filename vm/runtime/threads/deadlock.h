// Which thread waits for which, on monitors and on the locks of java.util.concurrent. The world is stopped.
#pragma once

#include "vm/runtime/threads/thread.h"

// The monitor that `thread` is entering or waiting on, or the object for which it is parked; else null.
GcRef deadlock_awaited_lock(Thread *thread);

// The java.lang.Thread that owns that lock, or null.
GcRef deadlock_awaited_owner(Thread *thread);

// The java.lang.Thread that owns an AbstractOwnableSynchronizer. Null if it is free, and for any other object.
GcRef deadlock_synchronizer_owner(GcRef object);

// The other thread that must go on before `thread` can, or NULL. `thread` may be NULL.
Thread *deadlock_next(Thread *thread, bool monitors_only);

// Whether following `deadlock_next` leads back to `thread`.
bool deadlock_includes(Thread *thread, bool monitors_only);
