// Starting the VM and the class library.
#pragma once

#include "vm/base/types.h"

// Makes the calling thread "main", and returns it in the VM, ready to run a program. The options have been parsed and
// the JDK's image is open. If the VM cannot start, says why and exits.
Thread *boot(const char *java_home);

// The last step, for which other threads must be able to attach.
void boot_agents(Thread *t);
