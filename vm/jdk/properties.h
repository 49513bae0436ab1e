// The system properties that the VM supplies: its own, those that stand for options, and those given with -D.
#pragma once

// Works them out from the options.
void properties_prepare(const char *java_home);

// All of -Xbootclasspath/a as one path, or NULL.
const char *properties_boot_class_path(void);
