// The system's clocks.
#pragma once

#include <stdint.h>
#include <time.h>

enum { NANOS_PER_MILLI = 1000 * 1000, NANOS_PER_SECOND = 1000 * NANOS_PER_MILLI };

// Gives -1 if there is no such clock.
static inline int64_t clock_nanos(clockid_t clock) {
  struct timespec now;
  return clock_gettime(clock, &now) == 0 ? now.tv_sec * NANOS_PER_SECOND + now.tv_nsec : -1;
}

static inline int64_t clock_monotonic_nanos(void) { return clock_nanos(CLOCK_MONOTONIC); }
static inline int64_t clock_epoch_nanos(void) { return clock_nanos(CLOCK_REALTIME); }
