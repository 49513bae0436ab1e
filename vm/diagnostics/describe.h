// The VM's classes, methods, threads and stacks, as a recording holds them. Nothing here collects or allocates. The
// results point into the room given and into the things described.
#pragma once

#include "profiler/recorder.h"
#include "vm/runtime/classes/class.h"

// Room for the strings that the VM does not have as C strings.
typedef struct {
  char *next, *end;
} StringRoom;

#define STRING_ROOM(array) ((StringRoom){(array), (array) + sizeof(array)})

// The main class, jar or source file, without the program's arguments. Empty if no launcher started the VM.
Symbol describe_program(void);

CodeOwner describe_owner(const Class *class);

// These give NULL for NULL. A string that finds no room is NULL.
const RecordedClass *describe_class(const Class *class, ClassParts *room, StringRoom *strings);
const RecordedClass *describe_type(GcTypeId type, ClassDescription *room);

RecordedStackFrame describe_frame(const Method *method, uint32_t bci, RecordedMethod *room, ClassParts *holder_room,
                                  StringRoom *strings);

// Leaves out the frames that Java's stack traces hide. NULL if there is no frame.
const RecordedStackTrace *describe_stack(const Thread *thread, StackDescription *room);

// The caller is in the VM, or has stopped the world.
const RecordedThread *describe_thread(const Thread *thread, ThreadDescription *room);
const RecordedThread *describe_thread_object(GcRef object, ThreadDescription *room); // It may have ended.
