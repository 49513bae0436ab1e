// Starting the collector: the defaults, which depend on the machine, and the limits of what can be asked for.
#include "gc/cards.h"
#include "gc/mark.h"
#include "gc/policy.h"
#include "gc/populate.h"
#include "gc/workers.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
  SMALLEST_HEAP_BYTES = GC_MB,
  SMALLEST_YOUNG_BYTES = 128 * GC_KB,
  TABLES_SHARE = 8,
  LEAST_TABLES_BYTES = 16 * GC_MB,
  MODEST_HEAP_BYTES = 125 * GC_MB, // HotSpot's figure, which programs in small containers have come to rely on.
  DEFAULT_WORKERS = 8,
};

static const size_t LARGEST_DEFAULT_HEAP_BYTES = (size_t)24 << 30;

static GcConfig config;

const GcConfig *gc_config(void) { return &config; }

static uint32_t choose_workers(void) {
  if (config.workers != 0)
    return (uint32_t)gc_min(config.workers, GC_MAX_WORKERS);
  return config.stress.seed != 0 ? 1 : (uint32_t)gc_min(gc_processor_count(), DEFAULT_WORKERS);
}

// Under `ulimit -v` the heap must leave room for the collector's tables, and one part in `share` of the limit for the
// rest of the process. That much is held while the heap is placed.
static bool reserve(size_t max_bytes, size_t share) {
  config.max_heap_bytes = max_bytes / GC_BLOCK_BYTES * GC_BLOCK_BYTES;
  struct rlimit limit;
  bool limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  size_t held_bytes = limited ? max_bytes / TABLES_SHARE + LEAST_TABLES_BYTES + limit.rlim_cur / share : 0;
  void *held = limited ? mmap(NULL, held_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) : NULL;
  if (held == MAP_FAILED)
    return false;
  bool reserved = gc_blocks_reserve(config.max_heap_bytes, config.initial_heap_bytes, config.stress.poison);
  if (limited)
    munmap(held, held_bytes);
  return reserved;
}

size_t gc_default_heap_bytes(size_t memory_bytes, double small_share) {
  size_t small_bytes = (size_t)((small_share > 0 ? small_share : 0.5) * (double)memory_bytes);
  return small_bytes < MODEST_HEAP_BYTES ? small_bytes : gc_max(memory_bytes / 4, MODEST_HEAP_BYTES);
}

// The default shrinks to what the address space has room for, as under a sanitizer or `ulimit -v`.
static bool reserve_default(void) {
  size_t least_bytes = gc_max(gc_max(config.initial_heap_bytes, 2 * config.young_bytes), SMALLEST_HEAP_BYTES);
  size_t most_bytes = gc_min(gc_default_heap_bytes(gc_machine_memory_bytes(), 0), LARGEST_DEFAULT_HEAP_BYTES);
  for (size_t bytes = most_bytes; bytes > least_bytes; bytes /= 2)
    if (reserve(bytes, 2))
      return true;
  return reserve(least_bytes, 2);
}

static void after_fork(void) {
  gc_workers_forget();
  gc_populate_forget();
}

const char *gc_start(const GcConfig *wanted) {
  if (gc_policy.max_blocks != 0)
    return "The collector has already started.";
  config = *wanted;
  gc_highest_reference = config.immediates ? gc_immediate(0) - 1 : UINT32_MAX;
  if (config.max_heap_bytes != 0 && config.max_heap_bytes < SMALLEST_HEAP_BYTES)
    return "Too small maximum heap: the least is 1 MB.";
  if (config.max_heap_bytes != 0 && config.initial_heap_bytes > config.max_heap_bytes)
    return "Initial heap size set to a larger value than the maximum heap size.";
  if (!(config.max_heap_bytes != 0 ? reserve(config.max_heap_bytes, 3) : reserve_default()))
    return config.immediates
               ? "Could not reserve enough space for the heap, which with immediates must fit in the first "
                 "16 GB of addresses and within `ulimit -v`."
               : "Could not reserve enough space for the heap, which must fit in the first 32 GB of addresses and "
                 "within "
                 "`ulimit -v`.";
  if (config.young_bytes != 0)
    config.young_bytes =
        gc_clamp(config.young_bytes, SMALLEST_YOUNG_BYTES, config.max_heap_bytes - config.max_heap_bytes / 8);
  if (config.max_tenuring_threshold == 0 || config.max_tenuring_threshold > GC_MAX_AGE)
    config.max_tenuring_threshold = GC_MAX_AGE;
  config.workers = choose_workers();
  pthread_atfork(NULL, NULL, after_fork);
  gc_cards_start();
  gc_marks_start();
  gc_policy_start();
  return gc_blocks_start() ? NULL : "The system has no memory for the heap: raise `ulimit -d`.";
}
