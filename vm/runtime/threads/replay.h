// Keeps the JDK's own threads from disturbing a run that -XX:StressSeed must make repeatable.
#pragma once

#include "vm/base/types.h"

// Call it after anything that may have woken such a thread: starting it, or a collection. With a seed, waits until
// they are all asleep again. May collect.
void replay_settle(Thread *t);
