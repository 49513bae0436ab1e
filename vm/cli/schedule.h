// A stress run's schedule of collections and copy failures, as the VM options that bring it about.
#pragma once

#include <stdint.h>

enum { SCHEDULE_OPTIONS = 13 };

typedef struct {
  char *options[SCHEDULE_OPTIONS + 1]; // NULL-terminated; they point into `text`.
  char text[SCHEDULE_OPTIONS][64];
} Schedule;

// Fills in the schedule that `seed` stands for, in a program thought to make about `allocations` allocations.
void schedule_draw(Schedule *schedule, uint64_t seed, uint64_t allocations);
