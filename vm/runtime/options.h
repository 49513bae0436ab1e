// The VM's options. options.def lists them; this struct, the defaults, the parser and the help come from that list.
#pragma once

#include "vm/runtime/types.h"

#include <stdio.h>

// The values of an option that may be repeated, in order.
typedef struct {
  const char **items;
  size_t count;
} StringList;

void string_list_add(StringList *list, const char *item);

typedef bool OptionFLAG;
typedef int64_t OptionNUMBER;
typedef uint64_t OptionSIZE;
typedef const char *OptionTEXT;
typedef StringList OptionLIST;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): in the table's order, and there is only one.
#define OPTION(field, name, kind, ...) Option##kind field;
#include "vm/runtime/options.def"
#undef OPTION
  StringList arguments; // Every option as it was given, but for the launcher's own properties.

  // What -Xlog and -verbose select.
  bool log_gc, log_class_load, log_class_unload;
} Options;

// Written while the VM is created, and constant afterwards.
extern Options options;

// Applies one option, keeping a copy of the text. If it is refused, says why on standard error and returns false.
MUST_CHECK bool options_parse(const char *text, bool ignore_unrecognized);

// Applies the options in an environment variable such as JAVA_TOOL_OPTIONS, if it is set.
MUST_CHECK bool options_parse_environment(const char *variable);

// The value of the last -Dname=value, or NULL.
const char *options_property(const char *name);

void options_print_help(FILE *out);
