// Which frame of a stopped thread took each monitor that the thread holds.
#pragma once

#include "vm/runtime/threads/thread.h"

enum { UNKNOWN_FRAME = -1 };

// Returns, for the caller to free, a frame's depth for each record of the lock stack, oldest first. The top frame has
// depth 0. If the frames do not account for the records, as when native code took a monitor, all are UNKNOWN_FRAME.
int32_t *held_monitor_depths(const Thread *thread);
