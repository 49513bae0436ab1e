// The life of translated code.
#pragma once

#include "vm/code/code.h"

// The method's current code, translated now if it has none. Collects only to throw: AbstractMethodError, or
// InternalError for a method beyond the translator's limits.
MUST_CHECK bool code_cache_get(Thread *t, Method *method, const Code **out);

// Replaces hot code with an optimised translation, unless another thread has done so. Never collects or blocks.
void code_cache_optimize(Code *hot);

// The bytes that translated code holds now.
size_t code_cache_size_bytes(void);
