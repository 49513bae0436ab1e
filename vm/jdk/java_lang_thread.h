// The Java side of a thread's life: its java.lang.Thread and its group.
#pragma once

#include "vm/runtime/threads/thread.h"

// Makes the "system" and "main" groups, and the Thread object of the first thread.
MUST_CHECK bool thread_adopt_main(Thread *t);

// Makes the Thread object of a thread that has attached. Null stands for the group "main", and NULL for a name made up
// by the library.
MUST_CHECK bool thread_adopt(Thread *t, Handle group, const char *name);

// The group "system", as a global reference.
jobject thread_system_group(void);

// Hands a pending exception to its handler, releases the thread's monitors, and marks it as ended for those who join.
void thread_finish(Thread *t);

// Stores in `out` the StackTraceElement[] of a java.lang.Thread, without hidden frames; empty if it is not alive.
MUST_CHECK bool thread_stack_trace(Thread *t, Handle object, Handle out);
