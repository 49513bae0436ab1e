// The `tenure` command. If its first word names a subcommand it runs that, and otherwise it is `java`.
#include "vm/cli/launch.h"
#include "vm/cli/show.h"
#include "vm/cli/stress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Command *const COMMANDS[] = {&LEAKS_COMMAND, &TYPES_COMMAND, &REPORT_COMMAND, &STRESS_COMMAND};
enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

static void print_help(FILE *out) {
  fputs("Tenure is a Java virtual machine that shows its memory.\n"
        "\n"
        "Usage: tenure [java options] MAIN-CLASS [arguments]\n"
        "       tenure [java options] -jar FILE.jar [arguments]\n"
        "       tenure [java options] -m MODULE[/MAIN-CLASS] [arguments]\n"
        "       tenure [java options] FILE.java [arguments]\n"
        "       tenure COMMAND [options] PROGRAM\n"
        "\n"
        "Commands, each with its own --help:\n",
        out);
  for (size_t i = 0; i < COMMAND_COUNT; i++)
    fprintf(out, "  %-8s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
  fputs("\n"
        "The options are those of `java`, such as:\n"
        "  -cp PATH           Folders and jars to find classes in, separated by colons\n"
        "  -Dname=value       Set a system property\n"
        "  -ea                Enable assertions\n"
        "  -Xmx, -Xms, -Xmn   The heap's largest and least size, and the young generation's: -Xmx512m\n"
        "  -Xss               The size of each thread's stack\n"
        "  -Xlog:gc           Print a line for each collection\n"
        "  -version           Print the versions of Tenure and of the JDK that it found\n"
        "  -XX:+PrintOptions  List all of the VM's options\n"
        "\n"
        "Example:\n"
        "  tenure leaks -Xmx256m -jar app.jar\n",
        out);
}

static const Command *find_command(const char *word) {
  for (size_t i = 0; i < COMMAND_COUNT; i++) {
    if (strcmp(word, COMMANDS[i]->name) == 0)
      return COMMANDS[i];
  }
  return NULL;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return EXIT_FAILURE;
  }
  const Command *command = find_command(argv[1]);
  if (command != NULL)
    return command_run(command, argv + 2);
  if (!command_asks_for_help(argv[1]) && strcmp(argv[1], "help") != 0)
    return launch_java(argv);
  command = argc > 2 ? find_command(argv[2]) : NULL;
  if (command != NULL)
    command_print_help(command);
  else
    print_help(stdout);
  return EXIT_SUCCESS;
}
