// Uses a second processor to load and translate what the boot is about to need.
#pragma once

// Starts the helper, if there is a processor for it and the run need not be repeatable. Exceptions can be thrown by
// now.
void head_start_begin(void);

// Tells the helper to stop, because the program's own classes have begun to load.
void head_start_end(void);
