// Lets the JDK's jcmd reach this process.
#pragma once

#include <stdbool.h>

// Call it at start-up. It listens at once only if the options call for that.
void attach_start(void);

// Call it on SIGQUIT, from a thread and not from the handler. Returns true if the signal was jcmd's request to start
// listening, in which case no thread dump is due.
bool attach_answer_signal(void);
