// The life of translated code.
#pragma once

#include "vm/runtime/types.h"

// Makes all translated code and type profiles let go of the classes whose `unloading` flag is set. Call it at the
// safepoint of a full collection, before those classes' memory and ids are freed.
void code_cache_purge(void);

// Frees the translations and the profile of a method whose class is unloading, after `code_cache_purge`.
void code_cache_release(Method *method);

// The bytes that translated code and profiles hold now.
size_t code_cache_size_bytes(void);
