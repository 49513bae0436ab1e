// Threads and their stacks as text, in HotSpot's form. Names from the program cannot steer a terminal.
#pragma once

#include "vm/runtime/threads/thread.h"

#include <stdio.h>

// Writes one line, with any control characters after its leading tabs shown as `?`.
__attribute__((format(printf, 2, 3))) void print_line(FILE *out, const char *format, ...);

// Writes an `at` line for each frame. The thread is the caller's own, or is stopped.
void thread_print_frames(FILE *out, const Thread *thread);

// Stops the world and writes every thread with its state, stack and monitors, and then any deadlock.
void threads_print(Thread *t, FILE *out);
