// The life of translated code.
#pragma once

#include "vm/interpreter/code.h"

// The method's current code, translated now if it has none. Collects only to throw: AbstractMethodError, or
// InternalError for a method beyond the translator's limits.
MUST_CHECK bool code_cache_get(Thread *t, Method *method, const Code **out);

// Replaces hot code with an optimised translation, unless another thread has done so. Never collects or blocks.
void code_cache_optimize(Code *hot);

// Makes all translated code and type profiles let go of the classes whose `unloading` flag is set. Call it at the
// safepoint of a full collection, before those classes' memory and ids are freed.
void code_cache_purge(void);

// Frees the profile of a method whose class is unloading, after `code_cache_purge`.
void code_cache_release(Method *method);

// The bytes that translated code holds now.
size_t code_cache_size_bytes(void);
