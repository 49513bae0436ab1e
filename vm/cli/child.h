// Runs a Java program in a process of its own, with a recording, so that the command outlives whatever happens to it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { STANDARD_STREAMS = 3 };

typedef struct {
  char *const *options, *const *program; // NULL-terminated. The options go first, so the program's own prevail.
  bool is_command;                       // Its JVMs then record in `child_temporary_folder`, which is emptied first.
  const char *recording_path;
  const char *recording_settings; // More of -XX:StartFlightRecording's, each after a comma.
  const int *streams;             // Files for its standard input, output and error. NULL shares the command's.
  uint64_t duration_seconds;      // After which it is asked to end, by SIGTERM. 0 is never.
  uint64_t timeout_seconds;       // After so many more it is killed. 0 is never.
} Child;

typedef struct {
  int status;             // As a shell gives it: 128 more than the signal, if one ended it.
  int signal;             // 0 if it exited.
  bool lasted, timed_out; // It outlived its duration, and its timeout.
  bool interrupted;       // The command was asked to stop, and passed that on.
  bool recorded;          // False if the VM did not get as far as starting the recording.
} ChildEnd;

// Runs the child to its end. Exits with a message if it cannot be started.
ChildEnd child_run(const Child *child);

// A path for a recording, in a private folder that is removed when the command ends.
const char *child_temporary_recording(void);
const char *child_temporary_folder(void);
