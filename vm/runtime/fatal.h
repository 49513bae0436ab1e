// Errors that end the process.
#pragma once

// Prints the message, the current thread and its Java stack, completes any recording, and aborts. For a misuse of
// JNI or a resource the VM cannot do without; CHECK is for our own bugs.
__attribute__((format(printf, 1, 2))) _Noreturn void fatal(const char *format, ...);

// Makes crashes and failed CHECKs report in the same way.
void fatal_install_handlers(void);
