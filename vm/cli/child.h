// Runs a Java program in a process of its own, with a recording, so that the command outlives whatever happens to it.
#pragma once

#include "vm/cli/command.h"

enum { STANDARD_STREAMS = 3 };

typedef struct {
  const CommandLine *line;
  char *const *options;           // NULL-terminated. They go first, so the program's own prevail.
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
  const char *recording;  // Its path. NULL for a command, and if the VM did not get as far as starting it.
} ChildEnd;

// Runs the child to its end. Exits with a message if it cannot be started. One JVM records in the file of
// --recording, if any; a command's JVMs record in the temporary folder, which is emptied first.
ChildEnd child_run(const Child *child);

// A private folder that is removed when the command ends.
const char *child_temporary_folder(void);
