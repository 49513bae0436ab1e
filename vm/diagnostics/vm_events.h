// What the VM tells a recording. The events that the runtime raises are in upcalls.h, which says what holds for all.
#pragma once

#include "profiler/recorder.h"
#include "vm/diagnostics/recording_arguments.h"
#include "vm/runtime/upcalls.h"

// Teaches the recorder about classes, threads and stacks. The profile setting samples twice as often, has a lower
// threshold for monitors, and records the boot loader's classes and the stack of each class load from outside the JDK.
void vm_events_configure(const RecordingArguments *arguments);

// Whether the recording has asked for the starts of virtual threads, or for their ends. The second tells it of one.
bool vm_events_wants_virtual(bool starts);
void vm_events_virtual_thread(const Thread *t, bool starts);

// `t` is about to leave the list of threads, and still has its Thread object.
void vm_events_thread_ending(const Thread *t);

// The virtual thread on `t` could not leave it, and so `t` itself has been parked since `start_nanos`.
void vm_events_parked_while_pinned(const Thread *t, int64_t start_nanos);

// `t` is ending the VM, for good.
void vm_events_shutdown(const Thread *t, bool booted);
