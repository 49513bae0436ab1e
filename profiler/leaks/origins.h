// Where and by whom samples were made. Each distinct origin is described and kept once.
#pragma once

#include "profiler/leaks/sample.h"

// A stack is kept as far as so many frames beyond the innermost in the program's own code.
enum { ORIGINS_CALLERS = 4 };

// A hash of at least that much of the calling thread's stack, equal for equal stacks while no type dies. It spares most
// samples the cost of describing their stacks.
typedef uint64_t StackFingerprint(GcMutator *mutator);

typedef struct {
  const RecordedStackTrace *stack;
  const RecordedThread *thread;
  Activity *activity; // NULL if there is no stack.
  uint64_t site_hash;
  bool in_user_code, makes_buffer;
} Origin;

// Set `fingerprint`, which may be NULL, and zero the rest. Not thread-safe.
typedef struct {
  StackFingerprint *fingerprint;
  JfrPool pool; // Holds the origins and all they point to.
  Table by_fingerprint, activities;
  size_t limit_bytes;
  uint64_t frames_described;
} Origins;

// The origin of what the calling thread, which is running, makes now. `type` may be 0.
const Origin *origins_here(Origins *origins, GcMutator *mutator, GcTypeId type);

// Types have died, and their ids and the addresses of their code will be used again.
void origins_forget_code(Origins *origins);

// Nothing is freed singly. When this says so, the owner makes an empty Origins like it, moves each of its samples
// there, and replaces the old by the new.
bool origins_should_shrink(const Origins *origins);
void origins_move(Origins *to, Sample *sample);
void origins_replace(Origins *origins, const Origins *shrunk);

void origins_free(Origins *origins);
