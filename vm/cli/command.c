// A subcommand's own options come first, and the first word that is not one of them begins the Java command line.
// getopt cannot be told that, since Java's options begin with dashes too. Files to be written are tried here, so that
// a long run is not lost to a mistyped path.
#include "vm/cli/command.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
  const char *spelling, *value, *help;
} OPTIONS[] = {
#define COMMAND_OPTION(NAME, ...) {__VA_ARGS__},
#include "vm/cli/command_options.def"
#undef COMMAND_OPTION
};

static bool takes(const Command *command, CommandOption option) { return (command->options >> option & 1) != 0; }

static void print_help(const Command *command) {
  printf("Usage: tenure %s [options] %s\n\n%s\n\n", command->name, command->operand, command->description);
  puts("PROGRAM is any `java` command line without the word `java`.\n\nOptions:");
  for (CommandOption option = 0; option < OPTION_COUNT; option++) {
    if (takes(command, option))
      printf("  %s %-*s%s\n", OPTIONS[option].spelling, 18 - (int)strlen(OPTIONS[option].spelling),
             OPTIONS[option].value, OPTIONS[option].help);
  }
  printf("\nExample:\n  tenure %s %s\n", command->name, command->example);
}

// Returns OPTION_COUNT if `word` is neither an option nor an option followed by `=VALUE`.
static CommandOption find_option(const char *word) {
  size_t length = strcspn(word, "=");
  CommandOption option = 0;
  while (option < OPTION_COUNT &&
         (strlen(OPTIONS[option].spelling) != length || strncmp(word, OPTIONS[option].spelling, length) != 0))
    option++;
  return option;
}

// Leaves the file as it found it.
static void check_writable(const char *path) {
  int created = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
  if (created >= 0) {
    close(created);
    unlink(path);
  } else if (errno != EEXIST || access(path, W_OK) != 0) {
    err(EXIT_TROUBLE, "cannot write %s", path);
  }
}

// Takes the option at `*next`, and its value, off the line.
static const char *take_value(CommandOption option, char ***next) {
  const char *equals = strchr(*(*next)++, '=');
  if (OPTIONS[option].value[0] == '\0') {
    if (equals != NULL)
      errx(EXIT_TROUBLE, "%s takes no value", OPTIONS[option].spelling);
    return "";
  }
  const char *value = equals != NULL ? equals + 1 : *(*next)++;
  if (value == NULL || value[0] == '\0' || (equals == NULL && value[0] == '-' && value[1] != '\0'))
    errx(EXIT_TROUBLE, "%s needs a value: %s %s", OPTIONS[option].spelling, OPTIONS[option].spelling,
         OPTIONS[option].value);
  if (strcmp(OPTIONS[option].value, "FILE") == 0 && strcmp(value, "-") != 0)
    check_writable(value);
  return value;
}

int command_run(const Command *command, char **arguments) {
  CommandLine line = {0};
  for (CommandOption option; *arguments != NULL && (option = find_option(*arguments)) != OPTION_COUNT;) {
    if (!takes(command, option))
      errx(EXIT_TROUBLE, "%s has no option %s; try `tenure %s --help`", command->name, OPTIONS[option].spelling,
           command->name);
    line.values[option] = take_value(option, &arguments);
  }
  if (*arguments != NULL && (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)) {
    print_help(command);
    return EXIT_SUCCESS;
  }
  line.program = arguments + (*arguments != NULL && strcmp(*arguments, "--") == 0);
  if (*line.program == NULL)
    errx(EXIT_TROUBLE, "%s needs a %s, as in `tenure %s %s`", command->name, command->operand, command->name,
         command->example);
  return command->run(&line);
}

uint64_t command_number(const CommandLine *line, CommandOption option, uint64_t fallback) {
  const char *text = line->values[option];
  if (text == NULL)
    return fallback;
  char *end;
  long long number = strtoll(text, &end, 10);
  // The limit is what JSON readers hold exactly, and leaves room to count upward from a seed.
  const long long limit = 1LL << 52;
  if (*end != '\0' || number < 1 || number > limit)
    errx(EXIT_TROUBLE, "%s needs a number from 1 to %lld, not %s", OPTIONS[option].spelling, limit, text);
  return (uint64_t)number;
}

static void quote_word(FILE *out, const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (word[0] != '\0' && word[strspn(word, plain)] == '\0') {
    fputs(word, out);
    return;
  }
  fputc('\'', out);
  for (; *word != '\0'; word++) {
    if (*word == '\'')
      fputs("'\\''", out);
    else if ((unsigned char)*word < ' ' || *word == '\x7f') // Kept off the terminal.
      fprintf(out, "'$'\\x%02x''", *word);
    else
      fputc(*word, out);
  }
  fputc('\'', out);
}

char *command_quote(char *const *words) {
  char *line = NULL;
  size_t length;
  FILE *out = open_memstream(&line, &length);
  for (char *const *word = words; out != NULL && *word != NULL; word++) {
    if (word != words)
      fputc(' ', out);
    quote_word(out, *word);
  }
  if (out == NULL || fclose(out) != 0)
    err(EXIT_TROUBLE, "cannot hold the command line");
  return line;
}
