// What the subcommands share: how each is described, and its command line once parsed.
#pragma once

#include "gc/base/list.h"

#include <stdbool.h>
#include <stdint.h>

// The exit status when a subcommand could not do its job, as opposed to 1 when it found what it looks for.
enum { EXIT_TROUBLE = 2 };

// Texts that the list owns. Once it has any, NULL follows the last, and is not counted.
typedef LIST_OF(char *) Words;

__attribute__((format(printf, 2, 3))) void words_add(Words *words, const char *format, ...);
void words_add_all(Words *words, char *const *more); // `more` is NULL-terminated.
void words_free(Words *words);

typedef enum {
#define COMMAND_OPTION(NAME, ...) OPTION_##NAME,
#include "vm/cli/command_options.def"
#undef COMMAND_OPTION
  OPTION_COUNT
} CommandOption;

typedef struct {
  CommandOption option;
  const char *value;
} GivenOption;

typedef struct {
  LIST_OF(GivenOption) given;       // In order, for those that may be repeated.
  const char *values[OPTION_COUNT]; // NULL for an option not given; "" for one that was and takes no value.
  char **program;                   // The rest of the line: not empty, NULL-terminated.
  bool is_command;                  // `program` is a command for the system, which may start any number of JVMs.
  bool prints_data;                 // An option has taken the standard output, which is to hold nothing else.
} CommandLine;

typedef struct {
  const char *name, *summary;
  const char *operand, *description, *example;
  uint32_t options; // A bit for each CommandOption that it takes.
  int (*run)(const CommandLine *line);
} Command;

// Parses the NULL-terminated `arguments` that follow the command's name and runs it, or prints its help or what is
// wrong with the line. Returns the exit status.
int command_run(const Command *command, char **arguments);

bool command_asks_for_help(const char *word);
void command_print_help(const Command *command);

// The option that `word` is, with or without `=VALUE`, or OPTION_COUNT.
CommandOption command_find_option(const char *word);
const char *command_spelling(CommandOption option);

// Whether `word` ends in .jfr or .jfr.gz, or names a regular file that begins as a recording does, gzipped or not.
bool command_is_recording(const char *word);

// The value of an option that takes a positive number, or `fallback`. Exits with a message if it is no such number.
uint64_t command_number(const CommandLine *line, CommandOption option, uint64_t fallback);

// The same for a size, or 0: a number of bytes, or one with k, m, g or t and perhaps a B, as the reports print them.
uint64_t command_size(const CommandLine *line, CommandOption option);
