// The life of the VM's flight recording, as -XX:StartFlightRecording and jcmd drive it.
#pragma once

#include "vm/base/types.h"
#include "vm/diagnostics/recording_arguments.h"

// Acts on -XX:StartFlightRecording. Call it once the heap and the first thread exist, before any class is loaded.
// Returns false, having said why on standard error, if the VM must not start.
MUST_CHECK bool recording_boot(void);

// The JDK has booted, and the program is about to be loaded.
void recording_booted(Thread *t);

// Completes the file. Call it last on every way out but a crash, for which there is `recorder_flush_at_crash`. `t` is
// in the VM. May stop the world.
void recording_exit(Thread *t);

// jcmd's JFR.start, JFR.dump, JFR.stop and JFR.check, with their arguments in `text`. Each prints its result on `out`,
// and returns whether it worked. May collect.
bool recording_start(Thread *t, const char *text, FILE *out);
bool recording_dump(Thread *t, const char *text, FILE *out);
bool recording_stop(Thread *t, const char *text, FILE *out);
bool recording_check(Thread *t, const char *text, FILE *out);
