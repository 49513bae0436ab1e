// Lets the JDK's jcmd reach this process.
#pragma once

#include "vm/runtime/types.h"

// Call it on SIGQUIT, from a thread and not from the handler. Returns true if the signal was jcmd's request to start
// listening, in which case no thread dump is due.
bool attach_answer_signal(void);
