// A stress run's schedule of collections and copy failures, as the VM options that bring it about.
#pragma once

#include "vm/cli/command.h"
#include "vm/cli/shrink.h"

// The schedule that `seed` stands for, in a program thought to make about `allocations` allocations.
Words schedule_draw(uint64_t seed, uint64_t allocations);

// The same for a program of which nothing is known, and whose work comes from outside. It cannot be replayed exactly.
Words schedule_draw_for_server(uint64_t seed);

// Leaves out the other steps.
void schedule_select(Words *schedule, const Selection *collections, const Selection *failures);
