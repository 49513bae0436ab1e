// Variables that are roots, and stores that are safe when their value is yet to be allocated.
#pragma once

#include "gc/barrier.h"
#include "gc/mutator.h"

// Declares the variable `GcRef name`, which is a root until its block ends. The mutator is the caller's, and running.
// Code that leaves blocks by `longjmp` saves `mutator->locals` before `setjmp`, and puts it back before it jumps.
#define GC_LOCAL(mutator, name, value) \
  GcRef name = (value); \
  GcLocal gc_local_##name __attribute__((cleanup(gc_local_end))) = {&(name), #name, (mutator), (mutator)->locals}; \
  gc_local_begin(&gc_local_##name)

typedef struct GcLocal {
  GcRef *slot;
  const char *name;
  GcMutator *mutator;
  struct GcLocal *outer;
} GcLocal;

static inline void gc_local_begin(GcLocal *local) {
  GcMutator *mutator = local->mutator;
  __asm__("" : "+r"(local)); // gcc 14 does not see that `gc_local_end` takes the address back, and would warn.
  mutator->locals = local;
}

static inline void gc_local_end(GcLocal *local) { local->mutator->locals = local->outer; }

// `gc_store(&(place), value)`, but `place` is worked out only after `value`, which may therefore allocate. The place
// must be reached from a root: `GC_SET(pair(list)->rest, cons(a, b))`.
#define GC_SET(place, value) \
  do { \
    GcRef gc_set_value = (value); \
    gc_store(&(place), gc_set_value); \
  } while (0)

// Makes `count` slots outside the heap roots, until they are removed. They must not be roots already. `name` is for
// leak chains, and is not copied. The caller is a running mutator, or no thread is attached yet. No safepoint.
void gc_add_roots(GcRef *slots, size_t count, const char *name);
void gc_remove_roots(const GcRef *slots);
