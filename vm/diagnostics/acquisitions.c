// Classes that come from files or from call sites are as many as the program is large, so only the others are entered.
// A class loader is entered with its first class.
#include "vm/diagnostics/acquisitions.h"

#include "profiler/leaks/ledger.h"
#include "profiler/leaks/sampler.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/threads/thread.h"

enum { LOADING_DEPTH = 16 };

void *acquisitions_reallocate(Thread *t, void *block, size_t size_bytes) {
  if (!ledger_is_open())
    return realloc(block, size_bytes);
  sampler_catch_up(&t->mutator);
  ledger_release(HOLDER_NATIVE, (uintptr_t)block);
  block = realloc(block, size_bytes);
  uint64_t weight = block ? ledger_weigh(size_bytes) : 0;
  if (weight > 0)
    ledger_acquire(&t->mutator, HOLDER_NATIVE, (uintptr_t)block, size_bytes, weight);
  return block;
}

void acquisitions_free(void *block) {
  if (ledger_is_open())
    ledger_release(HOLDER_NATIVE, (uintptr_t)block);
  free(block);
}

void acquisitions_thread_starting(Thread *t, const Thread *child) {
  if (ledger_is_open())
    ledger_acquire(&t->mutator, HOLDER_THREADS, (uintptr_t)&child->object, 1, 1);
}

void acquisitions_thread_ending(const Thread *thread) {
  if (ledger_is_open())
    ledger_release(HOLDER_THREADS, (uintptr_t)&thread->object);
}

static bool is_generated(const Thread *t, const Class *class) {
  FrameWalker walker = frame_walker_start(&t->stack);
  int depth = 0;
  for (; depth < LOADING_DEPTH && frame_walker_next(&walker); depth++) {
    Symbol name = method_name(walker.method);
    if (java_loads_class(walker.method->holder->binary_name, name.bytes, name.length, class->source != NULL))
      return false;
  }
  return depth > 0;
}

void acquisitions_class_defined(const Class *class) {
  Thread *t = thread_current();
  const Loader *loader = class->loader;
  if (!ledger_is_open() || !t || class->file->trusted || loader->is_reflection)
    return;
  if (!loader->permanent && !ledger_has(HOLDER_LOADERS, (uintptr_t)loader->object))
    ledger_acquire(&t->mutator, HOLDER_LOADERS, (uintptr_t)loader->object, 1, 1);
  else if (is_generated(t, class))
    ledger_acquire(&t->mutator, HOLDER_CLASSES, (uintptr_t)&gc_type_owners[class->id], class->arena->bump.size_bytes,
                   1);
}

void acquisitions_class_unloaded(const Class *class) {
  if (!ledger_is_open())
    return;
  ledger_release(HOLDER_CLASSES, (uintptr_t)&gc_type_owners[class->id]);
  if (!class->loader->permanent && loader_object(class->loader) == GC_NULL)
    ledger_release(HOLDER_LOADERS, (uintptr_t) class->loader->object);
}
