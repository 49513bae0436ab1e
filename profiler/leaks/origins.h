// Where and by whom samples were made. Each distinct origin is described and kept once.
#pragma once

#include "profiler/leaks/sample.h"
#include "profiler/recorder.h"

// A stack is kept as far as so many frames beyond the innermost in the program's own code.
enum { ORIGINS_CALLERS = 4 };

// A place in the code. Until `origins_forget_code`, only equal ones have the same key.
typedef struct {
  uint64_t key;
  uintptr_t method;
  uint32_t position;
} CodePoint;

enum { MOST_CODE_POINTS = RECORDER_MAX_FRAMES + 1 }; // The last only shows that a stack goes on.

typedef struct {
  CodePoint items[MOST_CODE_POINTS]; // Innermost first.
  size_t count;
  bool is_cut; // It ends early, at ORIGINS_CALLERS beyond the program's own code.
} CodePoints;

typedef struct {
  RecordedMethod method;
  ClassParts holder;
  char strings[sizeof((StackDescription *)0)->strings];
} FrameDescription;

// A quicker way to the calling thread's stack than `recorder_describe_stack`.
typedef struct {
  void (*list)(GcMutator *mutator, bool may_cut, CodePoints *out);
  RecordedStackFrame (*describe)(CodePoint point, FrameDescription *room);
} StackReader;

typedef struct {
  const RecordedStackTrace *stack;
  const RecordedThread *thread;
  Activity *activity; // NULL if there is no stack.
  uint64_t site_hash;
  bool in_user_code, makes_buffer;
} Origin;

// Set `reader`, which may be NULL, and zero the rest. Not thread-safe.
typedef struct {
  const StackReader *reader;
  JfrPool pool; // Holds the origins and all they point to.
  Table by_fingerprint, frames, activities;
  size_t limit_bytes;
  uint64_t frames_described;
} Origins;

// The origin of what the calling thread, which is running, makes now. `type` may be 0.
const Origin *origins_here(Origins *origins, GcMutator *mutator, GcTypeId type);

// The ids of types or the addresses of code will be used again.
void origins_forget_code(Origins *origins);

// Nothing is freed singly. When this says so, the owner makes an empty Origins like it, moves each of its samples
// there, and replaces the old by the new.
bool origins_should_shrink(const Origins *origins);
void origins_move(Origins *to, Sample *sample);
void origins_replace(Origins *origins, const Origins *shrunk);

void origins_free(Origins *origins);
