// The file /tmp/hsperfdata_USER/PID, by which jps and jcmd find this process and from which jstat reads its figures.
#pragma once

#include "vm/runtime/threads/thread.h"

enum { PERF_DATA_PERIOD_MILLIS = 50 };

// Whether the options allow the file.
bool perf_data_is_wanted(void);

// Brings the figures up to date, and makes the file at the first call. One thread calls it, once in each period; so a
// run that is shorter pays nothing. May collect.
void perf_data_update(Thread *t);

// Notes what only a collection tells. The world is stopped.
void perf_data_note_collection(const GcCollection *collection);

// Adds a constant text, if there is room.
void perf_data_add_text(const char *name, const char *text);

// Removes the file for good, which exit does by itself. A signal handler may call it.
void perf_data_remove(void);
