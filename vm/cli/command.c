// A subcommand's own options come first, and the first word that is not one of them begins the Java command line.
// getopt cannot be told that, since Java's options begin with dashes too.
#include "vm/cli/command.h"

#include "profiler/text.h"
#include "profiler/views/recording_file.h"
#include "vm/cli/jvms.h"
#include "vm/cli/mistakes.h"

#include <ctype.h>
#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
  const char *spelling, *value, *help;
} OPTIONS[] = {
#define COMMAND_OPTION(NAME, ...) {__VA_ARGS__},
#include "vm/cli/command_options.def"
#undef COMMAND_OPTION
};

void words_add(Words *words, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  LIST_ADD(words, memory_format_list(format, arguments));
  va_end(arguments);
  LIST_ADD(words, NULL);
  words->count--;
}

void words_add_all(Words *words, char *const *more) {
  for (; *more != NULL; more++)
    words_add(words, "%s", *more);
}

void words_free(Words *words) {
  for (uint32_t i = 0; i < words->count; i++)
    free(words->items[i]);
  free(words->items);
}

static bool takes(const Command *command, CommandOption option) { return (command->options >> option & 1) != 0; }

bool command_asks_for_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-help") == 0 || strcmp(word, "-h") == 0 ||
         strcmp(word, "-?") == 0;
}

void command_print_help(const Command *command) {
  printf("Usage: tenure %s [options] %s\n\n%s\n\n", command->name, command->operand, command->description);
  puts("PROGRAM is any `java` command line without the word `java`; or `-- COMMAND`, a script or a build,\n"
       "whose every JVM then runs on Tenure.\n\nOptions:");
  for (CommandOption option = 0; option < OPTION_COUNT; option++) {
    if (takes(command, option))
      printf("  %s %-*s%s\n", OPTIONS[option].spelling, 19 - (int)strlen(OPTIONS[option].spelling),
             OPTIONS[option].value, OPTIONS[option].help);
  }
  printf("\nExample:\n  tenure %s %s\n", command->name, command->example);
}

const char *command_spelling(CommandOption option) { return OPTIONS[option].spelling; }

CommandOption command_find_option(const char *word) {
  size_t length = strcspn(word, "=");
  CommandOption option = 0;
  while (option < OPTION_COUNT &&
         (strlen(OPTIONS[option].spelling) != length || strncmp(word, OPTIONS[option].spelling, length) != 0))
    option++;
  return option;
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
  return value;
}

// Otherwise the first files that the command opens would become its standard streams.
static void fill_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
      err(EXIT_TROUBLE, "cannot open /dev/null");
  }
}

int command_run(const Command *command, char **arguments) {
  fill_closed_streams();
  static CommandLine line;
  for (CommandOption option; *arguments != NULL && (option = command_find_option(*arguments)) != OPTION_COUNT;) {
    if (!takes(command, option))
      errx(EXIT_TROUBLE, "%s has no option %s; try `tenure %s --help`", command->name, OPTIONS[option].spelling,
           command->name);
    line.values[option] = take_value(option, &arguments);
    LIST_ADD(&line.given, (GivenOption){option, line.values[option]});
  }
  if (*arguments != NULL && command_asks_for_help(*arguments)) {
    command_print_help(command);
    return EXIT_SUCCESS;
  }
  line.program = arguments + (*arguments != NULL && strcmp(*arguments, "--") == 0);
  if (*line.program == NULL)
    errx(EXIT_TROUBLE, "%s needs a %s, as in `tenure %s %s`", command->name, command->operand, command->name,
         command->example);
  line.is_command = line.program != arguments && jvms_is_command(*line.program);
  line.prints_data = mistakes_check_outputs(&line);
  return command->run(&line);
}

bool command_is_recording(const char *word) {
  struct stat status;
  return fnmatch("[!-]*.jfr?(.gz)", word, FNM_EXTMATCH | FNM_CASEFOLD) == 0 ||
         (stat(word, &status) == 0 && S_ISREG(status.st_mode) && recording_file_probe(word));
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
    errx(EXIT_TROUBLE, "%s needs a whole number from 1 to 2^52, not %s", OPTIONS[option].spelling,
         text_safe(text).chars);
  return (uint64_t)number;
}

uint64_t command_size(const CommandLine *line, CommandOption option) {
  static const char units[] = "kmgt";
  const char *text = line->values[option];
  if (text == NULL)
    return 0;
  char *end;
  double size = strtod(text, &end);
  end += *end == ' ';
  const char *unit = *end != '\0' ? strchr(units, tolower((unsigned char)*end)) : NULL;
  size = ldexp(size, unit != NULL ? 10 * (int)(unit - units + 1) : 0);
  if (fnmatch("+([0-9])?(.+([0-9]))?( )?([kmgt]?(i))?(b)", text, FNM_EXTMATCH | FNM_CASEFOLD) != 0 || size > 0x1p62)
    errx(EXIT_TROUBLE, "%s needs a size such as 500k, 2m or 1g, not %s", OPTIONS[option].spelling,
         text_safe(text).chars);
  return (uint64_t)size;
}
