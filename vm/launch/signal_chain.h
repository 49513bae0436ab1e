// Shares a signal with the program that embeds the VM, or with a library, which had a handler for it first.
#pragma once

#include <signal.h>
#include <stdbool.h>

// Installs `handler`, and remembers the one that was there. Call it once for a signal.
void signal_chain_install(int number, void (*handler)(int number, siginfo_t *info, void *context));

// For that handler: runs the earlier one, as the kernel would have. Returns whether it has dealt with the signal, and
// so false if there is none, or if it has handed the signal back to the system.
bool signal_chain_forward(int number, siginfo_t *info, void *context);
