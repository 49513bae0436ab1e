// The ways in which the VM ends.
#pragma once

#include "vm/runtime/types.h"

// Waits for the other threads that are not daemons, runs the shutdown hooks and stops all Java code for good.
void shutdown_when_last(Thread *t);

// Ends the process now, as Runtime.halt does.
_Noreturn void shutdown_halt(Thread *t, int status);

// Says why the VM could not start, and exits with status 1.
__attribute__((format(printf, 1, 2))) _Noreturn void shutdown_failed_start(const char *format, ...);

// Has `shutdown_halt` call the embedding program's hook before it exits.
void shutdown_set_exit_hook(void (*hook)(int status));
