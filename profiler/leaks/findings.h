// What one search for leaks found. When it is read from a file, any stack, or string outside a step, may be NULL.
#pragma once

#include "profiler/events.h"
#include "profiler/leaks/scratch.h"

typedef enum {
  STEP_ROOT,   // Named by a phrase, such as "local variable in Main.run".
  STEP_STATIC, // Named "Class.field", like the next.
  STEP_FIELD,
  STEP_ELEMENT, // Of an array.
  STEP_CLASS,   // From an object to the owner of its type.
} StepKind;

typedef struct {
  StepKind kind;
  const char *name, *type;
  uint32_t repeats; // How often the chain goes round the loop that this step is in, or 0.
  bool piles_up;
} ChainStep;

typedef struct {
  JFR_ARRAY_OF(ChainStep) steps; // From the root on.
  uint64_t samples;
  uint64_t thread;   // During a search: the running thread that it starts from, or 0.
  bool many_threads; // That is one of several.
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

// The step that an event tells of. It borrows the event's strings.
ChainStep findings_read_step(const LeakStepEvent *event);

void findings_free(Findings *findings);
