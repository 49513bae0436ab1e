// The child is this same command, started again. While it runs the parent has the signals that ask for a stop blocked,
// and waits for them and for SIGCHLD in one loop, so Ctrl-C ends the program and leaves the parent to report on it.
#include "vm/cli/child.h"

#include "vm/cli/jvms.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char temporary_folder[PATH_MAX];

// A signal handler may call it, and so it does without opendir.
static void empty_temporary(void) {
  _Alignas(struct dirent64) char entries[4096];
  int folder = open(temporary_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): it is a plain system call.
  for (ssize_t size_bytes; (size_bytes = getdents64(folder, entries, sizeof entries)) > 0;)
    for (const char *at = entries; at < entries + size_bytes; at += ((const struct dirent64 *)at)->d_reclen)
      unlinkat(folder, ((const struct dirent64 *)at)->d_name, 0);
  close(folder);
}

static void remove_temporary(void) {
  empty_temporary();
  rmdir(temporary_folder);
}

static void remove_temporary_and_die(int number) {
  remove_temporary();
  signal(number, SIG_DFL);
  raise(number);
}

static void remove_temporary_at_end(void) {
  atexit(remove_temporary);
  static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
    if (signal(fatal[i], remove_temporary_and_die) == SIG_IGN)
      signal(fatal[i], SIG_IGN);
  }
}

const char *child_temporary_folder(void) {
  if (temporary_folder[0] == '\0') {
    const char *parent = getenv("TMPDIR");
    parent = parent != NULL && parent[0] != '\0' ? parent : P_tmpdir;
    AUTO_FREE char *pattern = memory_format("%s/tenure-XXXXXX", parent);
    if (mkdtemp(pattern) == NULL || realpath(pattern, temporary_folder) == NULL) // A command may change its folder.
      err(EXIT_TROUBLE, "cannot make a folder in %s (TMPDIR chooses another place)", parent);
    remove_temporary_at_end();
  }
  return temporary_folder;
}

// Returns the file to record in, or a command's folder. An earlier run's recording must not pass for this one's.
static const char *clear_destination(const CommandLine *line) {
  static char temporary_file[PATH_MAX + sizeof "/run.jfr"];
  if (line->is_command) {
    child_temporary_folder();
    empty_temporary();
    return temporary_folder;
  }
  const char *path = line->values[OPTION_RECORDING];
  if (path == NULL) {
    snprintf(temporary_file, sizeof temporary_file, "%s/run.jfr", child_temporary_folder());
    path = temporary_file;
  }
  if (truncate(path, 0) != 0 && errno != ENOENT)
    err(EXIT_TROUBLE, "cannot write %s", path);
  return path;
}

// The path is quoted, since it may have a comma, and its % signs are doubled, since %p would be the process id.
static void add_record_option(Words *arguments, const Child *child, const char *destination) {
  AUTO_FREE char *path = NULL;
  FILE *out = memory_stream(&path, &(size_t){0});
  for (const char *at = destination; *at != '\0'; at++)
    fprintf(out, *at == '%' ? "%%%c" : "%c", *at);
  fclose(out);
  char quote = strchr(path, '"') != NULL ? '\'' : '"';
  words_add(arguments, "-XX:StartFlightRecording=filename=%c%s%s%c%s", quote, path,
            child->line->is_command ? "/%p.jfr" : "", quote, child->recording_settings);
}

// Returns only on failure.
static void become(const Child *child, const char *destination) {
  const CommandLine *line = child->line;
  if (line->prints_data)
    dup2(STDERR_FILENO, STDOUT_FILENO);
  for (int stream = 0; child->streams != NULL && stream < STANDARD_STREAMS; stream++)
    dup2(child->streams[stream], stream);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  Words arguments = {0};
  words_add(&arguments, "%s", program_invocation_name);
  add_record_option(&arguments, child, destination);
  words_add_all(&arguments, child->options);
  char self[PATH_MAX]; // By its real path, so that `ps` shows its name.
  if (line->is_command) {
    jvms_redirect(arguments.items + 1);
    execvp(line->program[0], line->program);
  } else if (realpath("/proc/self/exe", self) != NULL) {
    words_add_all(&arguments, line->program);
    execv(self, arguments.items);
  }
}

static void set_alarm(uint64_t seconds) { alarm(seconds < UINT_MAX ? (unsigned)seconds : UINT_MAX); }

// A script that starts a server seldom passes a signal on.
static void pass_on(const Child *child, pid_t pid, int signal) {
  kill(pid, signal);
  if (child->line->is_command && child->duration_seconds != 0)
    jvms_signal(temporary_folder, signal, pid);
}

static ChildEnd await(const Child *child, pid_t pid, const sigset_t *signals) {
  ChildEnd end = {0};
  int status = 0;
  set_alarm(child->duration_seconds != 0 ? child->duration_seconds : child->timeout_seconds);
  while (waitpid(pid, &status, WNOHANG) == 0) {
    siginfo_t received;
    int signal = sigwaitinfo(signals, &received);
    if (signal == SIGALRM && child->duration_seconds != 0 && !end.lasted) {
      end.lasted = true;
      pass_on(child, pid, SIGTERM);
      set_alarm(child->timeout_seconds);
    } else if (signal == SIGALRM) {
      end.timed_out = true;
      kill(pid, SIGKILL);
    } else if (signal > 0 && signal != SIGCHLD) {
      end.interrupted |= signal != SIGQUIT;
      if (received.si_code != SI_KERNEL) // What the terminal sends, the child has had too.
        pass_on(child, pid, signal);
    }
  }
  end.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  end.status = end.signal != 0 ? 128 + end.signal : WEXITSTATUS(status);
  return end;
}

ChildEnd child_run(const Child *child) {
  sigset_t signals, before;
  sigemptyset(&signals);
  static const int awaited[] = {SIGCHLD, SIGALRM, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  for (size_t i = 0; i < sizeof awaited / sizeof *awaited; i++) {
    struct sigaction action;
    sigaction(awaited[i], NULL, &action);
    if (awaited[i] != SIGHUP || action.sa_handler != SIG_IGN) // Under nohup a hang-up stops nothing.
      sigaddset(&signals, awaited[i]);
  }
  signal(SIGCHLD, SIG_DFL); // If it were ignored, there would be no status to wait for.
  sigprocmask(SIG_BLOCK, &signals, &before);
  const char *destination = clear_destination(child->line);
  if (child->line->is_command)
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  fflush(NULL);

  pid_t pid = fork();
  if (pid == 0) {
    sigprocmask(SIG_SETMASK, &before, NULL);
    become(child, destination);
    warn("cannot start the program");
    _exit(EXIT_TROUBLE);
  }
  if (pid < 0)
    err(EXIT_TROUBLE, "cannot start the program");
  ChildEnd end = await(child, pid, &signals);
  alarm(0);
  sigprocmask(SIG_SETMASK, &before, NULL);

  struct stat recording;
  if (!child->line->is_command && stat(destination, &recording) == 0 && recording.st_size > 0)
    end.recording = destination;
  return end;
}
