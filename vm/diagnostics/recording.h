// The life of the VM's flight recording, as -XX:StartFlightRecording and jcmd drive it.
#pragma once

#include "vm/diagnostics/recording_arguments.h"
#include "vm/runtime/types.h"

// Acts on -XX:StartFlightRecording. Call it once the heap and the first thread exist, before any class is loaded.
// Returns false, having said why on standard error, if the VM must not start.
MUST_CHECK bool recording_boot(void);

// The JDK has booted, and the program is about to be loaded.
void recording_booted(Thread *t);

// Completes the file. Call it last on every way out but a crash, for which there is `recorder_flush_at_crash`. `t` is
// in the VM. May stop the world.
void recording_exit(Thread *t);

typedef enum { RECORDING_START, RECORDING_DUMP, RECORDING_STOP, RECORDING_CHECK } RecordingCommand;

// Runs jcmd's JFR.start, JFR.dump, JFR.stop or JFR.check with the arguments in `text`. Prints the result on `out`, and
// returns whether it worked. May collect.
bool recording_command(Thread *t, RecordingCommand command, const char *text, FILE *out);
