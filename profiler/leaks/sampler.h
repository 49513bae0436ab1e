// Follows a run for the leak finder: it samples allocations by bytes into a bounded set of weak references, keeps the
// run's clock, and has the heap measured now and then.
#pragma once

#include "profiler/leaks/history.h"
#include "profiler/leaks/origins.h"
#include "profiler/leaks/walk.h"

enum { SAMPLER_CAPACITY = 16384 };

// How many times farther apart the samples lie. Sparse ones cost less, and need a larger leak or a longer run.
typedef enum { SAMPLER_DENSE = 1, SAMPLER_SPARSE = 4 } SamplerSpacing;

// `reader` may be NULL. The heap must exist, and the sampler is not running. With no memory, it does not start.
void sampler_start(SamplerSpacing spacing, const StackReader *reader);

// Moves the clock on for work outside the heap, and returns where it stands. Any thread may call it, at any time. A
// buffer's memory counts with the heap.
Moment sampler_advance(uint64_t bytes, bool in_user_code, bool is_buffer);
uint64_t sampler_clock(void); // Quicker, and only says where it last stood.

// Stops the world for a checkpoint if one is due. A program that hardly allocates in the heap would never get one
// otherwise. `self` is as for `gc_stop_world`.
void sampler_catch_up(GcMutator *self);

// The rest need the world stopped.

void sampler_stop(void);
bool sampler_is_running(void);

// As `origins_forget_code`, for the ledger too. It happens by itself when types die.
void sampler_forget_code(void);

// The samples that no collection has found dead, oldest first. They last until the world resumes.
Samples sampler_samples(void);

// Learns from a checkpoint's walk which of them are alive. A collection may be long in finding that an old one is not.
void sampler_note_walk(const Walk *walk, uint64_t at);

// What the checkpoints so far have found.
History *sampler_history(void);
Kinds *sampler_kinds(void);
