// This file is part of the command, and by itself it is launcher.so, which `-- COMMAND` preloads into every process. It
// then stands before the launcher library of any that is a JVM.
#include "vm/cli/vm_choice.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

static bool names_hotspot(const char *argument) {
  const char *option = strncmp(argument, "-J", 2) == 0 ? argument + 2 : argument;
  return strcmp(option, "-server") == 0 || strcmp(option, "-client") == 0;
}

int vm_choice_drop(void *jli, int argc, char **argv) {
  int (*first_of_program)(void) = dlsym(jli, "JLI_GetAppArgIndex"); // Gives 0 in a tool, and -1 if there is no program.
  if (!first_of_program)
    return argc; // The launcher of JDK 8.
  int end = first_of_program() > 0 ? first_of_program() : argc, kept = 1;
  for (int i = 1; i < argc; i++)
    if (i >= end || !names_hotspot(argv[i]))
      argv[kept++] = argv[i];
  argv[kept] = NULL;
  return kept;
}

JNIEXPORT JliLaunch JLI_Launch;

int JLI_Launch(int argc, char **argv, int java_argc, const char **java_argv, int class_path_count,
               const char **class_path, const char *full_version, const char *dot_version, const char *program_name,
               const char *launcher_name, jboolean has_java_arguments, jboolean expand_wildcards, jboolean windowed,
               jint unused) {
  JliLaunch *launch = dlsym(RTLD_NEXT, "JLI_Launch");
  return launch(vm_choice_drop(RTLD_NEXT, argc, argv), argv, java_argc, java_argv, class_path_count, class_path,
                full_version, dot_version, program_name, launcher_name, has_java_arguments, expand_wildcards, windowed,
                unused);
}
