// Who is calling.
#pragma once

#include "vm/runtime/threads/java_stack.h"

// As `frame_walker_next`, but passes over the frames of reflection and of method handles, which only carry a call.
bool callers_next(FrameWalker *walker);
