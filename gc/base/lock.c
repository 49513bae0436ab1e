// Each thread has a bit for every rank that it holds.
#include "gc/base/lock.h"

#include "gc/base/check.h"

#include <stdint.h>

static const char *const names[] = {
#define RANK(name) #name,
#include "gc/base/lock_order.def"
#undef RANK
};

_Static_assert(RANK_COUNT <= 64, "a word has a bit for each rank");
static _Thread_local uint64_t held;

// Notes a lock that is being taken or released.
static void flip(const Lock *lock) {
#ifdef NDEBUG
  (void)lock;
#else
  held ^= (uint64_t)1 << lock->rank;
#endif
}

void lock_take(Lock *lock) {
  ASSERT(held >> lock->rank == 0, "lock %s is taken while %s is held", names[lock->rank],
         names[63 - __builtin_clzll(held)]);
  pthread_mutex_lock(&lock->mutex);
  flip(lock);
}

bool lock_try(Lock *lock) {
  bool taken = pthread_mutex_trylock(&lock->mutex) == 0;
  if (taken)
    flip(lock);
  return taken;
}

void lock_release(Lock *lock) {
  flip(lock);
  pthread_mutex_unlock(&lock->mutex);
}
