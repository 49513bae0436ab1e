// Follows the memory and the file descriptors that native libraries acquire, for the leak finder's ledger.
#pragma once

// While the ledger is open, redirects the calls of every library that has been loaded since the last time. The caller
// is in native code, or has no Thread.
void native_hooks_install(void);

// What a program that has looked `function` up by its name is to call: its hook while the ledger is open, or itself.
void *native_hooks_replace(void *function);
