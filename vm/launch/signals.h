// Signals that reach Java code, and SIGQUIT.
#pragma once

// Makes a write to a closed pipe, or past the limit on a file's size, an error and not the end of the process.
void signals_let_writes_fail(void);

// Takes over SIGQUIT, and starts the thread that serves signals.
void signals_start(void);
