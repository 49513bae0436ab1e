// Uses a second processor to prepare the later phases of the boot while the first phase runs.
#pragma once

#include "vm/runtime/types.h"

// Starts the helper, if there is a processor for it and the run need not be repeatable. Exceptions can be thrown by
// now.
void head_start_begin(void);

// From its return on the helper does nothing more. Call it before any module is defined.
void head_start_end(Thread *t);
