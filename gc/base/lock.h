// Mutexes that have a place in the order of lock_order.def.
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef enum {
#define RANK(name) RANK_##name,
#include "gc/base/lock_order.def"
#undef RANK
  RANK_COUNT
} LockRank;

typedef struct {
  pthread_mutex_t mutex; // For waiting on a condition.
  LockRank rank;
} Lock;

// Most are held for less time than it takes to fall asleep, so a thread spins a little first.
#define LOCK_OF_RANK(name) \
  { PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, RANK_##name }

// In a debug build, it is fatal if the thread holds a lock that does not come before this one.
void lock_take(Lock *lock);
// Cannot wait, and so may go against the order.
bool lock_try(Lock *lock);
void lock_release(Lock *lock);
