// What this process may use of the machine, within the limits of its container. Each is found out once.
#pragma once

#include <stddef.h>
#include <stdint.h>

size_t gc_machine_memory_bytes(void);

// The processors that it may run on, or fewer if it has a quota of processor time. At least 1.
uint32_t gc_processor_count(void);
