// What the VM tells a recording. The events that the runtime raises are in upcalls.h, which says what holds for all.
#pragma once

#include "profiler/recorder.h"
#include "vm/runtime/upcalls.h"

// Teaches the recorder about classes, threads and stacks. The profile setting samples twice as often, has a lower
// threshold for monitors, and records the boot loader's classes and the stack of each class load from outside the JDK.
void vm_events_configure(bool profile);

// `t` is about to leave the list of threads, and still has its Thread object.
void vm_events_thread_ending(const Thread *t);

// `t` is ending the VM, for good.
void vm_events_shutdown(const Thread *t, bool booted);
