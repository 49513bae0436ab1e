// Containers are control groups. /proc/self/cgroup names ours: "0::PATH" in version 2, and "N:CONTROLLERS:PATH" for
// each hierarchy of version 1. A limit on any enclosing group binds too, and inside a container the top group is often
// all that is mounted, so every level of the path is tried.
#include "gc/machine.h"

#include "gc/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t memory_bytes, processors;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void read_text(const char *folder, const char *name, char *text, size_t capacity) {
  char path[PATH_MAX];
  int file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  ssize_t length = file >= 0 ? read(file, text, capacity - 1) : 0;
  text[length > 0 ? length : 0] = '\0';
  if (file >= 0)
    close(file);
}

// The first two numbers in a file. They are 0 if it is missing or says "max" or -1, which all mean no limit.
typedef struct {
  size_t first, second;
} Numbers;

static Numbers read_numbers(const char *folder, const char *name) {
  char text[64];
  read_text(folder, name, text, sizeof text);
  char *rest = text;
  size_t first = text[0] == '-' ? 0 : strtoull(text, &rest, 10);
  return (Numbers){first, first != 0 ? strtoull(rest, NULL, 10) : 0};
}

static void limit_memory(size_t bytes) {
  if (bytes != 0)
    memory_bytes = gc_min(memory_bytes, bytes);
}

static void limit_processors(size_t quota, size_t period) {
  if (quota != 0 && period != 0)
    processors = gc_min(processors, (quota + period - 1) / period);
}

static void apply_version_2(const char *folder) {
  limit_memory(read_numbers(folder, "memory.max").first);
  Numbers cpu = read_numbers(folder, "cpu.max");
  limit_processors(cpu.first, cpu.second);
}

static void apply_version_1_memory(const char *folder) {
  limit_memory(read_numbers(folder, "memory.limit_in_bytes").first);
}

static void apply_version_1_cpu(const char *folder) {
  limit_processors(read_numbers(folder, "cpu.cfs_quota_us").first, read_numbers(folder, "cpu.cfs_period_us").first);
}

static void apply_at_each_level(const char *mount, const char *group, void (*apply)(const char *folder)) {
  char folder[PATH_MAX];
  if (snprintf(folder, sizeof folder, "%s%s/", mount, strcmp(group, "/") == 0 ? "" : group) >= PATH_MAX)
    return;
  for (char *slash; (slash = strrchr(folder + strlen(mount), '/')) != NULL;) {
    *slash = '\0';
    apply(folder);
  }
}

static void apply_line(char *line) {
  strsep(&line, ":");
  char *controllers = strsep(&line, ":");
  if (line == NULL)
    return;
  for (const char *controller; (controller = strsep(&controllers, ",")) != NULL;) {
    if (controller[0] == '\0')
      apply_at_each_level("/sys/fs/cgroup", line, apply_version_2);
    else if (strcmp(controller, "memory") == 0)
      apply_at_each_level("/sys/fs/cgroup/memory", line, apply_version_1_memory);
    else if (strcmp(controller, "cpu") == 0)
      apply_at_each_level("/sys/fs/cgroup/cpu", line, apply_version_1_cpu);
  }
}

static void measure(void) {
  memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
  cpu_set_t allowed;
  processors = (size_t)(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                            : sysconf(_SC_NPROCESSORS_ONLN));
  char groups[4 * GC_KB];
  read_text("/proc/self", "cgroup", groups, sizeof groups);
  for (char *rest = groups; rest != NULL;)
    apply_line(strsep(&rest, "\n"));
}

size_t gc_machine_memory_bytes(void) {
  pthread_once(&once, measure);
  return memory_bytes;
}

uint32_t gc_processor_count(void) {
  pthread_once(&once, measure);
  return (uint32_t)gc_max(processors, 1);
}
