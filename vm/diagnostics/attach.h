// Lets the JDK's jcmd reach this process.
#pragma once

#include <stdbool.h>

// Removes this process id's socket. Call it at start-up: one left by a killed process would turn jcmd away.
void attach_remove_socket(void);

// Call it on SIGQUIT, from a thread and not from the handler. Returns true if the signal was jcmd's request to start
// listening, in which case no thread dump is due.
bool attach_answer_signal(void);
