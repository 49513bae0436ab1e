// Errors that end the process.
#pragma once

#include <stdbool.h>

// Prints the message, the current thread and its Java stack, completes any recording, and aborts. For a misuse of
// JNI or a resource the VM cannot do without; CHECK is for our own bugs.
__attribute__((format(printf, 1, 2))) _Noreturn void fatal(const char *format, ...);

// Says why the VM could not start, and exits with status 1.
__attribute__((format(printf, 1, 2))) _Noreturn void fatal_at_start(const char *format, ...);

// The same for a caller that has said why.
_Noreturn void fatal_exit(void);

// Has each of these call the embedding program's hook, if it is not NULL, before the process ends.
void fatal_set_abort_hook(void (*hook)(void));

// The same report as `fatal` makes, for a caller that ends the process itself.
void fatal_report(const char *message, bool may_be_our_bug);
