// The life of translated code.
#pragma once

#include "vm/code/code.h"

// The method's current code, translated now if it has none. Collects only to throw: AbstractMethodError, or
// InternalError for a method beyond the translator's limits.
MUST_CHECK bool code_cache_get(Thread *t, Method *method, const Code **out);

// Replaces hot code with an optimised translation, unless another thread has done so. Never collects or blocks.
void code_cache_optimize(Code *hot);

// Translates the method so that a frame can enter at any bytecode: each has a Crossing, with all operands in their
// homes. The code lasts while a frame runs it. Never collects or blocks.
const Code *code_cache_resumable(Method *method);

// Withdraws all code for which `is_stale` holds, because something that it relies on is about to stop being true. The
// caller has first made sure that no new translation relies on it. On return no thread will do so again: each frame of
// such code leaves at a Retreat before it could. Stops the world, so it may collect.
void code_cache_withdraw(Thread *t, bool is_stale(const Code *code));

// Has the frames of unoptimised code, which has no Retreats, link their invokedynamic instructions again. May collect.
void code_cache_relink_sites(Thread *t);

// Makes the code and profiles of the class's methods name their `obsolete` copies instead. The world is stopped.
void code_cache_retire(const Class *class, Method *obsolete);

// Frees the code that nothing can run again, and sets `running` in the class files of all that is on a stack. The world
// is stopped.
void code_cache_sweep(void);

// The bytes that translated code holds now.
size_t code_cache_size_bytes(void);

// The time that has gone into making code faster. Whoever does such work adds to it.
extern _Atomic int64_t code_cache_optimizing_nanos;
