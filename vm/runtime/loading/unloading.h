// Frees the classes and loaders that a full collection finds dead (JLS 12.7).
#pragma once

#include "vm/runtime/classes/class.h"

// Adds the collector's hooks, for unloading and for the names of types and fields.
void unloading_start(void);

// These free the type ids and the memory of a class, which may be one that was never completed.
void unloading_free_types(const Class *class);
void unloading_free_arena(const Class *class);
