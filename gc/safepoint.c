// To stop the world a thread sets GC_REQUEST_STOP in every mutator and waits until none is running. A mutator that
// leaves native code first says that it is running and then looks for the request; both sides use sequentially
// consistent operations, so at least one sees the other. A mutator that polls simply goes native until the stop ends.
//
// Entering native code tells nobody, which keeps it to one store. The stopping thread spins and then naps instead.
#include "gc/safepoint.h"

#include "gc/base/lock.h"
#include "gc/workers.h"

static struct {
  Lock lock;
  pthread_cond_t resumed, all_awake;
  bool stopped;
  size_t sleepers;     // They all get to run before the next stop, or frequent stops could starve them.
  GcMutator *mutators; // Changes only while the world runs.
  uint64_t added, removed, stops;
} world = {.lock = LOCK_OF_RANK(WORLD), .resumed = PTHREAD_COND_INITIALIZER, .all_awake = PTHREAD_COND_INITIALIZER};

static _Thread_local size_t stop_depth;

// The caller holds the lock.
static void sleep_while_stopped(void) {
  if (!world.stopped || stop_depth > 0)
    return;
  world.sleepers++;
  while (world.stopped)
    pthread_cond_wait(&world.resumed, &world.lock.mutex);
  if (--world.sleepers == 0)
    pthread_cond_broadcast(&world.all_awake);
}

void gc_wait_for_world(GcMutator *mutator) {
  gc_enter_native(mutator);
  lock_take(&world.lock);
  sleep_while_stopped();
  mutator->running = true;
  lock_release(&world.lock);
}

uint32_t gc_poll(GcMutator *mutator) {
  if (mutator->requests & GC_REQUEST_STOP)
    gc_wait_for_world(mutator);
  return atomic_fetch_and(&mutator->requests, GC_REQUEST_STOP) & ~(uint32_t)GC_REQUEST_STOP;
}

uint64_t gc_mutators_add(GcMutator *mutator) {
  lock_take(&world.lock);
  sleep_while_stopped();
  mutator->running = true;
  mutator->next = world.mutators;
  if (mutator->next != NULL)
    mutator->next->previous = mutator;
  world.mutators = mutator;
  uint64_t earlier = world.added++;
  lock_release(&world.lock);
  return earlier;
}

void gc_mutators_remove(GcMutator *mutator) {
  gc_enter_native(mutator);
  lock_take(&world.lock);
  sleep_while_stopped();
  *(mutator->previous != NULL ? &mutator->previous->next : &world.mutators) = mutator->next;
  if (mutator->next != NULL)
    mutator->next->previous = mutator->previous;
  world.removed++;
  lock_release(&world.lock);
}

GcMutator *gc_mutators_first(void) { return world.mutators; }
size_t gc_mutators_count(void) { return world.added - world.removed; }

// Returns false, once the world runs again, if another thread got in first.
static bool request_stop(GcMutator *self) {
  lock_take(&world.lock);
  uint64_t stops_before = world.stops;
  while (!world.stopped && world.sleepers > 0)
    pthread_cond_wait(&world.all_awake, &world.lock.mutex);
  bool first = !world.stopped && world.stops == stops_before; // A short stop may be over before this thread wakes.
  world.stops += first;
  sleep_while_stopped();
  world.stopped = first;
  for (GcMutator *mutator = world.mutators; first && mutator != NULL; mutator = mutator->next)
    gc_request_poll(mutator, GC_REQUEST_STOP);
  if (self != NULL)
    self->running = true;
  lock_release(&world.lock);
  return first;
}

bool gc_try_stop_world(GcMutator *self) {
  if (stop_depth == 0) {
    if (self != NULL)
      gc_enter_native(self);
    if (!request_stop(self))
      return false;
    for (const GcMutator *mutator = world.mutators; mutator != NULL; mutator = mutator->next)
      for (uint32_t tries = 0; mutator != self && mutator->running; tries++)
        gc_back_off(tries);
  }
  stop_depth++;
  return true;
}

void gc_stop_world(GcMutator *self) {
  while (!gc_try_stop_world(self))
    continue;
}

void gc_resume_world(void) {
  CHECK(stop_depth > 0, "this thread has not stopped the world");
  if (--stop_depth > 0)
    return;
  lock_take(&world.lock);
  for (GcMutator *mutator = world.mutators; mutator != NULL; mutator = mutator->next)
    atomic_fetch_and(&mutator->requests, ~(uint32_t)GC_REQUEST_STOP);
  world.stopped = false;
  lock_release(&world.lock);
  pthread_cond_broadcast(&world.resumed);
}
