// A process's file `cgroup` names its groups: "0::PATH" in version 2, and "N:CONTROLLERS:PATH" for each hierarchy of
// version 1. Its file `mountinfo` says where each hierarchy is mounted, and from which group down: a container is often
// shown only its own. A limit on any enclosing group binds too, so every level that can be seen counts.
#include "gc/container.h"

#include "gc/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static void read_text(const char *folder, const char *name, char *text, size_t capacity) {
  AUTO_FREE char *path = memory_format("%s/%s", folder, name);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = file >= 0 ? read(file, text, capacity - 1) : 0;
  text[length > 0 ? length : 0] = '\0';
  if (file >= 0)
    close(file);
}

// ---- Finding the groups

// Commas divide the words of `list`.
static bool has_word(const char *list, const char *word) {
  AUTO_FREE char *all = memory_format(",%s,", list);
  AUTO_FREE char *wanted = memory_format(",%s,", word);
  return strstr(all, wanted) != NULL;
}

// The path of the group that has the controller, for the caller to free, or NULL. Version 2's controller is "".
static char *group_of(const char *groups, const char *controller) {
  AUTO_FREE char *copy = memory_format("%s", groups);
  for (char *rest = copy; rest != NULL;) {
    char *line = strsep(&rest, "\n");
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (line != NULL && has_word(controllers, controller))
      return memory_format("%s", line);
  }
  return NULL;
}

// In `mountinfo`, a backslash and three octal digits stand for a space or the like.
static char *unescape(char *text) {
  char *to = text;
  for (const char *from = text; *from != '\0'; from++) {
    bool escaped = *from == '\\' && strspn(from + 1, "01234567") >= 3;
    *to++ = (char)(escaped ? (from[1] & 7) << 6 | (from[2] & 7) << 3 | (from[3] & 7) : *from);
    from += escaped ? 3 : 0;
  }
  *to = '\0';
  return text;
}

typedef struct {
  const char *root, *point; // The group at its top, and the folder at which that is.
} Mount;

// A group that is not below the mount's root has been named from another namespace, and is taken to be that root.
static void add_levels(GcFolders *folders, Mount mount, const char *groups, const char *controller) {
  AUTO_FREE char *group = group_of(groups, controller);
  if (group == NULL)
    return;
  size_t root_length = strcmp(mount.root, "/") == 0 ? 0 : strlen(mount.root);
  char *below = strncmp(group, mount.root, root_length) == 0 && group[root_length] == '/' ? group + root_length : "";
  for (char *slash; (slash = strrchr(below, '/')) != NULL; *slash = '\0')
    if (slash[1] != '\0')
      LIST_ADD(folders, memory_format("%s%s", mount.point, below));
  LIST_ADD(folders, memory_format("%s", mount.point));
}

// The line is "ID PARENT DEVICE ROOT POINT OPTIONS... - TYPE SOURCE CONTROLLERS".
static void add_mount(GcContainer *container, char *line, const char *groups) {
  enum { ROOT_FIELD = 3, POINT_FIELD };
  char *tail = strstr(line, " - cgroup"), *fields[POINT_FIELD + 1];
  if (tail == NULL)
    return;
  bool unified = tail[strlen(" - cgroup")] == '2';
  char *controllers = strrchr(tail, ' ') + 1;
  controllers = strsep(&controllers, "\n");
  for (size_t i = 0; i <= POINT_FIELD; i++)
    if ((fields[i] = strsep(&line, " ")) == NULL)
      return;
  Mount mount = {unescape(fields[ROOT_FIELD]), unescape(fields[POINT_FIELD])};
  if (unified)
    add_levels(&container->unified, mount, groups, "");
  if (has_word(controllers, "memory"))
    add_levels(&container->memory, mount, groups, "memory");
  if (has_word(controllers, "cpu"))
    add_levels(&container->cpu, mount, groups, "cpu");
}

GcContainer gc_container_find(const char *process_folder) {
  GcContainer container = {0};
  char groups[2 * PATH_MAX];
  read_text(process_folder, "cgroup", groups, sizeof groups);
  AUTO_FREE char *path = memory_format("%s/mountinfo", process_folder);
  AUTO_FREE char *line = NULL;
  FILE *mounts = fopen(path, "re");
  if (mounts == NULL)
    return container;
  for (size_t capacity = 0; getline(&line, &capacity, mounts) > 0;)
    add_mount(&container, line, groups);
  fclose(mounts);
  return container;
}

// ---- Reading their limits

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

static size_t least_number(const GcFolders *folders, const char *name) {
  size_t least = SIZE_MAX;
  for (uint32_t i = 0; i < folders->count; i++) {
    size_t number = read_numbers(folders->items[i], name).first;
    least = number != 0 ? gc_min(least, number) : least;
  }
  return least;
}

size_t gc_container_memory_bytes(const GcContainer *container) {
  return gc_min(least_number(&container->unified, "memory.max"),
                least_number(&container->memory, "memory.limit_in_bytes"));
}

static size_t processors_for(size_t quota, size_t period) {
  return quota != 0 && period != 0 ? (quota + period - 1) / period : SIZE_MAX;
}

size_t gc_container_processors(const GcContainer *container) {
  size_t least = SIZE_MAX;
  for (uint32_t i = 0; i < container->unified.count; i++) {
    Numbers limit = read_numbers(container->unified.items[i], "cpu.max");
    least = gc_min(least, processors_for(limit.first, limit.second));
  }
  for (uint32_t i = 0; i < container->cpu.count; i++) {
    size_t quota = read_numbers(container->cpu.items[i], "cpu.cfs_quota_us").first;
    if (quota != 0)
      least = gc_min(least, processors_for(quota, read_numbers(container->cpu.items[i], "cpu.cfs_period_us").first));
  }
  return least;
}
