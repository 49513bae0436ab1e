// The layout is version 2.0 of what sun.jvmstat.perfdata.monitor reads: a prologue, and then entries that each have a
// header, a name and a value. The names are those of HotSpot's serial collector, with its one survivor space as the
// first.
//
// The file is mapped, and only the thread that updates it stores there, outside the VM: a store can wait for the disk.
// Java's own entries wait in a list for that thread.
#include "vm/diagnostics/perf_data.h"

#include "profiler/text.h"
#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/base/version.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/loading/metaspace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_BYTES = 32 << 10, MAX_TEXT_BYTES = 4 << 10, CAUSE_BYTES = 40 };
typedef enum { UNIT_NONE = 1, UNIT_BYTES, UNIT_TICKS, UNIT_EVENTS, UNIT_STRING, UNIT_HERTZ } Unit;
enum { CONSTANT = 1, VARIABLE = 3 };

typedef struct {
  uint8_t magic[4], is_little_endian, major_version, minor_version, is_accessible;
  int32_t used_bytes, overflow_bytes;
  int64_t modified_ticks;
  int32_t entries_offset, entry_count;
} Prologue;

typedef struct {
  int32_t size_bytes, name_offset, vector_length;
  uint8_t type, flags, unit, variability;
  int32_t value_offset;
} Entry;

typedef struct Addition {
  struct Addition *next;
  char *name, *text;
} Addition;

static Prologue *prologue; // NULL if there is no file.
static char path[PATH_MAX];
static _Atomic enum { ABSENT, BEING_MADE, PRESENT, REMOVED } state;
static Addition *_Atomic additions;
static _Atomic GcCause last_cause;

bool perf_data_is_wanted(void) { return options.perf_data && !options.private_perf_data; }

void perf_data_note_collection(const GcCollection *collection) { last_cause = collection->cause; }

void perf_data_add_text(const char *name, const char *text) {
  Addition *addition = memory_allocate(1, sizeof *addition);
  *addition = (Addition){additions, memory_format("%s", name), memory_format("%s", text)};
  while (!atomic_compare_exchange_weak(&additions, &addition->next, addition))
    continue;
}

// ---- The file

void perf_data_remove(void) {
  __auto_type before = atomic_exchange(&state, REMOVED);
  for (int tries = 0; before == BEING_MADE && state == REMOVED && tries < 100; tries++) // Its maker answers when done.
    usleep(1000);
  if (before == BEING_MADE || before == PRESENT)
    unlink(path);
}

// A process that was killed has left its file. One in another container is told by its lock.
static void remove_stale_files(int folder) {
  DIR *list = fdopendir(dup(folder));
  for (const struct dirent *entry; list && (entry = readdir(list));) { // NOLINT(concurrency-mt-unsafe): its own list.
    char *end;
    long pid = strtol(entry->d_name, &end, 10);
    bool is_dead =
        !*end && pid > 0 && pid <= INT32_MAX && (pid == getpid() || (kill((pid_t)pid, 0) != 0 && errno == ESRCH));
    int file = is_dead ? openat(folder, entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0)
      unlinkat(folder, entry->d_name, 0);
    if (file >= 0)
      close(file);
  }
  if (list)
    closedir(list);
}

// Anybody may have made the folder, and the file has the command line. Returns -1 unless it is ours alone.
static int open_folder(void) {
  struct passwd user, *found = NULL;
  char strings[4096];
  struct stat status;
  if (getpwuid_r(geteuid(), &user, strings, sizeof strings, &found) != 0 || !found)
    return -1;
  AUTO_FREE char *name = memory_format("/tmp/hsperfdata_%s", user.pw_name);
  snprintf(path, sizeof path, "%s/%d", name, getpid());
  mkdir(name, 0755);
  int folder = open(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0 ||
      (fstat(folder, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH))))
    return folder;
  close(folder);
  return -1;
}

// The mapping keeps the lock, so no descriptor stays open.
static void make_file(int folder) {
  Text name = text_format("%d", getpid());
  int file = openat(folder, name.chars, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0)
    return;
  bool has_room = flock(file, LOCK_EX | LOCK_NB) == 0 && posix_fallocate(file, 0, FILE_BYTES) == 0;
  Prologue *mapped = has_room ? mmap(NULL, FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  if (mapped == MAP_FAILED)
    unlinkat(folder, name.chars, 0);
  else
    *(prologue = mapped) = (Prologue){{0xca, 0xfe, 0xc0, 0xc0},        true, 2, 0, .used_bytes = sizeof *mapped,
                                      .entries_offset = sizeof *mapped};
}

static void start(void) {
  atexit(perf_data_remove);
  int folder = open_folder();
  if (folder < 0)
    return;
  remove_stale_files(folder);
  if (atomic_compare_exchange_strong(&state, &(__typeof__(+state)){ABSENT}, BEING_MADE)) {
    make_file(folder);
    state = prologue ? PRESENT : REMOVED;
  }
  close(folder);
}

// ---- Entries

// Returns the place of the value, or NULL if the file is full. The caller then counts the entry.
static void *add_entry(const char *name, Unit unit, uint8_t variability, int32_t text_bytes) {
  int32_t value_offset = (int32_t)gc_align(sizeof(Entry) + strlen(name) + 1);
  int32_t size_bytes = value_offset + (int32_t)gc_align(text_bytes ? (size_t)text_bytes : sizeof(int64_t));
  if (size_bytes > FILE_BYTES - prologue->used_bytes)
    return NULL;
  Entry *entry = (Entry *)((char *)prologue + prologue->used_bytes);
  *entry =
      (Entry){size_bytes, sizeof *entry, text_bytes, text_bytes ? 'B' : 'J', true, unit, variability, value_offset};
  memcpy(entry + 1, name, strlen(name) + 1);
  prologue->used_bytes += size_bytes;
  return (char *)entry + value_offset;
}

static void count_entry(void) {
  prologue->modified_ticks = log_uptime_nanos();
  __atomic_store_n(&prologue->entry_count, prologue->entry_count + 1, __ATOMIC_RELEASE);
}

static void add_text(const char *name, const char *text) {
  size_t length = text ? strnlen(text, MAX_TEXT_BYTES) : 0;
  char *value = add_entry(name, UNIT_STRING, CONSTANT, (int32_t)length + 1);
  if (value) {
    memcpy(value, text ? text : "", length);
    count_entry();
  }
}

static void add_constants(void) {
  AUTO_FREE char *arguments = NULL;
  FILE *joined = memory_stream(&arguments, &(size_t){0});
  for (size_t i = 0; i < options.arguments.count; i++)
    fprintf(joined, "%s%s", i ? " " : "", options.arguments.items[i]);
  fclose(joined);
  add_text("sun.rt.javaCommand", options_property("sun.java.command"));
  add_text("java.rt.vmArgs", arguments);
  add_text("java.rt.vmFlags", "");
  add_text("sun.rt.jvmCapabilities", options.disable_attach ? "0" : "1"); // The first says whether tools can attach.
  add_text("java.property.java.vm.name", TENURE_VM_NAME);
  add_text("java.property.java.vm.version", TENURE_VERSION);
  add_text("sun.gc.cause", "No GC");
}

// The figures' entries come first in the file, always in the same order. `at` walks them, and adds them the first time.
static void *next_value(int32_t *at, const char *name, Unit unit, int32_t text_bytes) {
  if (*at == prologue->used_bytes && add_entry(name, unit, VARIABLE, text_bytes))
    count_entry();
  Entry *entry = (Entry *)((char *)prologue + *at);
  *at += entry->size_bytes;
  return (char *)entry + entry->value_offset;
}

static void put(int32_t *at, const char *name, Unit unit, uint64_t figure) {
  __atomic_store_n((uint64_t *)next_value(at, name, unit, 0), figure, __ATOMIC_RELAXED);
}

static void put_figures(GcUsage heap, ClassCounts classes, size_t metadata_bytes) {
  GcStatistics totals = gc_statistics();
  ThreadCounts threads = threads_count();
  int32_t at = prologue->entries_offset;
  put(&at, "sun.os.hrt.frequency", UNIT_HERTZ, NANOS_PER_SECOND);
  put(&at, "sun.os.hrt.ticks", UNIT_TICKS, (uint64_t)log_uptime_nanos());
  put(&at, "sun.gc.collector.0.invocations", UNIT_EVENTS, totals.collections[GC_YOUNG]);
  put(&at, "sun.gc.collector.0.time", UNIT_TICKS, totals.pause_nanos[GC_YOUNG]);
  put(&at, "sun.gc.collector.1.invocations", UNIT_EVENTS, totals.collections[GC_FULL]);
  put(&at, "sun.gc.collector.1.time", UNIT_TICKS, totals.pause_nanos[GC_FULL]);
  put(&at, "sun.gc.generation.0.capacity", UNIT_BYTES, heap.young_capacity_bytes);
  put(&at, "sun.gc.generation.0.space.0.capacity", UNIT_BYTES, heap.young_capacity_bytes - heap.survivor_bytes);
  put(&at, "sun.gc.generation.0.space.0.used", UNIT_BYTES, heap.eden_bytes);
  put(&at, "sun.gc.generation.0.space.1.capacity", UNIT_BYTES, heap.survivor_bytes);
  put(&at, "sun.gc.generation.0.space.1.used", UNIT_BYTES, heap.survivor_bytes);
  put(&at, "sun.gc.generation.0.space.2.capacity", UNIT_BYTES, 0);
  put(&at, "sun.gc.generation.0.space.2.used", UNIT_BYTES, 0);
  put(&at, "sun.gc.generation.1.capacity", UNIT_BYTES, heap.old_capacity_bytes);
  put(&at, "sun.gc.generation.1.maxCapacity", UNIT_BYTES, heap.max_bytes);
  put(&at, "sun.gc.generation.1.space.0.capacity", UNIT_BYTES, heap.old_capacity_bytes);
  put(&at, "sun.gc.generation.1.space.0.used", UNIT_BYTES, heap.old_bytes);
  put(&at, "sun.gc.metaspace.capacity", UNIT_BYTES, metadata_bytes);
  put(&at, "sun.gc.metaspace.used", UNIT_BYTES, metadata_bytes);
  put(&at, "java.cls.loadedClasses", UNIT_EVENTS, classes.loaded);
  put(&at, "java.cls.unloadedClasses", UNIT_EVENTS, classes.unloaded);
  put(&at, "java.cls.sharedLoadedClasses", UNIT_EVENTS, 0);
  put(&at, "java.cls.sharedUnloadedClasses", UNIT_EVENTS, 0);
  put(&at, "java.threads.live", UNIT_NONE, threads.live);
  bool has_collected = totals.collections[GC_YOUNG] + totals.collections[GC_FULL] > 0;
  snprintf(next_value(&at, "sun.gc.lastCause", UNIT_STRING, CAUSE_BYTES), CAUSE_BYTES, "%s",
           has_collected ? gc_cause_name(last_cause) : "No GC");
}

void perf_data_update(Thread *t) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  GcUsage heap = gc_usage(); // While no collection is under way.
  ClassCounts classes = loader_class_counts();
  size_t metadata_bytes = metaspace_used_bytes();
  thread_enter_native(t);
  pthread_once(&once, start);
  if (prologue) {
    put_figures(heap, classes, metadata_bytes);
    if (!prologue->is_accessible)
      add_constants();
    __atomic_store_n(&prologue->is_accessible, true, __ATOMIC_RELEASE);
  }
  for (Addition *each = atomic_exchange(&additions, NULL), *next; each; each = next) {
    next = each->next;
    if (prologue)
      add_text(each->name, each->text);
    free(each->name);
    free(each->text);
    free(each);
  }
  thread_leave_native(t);
}
