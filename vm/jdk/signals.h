// Signals that reach Java code, and SIGQUIT.
#pragma once

// Takes over SIGQUIT and SIGPIPE, and starts the thread that serves signals.
void signals_start(void);
