// To the JDK's launcher, -server and -client name HotSpot, and they overrule both -XXaltjvm and JDK_ALTERNATE_VM.
#pragma once

#include <jni.h>

// JLI_Launch, as the launcher's java.h declares it. The JDK does not install that header.
typedef int JliLaunch(int argc, char **argv, int java_argc, const char **java_argv, int class_path_count,
                      const char **class_path, const char *full_version, const char *dot_version,
                      const char *program_name, const char *launcher_name, jboolean has_java_arguments,
                      jboolean expand_wildcards, jboolean windowed, jint unused);

// Removes them from `argv`, which ends with NULL, and returns the new count. The program's own arguments stay:
// `jli` is a handle for dlsym, of a launcher library that has seen the arguments and so knows where those begin.
int vm_choice_drop(void *jli, int argc, char **argv);
