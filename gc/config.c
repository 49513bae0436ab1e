// Starting the collector: the defaults, which depend on the machine, and the limits of what can be asked for.
#include "gc/cards.h"
#include "gc/policy.h"
#include "gc/workers.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  SMALLEST_HEAP_BYTES = GC_MB,
  SMALLEST_YOUNG_BYTES = 128 * GC_KB,
  DEFAULT_WORKERS = 8,
  DEFAULT_FAILURE_COUNT = 1000,
  DEFAULT_FAILURE_INTERVAL = 5,
};

static const size_t LARGEST_DEFAULT_HEAP_BYTES = (size_t)24 << 30;

static GcConfig config;

const GcConfig *gc_config(void) { return &config; }

// The number in a control group's file, or SIZE_MAX if there is no such file or it says "max".
static size_t read_limit(const char *folder, const char *group, const char *file_name) {
  char text[1024];
  (void)snprintf(text, sizeof text, "%s%s/%s", folder, group, file_name);
  FILE *file = fopen(text, "re");
  if (file == NULL)
    return SIZE_MAX;
  size_t limit = fgets(text, sizeof text, file) != NULL ? strtoull(text, NULL, 10) : 0;
  (void)fclose(file);
  return limit != 0 ? limit : SIZE_MAX;
}

// A limit on any enclosing group binds too. In a container, the top one is often all that is mounted.
static size_t tightest_limit(const char *folder, char *group, const char *file_name) {
  size_t limit = read_limit(folder, "", file_name);
  for (char *slash; (slash = strrchr(group, '/')) != NULL && slash[1] != '\0'; *slash = '\0')
    limit = gc_min(limit, read_limit(folder, group, file_name));
  return limit;
}

// Lines of /proc/self/cgroup are "0::PATH" for version 2, and "N:memory:PATH" for version 1.
static size_t available_memory_bytes(void) {
  size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
  FILE *groups = fopen("/proc/self/cgroup", "re");
  if (groups == NULL)
    return bytes;
  for (char line[512]; fgets(line, sizeof line, groups) != NULL;) {
    line[strcspn(line, "\n")] = '\0';
    char *memory = strstr(line, ":memory:");
    if (strncmp(line, "0::", strlen("0::")) == 0)
      bytes = gc_min(bytes, tightest_limit("/sys/fs/cgroup", line + strlen("0::"), "memory.max"));
    else if (memory != NULL)
      bytes =
          gc_min(bytes, tightest_limit("/sys/fs/cgroup/memory", memory + strlen(":memory:"), "memory.limit_in_bytes"));
  }
  (void)fclose(groups);
  return bytes;
}

static uint32_t choose_workers(void) {
  if (config.workers != 0)
    return (uint32_t)gc_min(config.workers, GC_MAX_WORKERS);
  cpu_set_t processors;
  if (config.stress.seed != 0 || sched_getaffinity(0, sizeof processors, &processors) != 0)
    return 1;
  return (uint32_t)gc_min((size_t)CPU_COUNT(&processors), DEFAULT_WORKERS);
}

static void complete(GcInjection *injection) {
  injection->count = injection->count != 0 ? injection->count : DEFAULT_FAILURE_COUNT;
  injection->interval = injection->interval != 0 ? injection->interval : DEFAULT_FAILURE_INTERVAL;
}

static bool reserve(size_t max_bytes) {
  config.max_heap_bytes = max_bytes / GC_BLOCK_BYTES * GC_BLOCK_BYTES;
  return gc_blocks_reserve(config.max_heap_bytes, config.initial_heap_bytes, config.stress.poison);
}

// The default shrinks to what the address space has room for, as under a sanitizer or `ulimit -v`.
static bool reserve_default(void) {
  size_t least_bytes = gc_max(gc_max(config.initial_heap_bytes, 2 * config.young_bytes), SMALLEST_HEAP_BYTES);
  for (size_t bytes = gc_min(available_memory_bytes() / 4, LARGEST_DEFAULT_HEAP_BYTES); bytes > least_bytes; bytes /= 2)
    if (reserve(bytes))
      return true;
  return reserve(least_bytes);
}

const char *gc_start(const GcConfig *wanted) {
  if (gc_policy.max_blocks != 0)
    return "The collector has already started.";
  config = *wanted;
  if (config.max_heap_bytes != 0 && config.max_heap_bytes < SMALLEST_HEAP_BYTES)
    return "Too small maximum heap: the least is 1 MB.";
  if (config.max_heap_bytes != 0 && config.initial_heap_bytes > config.max_heap_bytes)
    return "Initial heap size set to a larger value than the maximum heap size.";
  if (!(config.max_heap_bytes != 0 ? reserve(config.max_heap_bytes) : reserve_default()))
    return "Could not reserve enough space for the heap, which must fit in the first 32 GB of addresses.";
  if (config.young_bytes != 0)
    config.young_bytes =
        gc_clamp(config.young_bytes, SMALLEST_YOUNG_BYTES, config.max_heap_bytes - config.max_heap_bytes / 8);
  if (config.max_tenuring_threshold == 0 || config.max_tenuring_threshold > GC_MAX_AGE)
    config.max_tenuring_threshold = GC_MAX_AGE;
  config.workers = choose_workers();
  complete(&config.stress.promotion_failure);
  complete(&config.stress.evacuation_failure);
  gc_cards_start();
  gc_policy_start();
  return NULL;
}
