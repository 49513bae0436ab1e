// What this process may use of the machine, within the limits of its container.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Makes the rest speak of the whole machine. Call it before them.
void gc_machine_ignore_container(void);

size_t gc_machine_memory_bytes(void);

// The processors that it may run on now, or fewer if it has a quota of processor time. At least 1.
uint32_t gc_processor_count(void);
