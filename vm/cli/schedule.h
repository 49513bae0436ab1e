// A stress run's schedule of collections and copy failures, as the VM options that bring it about.
#pragma once

#include "vm/cli/shrink.h"

// Its `items` end with NULL, which is not counted.
typedef LIST_OF(char *) Schedule;

// The schedule that `seed` stands for, in a program thought to make about `allocations` allocations.
Schedule schedule_draw(uint64_t seed, uint64_t allocations);

// The same for a program of which nothing is known, and whose work comes from outside. It cannot be replayed exactly.
Schedule schedule_draw_for_server(uint64_t seed);

// Leaves out the other steps.
void schedule_select(Schedule *schedule, const Selection *collections, const Selection *failures);

__attribute__((format(printf, 2, 3))) void schedule_add(Schedule *schedule, const char *format, ...);
void schedule_free(Schedule *schedule);
