// Exact measurements from the course of a run, or from a series of dumps. A zeroed history is empty.
#pragma once

#include "profiler/leaks/places.h"
#include "profiler/leaks/sample.h"

enum { HISTORY_MAX = 48 };

// What one place held, or one site of the ledger. What a checkpoint has not noted reads as zeros.
typedef struct {
  uint64_t size, owners, entries, digest;
} Reading;

typedef struct {
  Moment moment;
  Table readings; // By key.
  Bump memory;
} Checkpoint;

typedef struct {
  Checkpoint items[HISTORY_MAX]; // Oldest first.
  size_t count;
} History;

// Adds an empty checkpoint. If there is no room, one goes that has others close by.
Checkpoint *history_add(History *history, Moment moment);
void history_free(History *history);

// Adds to what the checkpoint has under `key`.
void checkpoint_add(Checkpoint *checkpoint, uint64_t key, Reading reading);
Reading checkpoint_get(const Checkpoint *checkpoint, uint64_t key);

// The key of the whole heap, whose `entries` are its classes and whose `owners` are its running threads.
enum { HISTORY_WHOLE_HEAP = 1 };

// Notes the places that are not tiny, each under its key and under its custody.
void checkpoint_add_places(Checkpoint *checkpoint, const Places *places, uint64_t classes, uint64_t threads);

// What a place of the last checkpoint held at each.
void history_readings(const History *history, const Place *place, Reading *readings);

// Fills `sizes` with one for each checkpoint.
void history_sizes(const History *history, uint64_t key, double *sizes);
