// The ways in which the VM ends.
#pragma once

#include "vm/runtime/upcalls.h"

// Waits for the other threads that are not daemons, runs the shutdown hooks and stops all Java code for good.
void shutdown_when_last(Thread *t);

// Ends the process after a start that has failed in Java code.
_Noreturn void shutdown_abandon_start(Thread *t);

// Has `shutdown_halt` call the embedding program's hook before it exits.
void shutdown_set_exit_hook(void (*hook)(int status));
