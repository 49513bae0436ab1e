// The VM's options. options.def lists them; this struct, the defaults, the parser and the help come from that list.
#pragma once

#include "gc/base/list.h"
#include "vm/base/types.h"

#include <stdio.h>

// The values of an option that may be repeated, in order.
typedef LIST_OF(const char *) StringList;

void string_list_add(StringList *list, const char *item);

typedef bool OptionFLAG;
typedef int64_t OptionNUMBER;
typedef double OptionPERCENT;
typedef uint64_t OptionSIZE;
typedef const char *OptionTEXT;
typedef StringList OptionLIST;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): in the table's order, and there is only one.
#define OPTION(field, name, kind, ...) Option##kind field;
#include "vm/base/options.def"
#undef OPTION
  StringList arguments; // Every option as it was given, but for the launcher's own properties.
} Options;

// Written while the VM is created, and constant afterwards.
extern Options options;

// As on HotSpot, an unknown -XX option counts as refused.
typedef enum { OPTIONS_APPLIED, OPTIONS_REFUSED, OPTIONS_UNKNOWN } OptionsOutcome;

// Applies the words of `built_in`, which may be NULL, then TENURE_OPTIONS and JAVA_TOOL_OPTIONS, then `given`, then
// _JAVA_OPTIONS, keeping copies of the text. If an option is not applied, says why on standard error.
MUST_CHECK OptionsOutcome options_parse(const char *built_in, const StringList *given, bool ignore_unrecognized);

// Undoes what `options_parse` did before it failed.
void options_reset(void);

// Reads a number of bytes, with an optional k, m, g or t. Returns false if the text is anything else.
MUST_CHECK bool options_parse_size(const char *text, uint64_t *size);

// The value of the last -Dname=value, or NULL.
const char *options_property(const char *name);

// A copy of an option's value with the process id for each %p, for the caller to free.
char *options_expand_pid(const char *value);

// Runs the commands of -XX:OnError or -XX:OnOutOfMemoryError, and waits for each.
void options_run_commands(const StringList *commands);

void options_print_help(FILE *out);
