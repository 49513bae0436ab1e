// The memory pools and collectors of java.lang.management.
#pragma once

#include "vm/base/types.h"

// Starts noting each pool's peak and each collector's last collection. Call it once, before the first collection.
void memory_beans_start(void);

// The bean of a collector, once Java has asked for it, and the way back.
Handle memory_beans_collector(GcScope scope);
GcScope memory_beans_scope(GcRef collector);
