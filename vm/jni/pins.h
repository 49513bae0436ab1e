// The pins that native code takes through JNI's critical functions, and the reports of those that do not balance.
#pragma once

#include "vm/runtime/threads/thread.h"

// The caller of these is in the VM. None of them collects.

void pins_take(Thread *t, GcRef array);

// Fatal if neither a running call of this thread nor a call that has returned holds a pin on `array`. `function`
// names the JNI function, for the report.
void pins_release(Thread *t, GcRef array, const char *function);

// Notes where the thread is, for each of its pins but the oldest `outer_count`: the native method that took them is
// returning.
void pins_outlive_call(Thread *t, uint32_t outer_count);

void pins_thread_ending(Thread *t);

// Lists on standard error the pins that outlived their calls and were never released, and records them.
void pins_report_unbalanced(void);

typedef struct {
  uint64_t taken, released;
} PinCounts;

// The totals of the run. Any thread may ask, in any state.
PinCounts pins_count(void);
