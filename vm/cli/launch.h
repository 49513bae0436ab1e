// Runs a Java program in this process, on Tenure's VM.
#pragma once

// Does what `java` does with the NULL-terminated `arguments`, of which the first is the command's name, and returns
// the exit status unless the program exits first. Call it at most once.
int launch_java(char **arguments);

// The folder of the libjvm.so that belongs to this command, in static storage.
const char *launch_vm_folder(void);
