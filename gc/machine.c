// Affinity and quota can change while the process runs. The first takes one system call to read, and the second several
// files, so that is read again only after a while.
#include "gc/machine.h"

#include "gc/container.h"
#include "gc/figures.h"
#include "gc/memory.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { QUOTA_FRESH_NANOS = 50 * 1000 * 1000 };

static bool ignores_container;
static GcContainer found;

void gc_machine_ignore_container(void) { ignores_container = true; }

static void find_container(void) {
  if (!ignores_container)
    found = gc_container_find("/proc/self");
}

static const GcContainer *container(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_container);
  return &found;
}

size_t gc_machine_memory_bytes(void) {
  return gc_min((size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize(), gc_container_memory_bytes(container()));
}

static size_t quota_processors(void) {
  static _Atomic size_t processors;
  static _Atomic uint64_t stale_at_nanos;
  uint64_t now_nanos = gc_now_nanos();
  if (now_nanos >= stale_at_nanos) {
    processors = gc_container_processors(container());
    stale_at_nanos = now_nanos + QUOTA_FRESH_NANOS;
  }
  return processors;
}

uint32_t gc_processor_count(void) {
  cpu_set_t allowed;
  long count =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  return (uint32_t)gc_clamp((size_t)count, 1, quota_processors());
}
