// Turns the SIGBUS from a page that a mapped file has lost into an InternalError. A file loses pages when it is
// truncated, and when its device is full or fails.
#pragma once

#include "vm/base/types.h"

// For the handler of that signal. If Java code made the access, jumps to the `landing` of the thread's stack.
// Returns if native code or the VM made it.
void lost_page_abandon_access(void);

// For the landing: throws at the instruction that made the access, and unwinds to its handler.
void lost_page_throw(Thread *t);
