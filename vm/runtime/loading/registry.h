// What all of class loading shares: one lock, and the lists of classes and loaders that it guards.
#pragma once

#include "gc/base/lock.h"
#include "vm/runtime/loading/loader.h"

typedef struct {
  // Also guards every loader's tables, the modules, and the growth of each class's constants. Nobody reaches a
  // safepoint while holding it.
  Lock lock;
  Class *_Atomic classes;
  Loader *_Atomic loaders;
  ClassCounts counts;
} Registry;

extern Registry registry;

static inline void registry_unlock(const int *) { lock_release(&registry.lock); }

// Holds the lock until the end of the block.
#define REGISTRY_LOCKED \
  __attribute__((cleanup(registry_unlock), unused)) const int locked = (lock_take(&registry.lock), 0)

// Adds a complete class to the list. The caller holds the lock.
void registry_add_class(Class *class);

// Makes `loader` an initiating loader of `class`, and lists the class if it is new. Throws LinkageError if the loader
// has another class of that name, or its constraints forbid this one.
MUST_CHECK bool registry_record(Thread *t, Loader *loader, Class *class);

// The same, but does nothing if the loader has a class of that name. Returns false if constraints forbid this one.
bool registry_record_if_first(Loader *loader, Class *class);

// Keeps `class` loaded for as long as `loader` is.
MUST_CHECK bool registry_keep_alive(Thread *t, const Loader *loader, const Class *class);

// "class", "abstract class" or "interface", for messages.
const char *class_kind_text(const Class *class);
