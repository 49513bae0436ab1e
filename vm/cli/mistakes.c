// Almost any word can begin a Java command line, so a program is never refused for its looks. The guesses at what was
// meant come only after the launcher has failed.
#include "vm/cli/mistakes.h"

#include "profiler/dumps/dump.h"
#include "profiler/text.h"
#include "profiler/views/view.h"
#include "vm/cli/jvms.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_like(const char *word, const char *pattern) {
  return fnmatch(pattern, word, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

// If an option's value is forgotten, the option takes the next word, which is an input.
static bool is_input(CommandOption option, const char *path) {
  return is_like(path, "*.@(java|class|jar)") || dump_probe(path) == DUMP_FOUND ||
         (option != OPTION_RECORDING && command_is_recording(path));
}

static void check_output(CommandOption option, const char *path) {
  int created = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
  if (created >= 0) {
    close(created);
    unlink(path);
    return;
  }
  struct stat status;
  if (errno != EEXIST || access(path, W_OK) != 0 || stat(path, &status) != 0)
    err(EXIT_TROUBLE, "cannot write %s", text_safe(path).chars);
  if (S_ISDIR(status.st_mode))
    errx(EXIT_TROUBLE, "%s is a folder; %s needs the name of a file", text_safe(path).chars, command_spelling(option));
  if (is_input(option, path))
    errx(EXIT_TROUBLE, "%s would overwrite %s; give it the name of a file to write", command_spelling(option),
         text_safe(path).chars);
}

bool mistakes_check_outputs(const CommandLine *line) {
  static const CommandOption outputs[] = {OPTION_JSON, OPTION_HTML, OPTION_FOLDED, OPTION_RECORDING};
  bool prints_data = false;
  for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
    const char *path = line->values[outputs[i]];
    if (path == NULL)
      continue;
    for (size_t j = 0; j < i; j++) {
      if (line->values[outputs[j]] != NULL && strcmp(line->values[outputs[j]], path) == 0)
        errx(EXIT_TROUBLE, "%s and %s need a file each", command_spelling(outputs[j]), command_spelling(outputs[i]));
    }
    if (!view_is_standard_output(path))
      check_output(outputs[i], path);
    else if (outputs[i] == OPTION_RECORDING)
      errx(EXIT_TROUBLE, "a recording cannot go to the standard output; give --recording the name of a file");
    else
      prints_data = true;
  }
  return prints_data;
}

static Text advice(char *const *program) {
  Text first = text_safe(program[0]);
  if (command_is_recording(program[0]) || dump_probe(program[0]) == DUMP_PIPE)
    return text_format("%s is the recording of a launch that failed", first.chars);
  if (is_like(first.chars, "?(*/)@(java|tenure)"))
    return text_format("leave out the word %s", first.chars);
  if (jvms_is_command(program[0]))
    return text_format("to run a command, write -- before %s", first.chars);
  if (is_like(first.chars, "+([0-9])"))
    return text_format("for a running process, use `jcmd %s JFR.start`, and later `jcmd %s JFR.dump filename=now.jfr`",
                       first.chars, first.chars);
  if (is_like(first.chars, "[!-]*.jar"))
    return text_format("write -jar before %s", first.chars);
  if (is_like(first.chars, "[!-]*.class"))
    return text_format("name the class, without .class");
  if (is_like(first.chars, "[!@-]*.*") && !is_like(first.chars, "*.java") && access(program[0], F_OK) == 0)
    return text_format("%s is not a flight recording, a heap dump or a Java source file", first.chars);
  for (char *const *word = program; *word != NULL && **word == '-'; word++) {
    CommandOption option = command_find_option(*word);
    if (option != OPTION_COUNT)
      return text_format("%s goes before the options of `java`", command_spelling(option));
  }
  return text_format("%s", is_like(first.chars, "--*") ? "--help lists the command's options" : "");
}

void mistakes_explain_no_start(const CommandLine *line) {
  Text next_step =
      line->is_command ? text_format("none of the command's JVMs came to a main method") : advice(line->program);
  warnx("the program did not start%s%s", next_step.chars[0] != '\0' ? "; " : "", next_step.chars);
}
