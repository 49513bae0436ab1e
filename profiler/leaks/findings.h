// What one search for leaks found. When it is read from a file, any string or stack in it may be NULL.
#pragma once

#include "profiler/events.h"
#include "profiler/leaks/scratch.h"

typedef struct {
  const char *kind; // From `step_kind_name`.
  const char *name, *type;
  uint32_t repeats; // How often the chain goes round the loop that this step is in, or 0.
  bool piles_up;
} ChainStep;

typedef struct {
  JFR_ARRAY_OF(ChainStep) steps; // From the root on.
  uint64_t samples;
} Chain;

typedef struct {
  int64_t nanos;
  uint64_t bytes; // What was held then.
} Growth;

typedef struct {
  const char *verdict, *reason;
  uint64_t retained_bytes, objects; // 0 if they are not known.
  uint64_t samples;
  uint64_t loaders; // How many, if this stands for class loaders of one type. Its chains then end at them.
  JFR_ARRAY_OF(Chain) chains;
  const RecordedStackTrace *site; // Of its commonest allocation.
  JFR_ARRAY_OF(Growth) history;
} Holder;

enum { FINDINGS_MAX_HOLDERS = 32, HOLDER_MAX_CHAINS = 8 };

typedef struct {
  LeakSearchEvent search;
  Holder holders[FINDINGS_MAX_HOLDERS]; // Largest first, and then the class loaders.
  size_t count;
  Scratch scratch; // Has what the holders point to.
} Findings;

// Adds them to the recording, if one is running.
void findings_record(const Findings *findings);

void findings_free(Findings *findings);
