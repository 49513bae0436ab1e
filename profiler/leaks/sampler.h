// Samples allocations by bytes into a bounded set of weak references.
#pragma once

#include "profiler/leaks/sample.h"

enum {
  SAMPLER_CAPACITY = 16384,
  SAMPLER_CALLERS = 4, // A stack is kept as far as so many frames beyond the innermost in the program's own code.
};

// A hash of at least that much of the calling thread's stack, equal for equal stacks while no type dies. It spares most
// samples the cost of describing their stacks.
typedef uint64_t StackFingerprint(GcMutator *mutator);

// How many times farther apart the samples lie. Sparse ones cost less, and need a larger leak or a longer run.
typedef enum { SAMPLER_DENSE = 1, SAMPLER_SPARSE = 4 } SamplerSpacing;

// `fingerprint` may be NULL. The heap must exist, and the sampler is not running. With no memory, it does not start.
void sampler_start(SamplerSpacing spacing, StackFingerprint *fingerprint);

// The rest need the world stopped.

void sampler_stop(void);
bool sampler_is_running(void);

// The samples that no collection has found dead, oldest first, and the checkpoints. They last until the world resumes.
Samples sampler_samples(void);
