// Nothing here can fail in a way that matters: the limit then stays as it was.
#include "vm/launch/host.h"

#include "gc/machine.h"
#include "vm/base/options.h"

#include <malloc.h>
#include <sys/resource.h>

// Each of malloc's arenas takes 64 MB of addresses, which this keeps to a thirtieth of them all.
static const rlim_t ADDRESS_BYTES_PER_ARENA = (rlim_t)2 << 30;

// The usual soft limit of 1,024 is there for programs that call `select`, which the class library does not.
static void raise_file_limit(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max)
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

// Left alone, malloc makes eight arenas for each processor, and under `ulimit -v` leaves no room for threads.
static void limit_arenas(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
      limit.rlim_cur / ADDRESS_BYTES_PER_ARENA < 8 * (rlim_t)gc_processor_count() && !getenv("MALLOC_ARENA_MAX"))
    mallopt(M_ARENA_MAX, (int)(1 + limit.rlim_cur / ADDRESS_BYTES_PER_ARENA));
}

void host_prepare(void) {
  if (!options.container_support)
    gc_machine_ignore_container();
  if (options.raise_file_limit)
    raise_file_limit();
  limit_arenas();
}
