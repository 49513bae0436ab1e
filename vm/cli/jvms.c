// Every launcher of the JDK (java, javac and the rest) takes its VM from JDK_ALTERNATE_VM, and Tenure reads its options
// from TENURE_OPTIONS. Unlike JDK_JAVA_OPTIONS and JAVA_TOOL_OPTIONS, neither is announced on a child's streams.
#include "vm/cli/jvms.h"

#include "profiler/text.h"
#include "vm/base/clock.h"
#include "vm/cli/backup.h"
#include "vm/cli/launch.h"

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// A JVM that serves one build, as Gradle's does, ends a little after it. One that stays idle for so long is a daemon.
enum { POLL_MILLIS = 20, IDLE_MILLIS = 3000, IDLE_CPU_MILLIS = 60, MOST_MILLIS = 60000, LATE_START_MILLIS = 300 };

// Whether a folder in the list has a file of this name that may be accessed so.
static bool is_on_path(const char *folders, const char *name, int mode) {
  AUTO_FREE char *copy = memory_format("%s", folders);
  for (char *rest = copy, *folder; (folder = strsep(&rest, ":"));) {
    AUTO_FREE char *path = memory_format("%s/%s", *folder ? folder : ".", name);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, mode) == 0)
      return true;
  }
  return false;
}

bool jvms_is_command(const char *word) {
  const char *extension = strrchr(word, '.'), *class_path = getenv("CLASSPATH"), *path = getenv("PATH");
  if (word[0] == '-' || word[0] == '@' || (extension && strcmp(extension, ".java") == 0) || command_is_recording(word))
    return false;
  AUTO_FREE char *class_file = memory_format("%s.class", word);
  if (is_on_path(class_path ? class_path : ".", class_file, F_OK))
    return false;
  return strchr(word, '/') ? access(word, X_OK) == 0 || (!extension && access(word, F_OK) == 0)
                           : path && is_on_path(path, word, X_OK);
}

// LD_PRELOAD has no quotes, so a path with one of its separators is reached through a descriptor of the command's.
static void preload_launcher(void) {
  AUTO_FREE char *path = memory_format("%s/launcher.so", launch_vm_folder());
  AUTO_FREE char *alias = strpbrk(path, " :") ? memory_format("/proc/%d/fd/%d", getpid(), open(path, O_RDONLY)) : NULL;
  const char *others = getenv("LD_PRELOAD");
  AUTO_FREE char *all = memory_format("%s%s%s", others ? others : "", others ? ":" : "", alias ? alias : path);
  setenv("LD_PRELOAD", all, true);
}

void jvms_redirect(char *const *options) {
  AUTO_FREE char *text = NULL;
  FILE *words = memory_stream(&text, &(size_t){0});
  for (; *options; options++) {
    for (const char *at = *options; *at; at++) // Quotes of one kind protect the other, and white space.
      fprintf(words, *at == '"' ? "'%c'" : strchr("' \t\n\v\f\r", *at) ? "\"%c\"" : "%c", *at);
    fputc(' ', words);
  }
  fclose(words);
  setenv("TENURE_OPTIONS", text, true);
  setenv("JDK_ALTERNATE_VM", launch_vm_folder(), true);
  preload_launcher();
}

static int64_t birth_nanos(const char *path) {
  struct statx status = {0};
  statx(AT_FDCWD, path, 0, STATX_BTIME, &status);
  return status.stx_btime.tv_sec * NANOS_PER_SECOND + status.stx_btime.tv_nsec;
}

static int compare_births(const void *a, const void *b) {
  int64_t first = birth_nanos(*(char *const *)a), second = birth_nanos(*(char *const *)b);
  return first != second ? (first > second) - (first < second) : strverscmp(*(char *const *)a, *(char *const *)b);
}

static Jvms look(const char *folder) {
  Jvms jvms = {0};
  DIR *list = opendir(folder);
  for (const struct dirent *entry; list && (entry = readdir(list));) {
    char *end;
    pid_t pid = (pid_t)strtol(entry->d_name, &end, 10);
    if (pid > 0 && strcmp(end, ".jfr") == 0 && kill(pid, 0) == 0)
      LIST_ADD(&jvms.running, pid);
    else if (pid > 0 && strcmp(end, ".jfr") == 0)
      LIST_ADD(&jvms.recordings, memory_format("%s/%s", folder, entry->d_name));
  }
  if (list)
    closedir(list);
  LIST_ADD(&jvms.recordings, NULL);
  qsort(jvms.recordings.items, --jvms.recordings.count, sizeof(char *), compare_births);
  return jvms;
}

static int64_t cpu_millis(const Jvms *jvms) {
  int64_t nanos = 0;
  clockid_t clock;
  for (uint32_t i = 0; i < jvms->running.count; i++)
    nanos += clock_getcpuclockid(jvms->running.items[i], &clock) == 0 ? clock_nanos(clock) : 0;
  return nanos / NANOS_PER_MILLI;
}

// The command's orphans have become this process's children.
static bool reap_orphans(void) {
  pid_t pid;
  while ((pid = waitpid(-1, NULL, WNOHANG)) > 0)
    continue;
  return pid == 0;
}

Jvms jvms_collect(const char *folder, uint64_t patience_seconds) {
  for (int64_t waited = 0, idle = 0, last_cpu = 0;; waited += POLL_MILLIS, idle += POLL_MILLIS) {
    bool has_orphans = reap_orphans();
    Jvms jvms = look(folder);
    int64_t cpu = cpu_millis(&jvms);
    if (llabs(cpu - last_cpu) >= IDLE_CPU_MILLIS) {
      last_cpu = cpu;
      idle = 0;
    }
    bool gives_up = patience_seconds != 0 ? (uint64_t)waited / 1000 >= patience_seconds
                                          : idle >= IDLE_MILLIS || waited >= MOST_MILLIS;
    if (jvms.running.count > 0 ? gives_up : !has_orphans || waited >= LATE_START_MILLIS)
      return jvms;
    jvms_free(&jvms);
    usleep(POLL_MILLIS * 1000);
  }
}

bool jvms_are_complete(const Jvms *jvms) {
  for (uint32_t i = 0; i < jvms->running.count; i++)
    warnx("a JVM that the command started is still running, as process %d, so it was not examined; have the command "
          "stop its daemons (for Gradle: --no-daemon)",
          jvms->running.items[i]);
  if (jvms->running.count + jvms->recordings.count == 0)
    warnx("no JVM ran on Tenure: the command started none, used a daemon that was running already, or cleared the "
          "environment");
  return jvms->running.count == 0 && jvms->recordings.count > 0;
}

// In a long run, the id of a JVM that has ended may have gone to a stranger.
static bool is_descendant(pid_t pid) {
  AUTO_FREE char *path = memory_format("/proc/%d/stat", pid);
  char line[128] = "";
  int file = open(path, O_RDONLY | O_CLOEXEC);
  const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
  close(file);
  pid_t parent = name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
  return parent == getpid() || (parent != 0 && is_descendant(parent));
}

void jvms_signal(const char *folder, int signal, pid_t spared) {
  Jvms jvms = look(folder);
  for (uint32_t i = 0; i < jvms.running.count; i++)
    if (jvms.running.items[i] != spared && is_descendant(jvms.running.items[i]))
      kill(jvms.running.items[i], signal);
  jvms_free(&jvms);
}

bool jvms_keep_recordings(const Jvms *jvms, const char *path) {
  const char *extension = strrchr(basename(path), '.');
  bool kept = true;
  for (char **each = jvms->recordings.items; *each && kept; each++) {
    AUTO_FREE char *name =
        memory_format("%.*s-%s", (int)(extension ? (size_t)(extension - path) : strlen(path)), path, basename(*each));
    int file = open(*each, O_RDONLY | O_CLOEXEC);
    kept = backup_write(file, name);
    if (!kept)
      warn("cannot write %s", text_safe(name).chars);
    close(file);
  }
  return kept;
}

void jvms_free(Jvms *jvms) {
  words_free(&jvms->recordings);
  free(jvms->running.items);
}
