// Any command as the program: a script or a build, with every JVM that it starts running on Tenure.
#pragma once

#include "vm/cli/command.h"

#include <sys/types.h>

// Whether the first word after `--` is a command, and not the start of a `java` command line.
bool jvms_is_command(const char *word);

// Has the JDK's launchers start Tenure with these options from now on, in this process and its descendants. The list is
// NULL-terminated.
void jvms_redirect(char *const *options);

// The JVMs of the command that ran last.
typedef struct {
  Words recordings; // Of those that have ended, in the order of their starts. It has its NULL even if empty.
  LIST_OF(pid_t) running;
} Jvms;

// Finds the recordings, `PID.jfr` in `folder`. It first waits for JVMs that outlive the command and are still busy;
// or for all of them, up to `patience_seconds`, if that is not 0.
Jvms jvms_collect(const char *folder, uint64_t patience_seconds);

// Says what keeps the command from being judged, if anything: no JVM at all, or one that is still running.
bool jvms_are_complete(const Jvms *jvms);

// Sends a signal to those that record in `folder` and are running, but for `spared`.
void jvms_signal(const char *folder, int signal, pid_t spared);

// Copies each recording to `path`, with the process id before its extension. Returns false after saying why.
bool jvms_keep_recordings(const Jvms *jvms, const char *path);

void jvms_free(Jvms *jvms);
