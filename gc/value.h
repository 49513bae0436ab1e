// Immediates: 31-bit integers that take the place of a reference.
//
// With `GcConfig.immediates`, any reference field, element or root may hold one. Collections leave it as it is. Nothing
// else may ever be put there but GC_NULL and references.
#pragma once

#include "gc/mark_word.h"

enum { GC_IMMEDIATE_MIN = -(1 << 30), GC_IMMEDIATE_MAX = (1 << 30) - 1 };

// The heap lies at or below it, and all above it are immediates.
extern GcRef gc_highest_reference;

// Whether it is neither GC_NULL nor an immediate.
static inline bool gc_is_object(GcRef value) { return value - 1 < gc_highest_reference; }
static inline bool gc_is_immediate(GcRef value) { return value > gc_highest_reference; }

// Keeps the low 31 bits of `number`, and gives them back with their sign.
static inline GcRef gc_immediate(int32_t number) { return (GcRef)number | (GcRef)1 << 31; }
static inline int32_t gc_immediate_value(GcRef value) { return (int32_t)(value << 1) >> 1; }
