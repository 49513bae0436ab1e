// Standard input may be a pipe that never ends, so it is not read ahead. During the first run a second process copies
// it to the program and to a file, which later runs read.
#include "vm/cli/capture.h"

#include "profiler/text.h"
#include "vm/cli/command.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

int capture_new_file(void) {
  AUTO_FREE char *path = memory_format("%s/XXXXXX", child_temporary_folder());
  int file = mkostemp(path, O_CLOEXEC);
  if (file < 0)
    err(EXIT_TROUBLE, "cannot make a file for the program's output");
  unlink(path);
  return file;
}

// Starts the process that copies standard input to `saved` and to a pipe, whose reading end it stores in `input`.
static pid_t start_feeder(int saved, int *input) {
  int ends[2];
  pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (pid < 0)
    err(EXIT_TROUBLE, "cannot pass on standard input");
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    char bytes[BUFSIZ];
    ssize_t count = isatty(STDIN_FILENO) ? 0 : 1;
    while (count > 0 && (count = read(STDIN_FILENO, bytes, sizeof bytes)) > 0) {
      if (write(saved, bytes, count) != count || write(ends[1], bytes, count) != count)
        break;
    }
    _exit(EXIT_SUCCESS);
  }
  close(ends[1]);
  *input = ends[0];
  return pid;
}

// A program does not notice that its output is being lost, and the run would seem to have printed less.
static void check_room(int file) {
  struct statvfs room;
  if (fstatvfs(file, &room) == 0 && room.f_blocks > 0 && (geteuid() == 0 ? room.f_bfree : room.f_bavail) == 0)
    errx(EXIT_TROUBLE, "no room is left for the program's output (TMPDIR chooses another place)");
}

Capture capture_run(Child child) {
  static int saved_input = -1;
  Capture capture = {.streams = {saved_input, capture_new_file(), capture_new_file()}};
  pid_t feeder = 0;
  if (saved_input < 0) {
    saved_input = capture_new_file();
    feeder = start_feeder(saved_input, &capture.streams[STDIN_FILENO]);
  } else {
    lseek(saved_input, 0, SEEK_SET);
  }
  child.streams = capture.streams;
  capture.end = child_run(&child);
  if (feeder != 0) {
    kill(feeder, SIGKILL);
    waitpid(feeder, NULL, 0);
    close(capture.streams[STDIN_FILENO]);
  }
  check_room(capture.streams[STDOUT_FILENO]);
  return capture;
}

void capture_close(const Capture *capture) {
  close(capture->streams[STDOUT_FILENO]);
  close(capture->streams[STDERR_FILENO]);
}

void capture_print(int file, uint64_t first, uint64_t count, const char *label, FILE *out) {
  FILE *in = lseek(file, 0, SEEK_SET) == 0 ? fdopen(fcntl(file, F_DUPFD_CLOEXEC, STANDARD_STREAMS), "r") : NULL;
  if (in == NULL)
    err(EXIT_TROUBLE, "cannot read the program's output");
  AUTO_FREE char *line = NULL;
  size_t capacity = 0;
  for (uint64_t number = 1; number < first + count && getline(&line, &capacity, in) > 0; number++) {
    line[strcspn(line, "\n")] = '\0';
    size_t tabs = strspn(line, "\t"); // Stack traces are indented with them.
    if (number >= first)
      fprintf(out, "%s%s%s\n", label, tabs > 0 ? "    " : "", text_safe(line + tabs).chars);
  }
  fclose(in);
}
