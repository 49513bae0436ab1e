// The VM's classes, methods, threads and stacks, as a recording holds them. Nothing here collects or allocates. The
// results point into the room given and into the things described.
#pragma once

#include "profiler/leaks/origins.h"
#include "profiler/recorder.h"
#include "vm/runtime/classes/class.h"

// The main class, jar or source file, without the program's arguments. Empty if no launcher started the VM.
Symbol describe_program(void);

CodeOwner describe_owner(const Class *class);

// A string that finds no room is NULL. So is the result for a type that has no class.
const RecordedClass *describe_type(GcTypeId type, ClassDescription *room);
RecordedStackFrame describe_frame(const Method *method, uint32_t bci, FrameDescription *room);

// Leaves out the frames that Java's stack traces hide. NULL if there is no frame.
const RecordedStackTrace *describe_stack(const Thread *thread, StackDescription *room);

// The caller is in the VM, or has stopped the world.
const RecordedThread *describe_thread(const Thread *thread, ThreadDescription *room);
const RecordedThread *describe_thread_object(GcRef object, ThreadDescription *room); // It may have ended.
