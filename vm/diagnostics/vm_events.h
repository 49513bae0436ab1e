// What the VM tells a recording. With no recording each call returns at once. None collects, throws or waits for a
// safepoint. `t` is the calling thread, and is in the VM.
#pragma once

#include "profiler/recorder.h"
#include "vm/runtime/types.h"

// Teaches the recorder about classes, threads and stacks. The profile setting samples twice as often, has a lower
// threshold for monitors, and records the boot loader's classes and the stack of each class load from outside the JDK.
void vm_events_configure(bool profile);

// Who started a thread, and from where. The thread has no id from the system until it runs, so the event waits.
typedef struct ThreadBirth ThreadBirth;

// `t` is about to start a thread. The result, which may be NULL, goes to one of the next two functions.
ThreadBirth *vm_events_thread_starting(const Thread *t);
void vm_events_thread_not_started(ThreadBirth *birth);

// `t` is the new thread, and has its Thread object. `birth` is NULL if it attached itself.
void vm_events_thread_began(const Thread *t, ThreadBirth *birth);

// `t` is about to leave the list of threads, and still has its Thread object.
void vm_events_thread_ending(const Thread *t);

// `t` has the monitor of `object`, having waited since `start_nanos` of `recorder_now_nanos`. `previous_owner` is the
// java.lang.Thread that released it last, or GC_NULL if that is not known.
void vm_events_monitor_entered(const Thread *t, GcRef object, int64_t start_nanos, GcRef previous_owner);

// `t` is ending the VM, for good.
void vm_events_shutdown(const Thread *t, bool booted);

// Answers `thread_request_sample`.
void vm_events_sample(const Thread *t);

// `class`, not an array class, has been defined and has its mirror. Loading began at `start_nanos`.
void vm_events_class_loaded(const Class *class, int64_t start_nanos);

// Call it before any of the collection's dead classes and loaders is freed.
void vm_events_class_unloaded(const Class *class);
