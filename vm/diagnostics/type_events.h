// Exact type profiles as events. Both functions do nothing unless such profiles are kept and a recording is running.
#pragma once

#include "vm/base/types.h"

// Stops the world and records a snapshot of every site that has been reached.
void type_events_record_all(Thread *t);

// Records the final counts of the sites in a class that is unloading. The world is stopped.
void type_events_record_unloading(const Class *class);
