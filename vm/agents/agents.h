// Agents: code that watches or changes a program from within its VM. Java agents run on the JDK's libinstrument, and
// this folder is the part of JVMTI that it needs. The rest of the VM calls in here through this header and upcalls.h.
#pragma once

#include "vm/runtime/threads/thread.h"

// Loads the agents that the options name, which may add to the options. It comes before the first thread exists.
void agents_load(void);

// Runs their `premain`, and starts the JDK's management agent if it is asked for. The library has started.
MUST_CHECK bool agents_start(Thread *t);

// JavaVM.GetEnv for a version that is not one of JNI's. Each call gives a new environment.
jint agents_get_environment(void **out, jint version);
