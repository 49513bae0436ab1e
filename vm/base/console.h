// Where the VM's own messages go: to standard output and standard error, unless options or the program that embeds the
// VM say otherwise. Only the report of a fatal error does not come this way.
#pragma once

#include <stdarg.h>
#include <stdio.h>

// JNI's "vfprintf" hook. It is given `stdout` or `stderr` with each of the VM's lines.
typedef int ConsoleHook(FILE *stream, const char *format, va_list arguments);

// Call it before the VM starts. NULL is no hook.
void console_set_hook(ConsoleHook *given);

// For reports, such as a thread dump, and for errors and warnings.
FILE *console_out(void);
FILE *console_err(void);

// A stream that leads to `stdout` or `stderr` through the hook, whatever the options say.
FILE *console_through_hook(FILE *standard);

// As vfprintf, through the hook.
__attribute__((format(printf, 2, 0))) int console_print_list(FILE *stream, const char *format, va_list arguments);
