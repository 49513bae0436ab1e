// What one search for leaks found. When it is read from a file, any stack, or string outside a step, may be NULL.
#pragma once

#include "profiler/events.h"
#include "profiler/leaks/scratch.h"

typedef enum {
  STEP_ROOT,   // Named by a phrase, such as "local variable in Main.run". So is a step into a parked stack.
  STEP_STATIC, // Named "Class.field", like the next.
  STEP_FIELD,
  STEP_ELEMENT, // Of an array.
  STEP_CLASS,   // From an object to the owner of its type.
} StepKind;

typedef struct {
  StepKind kind;
  const char *name, *type;
  uint32_t repeats; // How many objects the loop has that this step is in, or 0.
  bool piles_up;
  const char *thread; // Of a root on a stack: `thread "main"`, `threads like "worker-1"`. Otherwise NULL.
} ChainStep;

typedef struct {
  JFR_ARRAY_OF(ChainStep) steps; // From the root on.
  uint64_t samples;              // Or how many of the class loaders or instances it holds.
  uint32_t thread;               // During a search: the object of the thread that it starts from, or 0.
  bool many_threads;             // That is one of several.
} Chain;

typedef struct {
  int64_t nanos;
  uint64_t bytes, count; // What was held then. The count is 0 unless that is what was followed.
} Growth;

typedef enum { VERDICT_GROWING, VERDICT_UNDECIDED, VERDICT_STEADY } VerdictKind;

// What piles up. Where one fault piles up several, the later in this order names it.
typedef enum {
  HOLDER_HEAP,
  HOLDER_NATIVE,
  HOLDER_DESCRIPTORS,
  HOLDER_CLASSES,
  HOLDER_THREADS,
  HOLDER_LOADERS,   // Of one type. The chains end at them.
  HOLDER_INSTANCES, // No pile, but the answer to `LeakQuestion.why`.
} HolderKind;

enum { FINDINGS_MAX_HOLDERS = 64, HOLDER_MAX_CHAINS = 24, HOLDER_MAX_KEYS = 5 };

// A figure that is not known is 0.
typedef struct {
  HolderKind kind;
  VerdictKind verdict;
  const char *reason;
  bool minor;                       // It is not steady, but has gained too little to count.
  uint64_t retained_bytes, objects; // The bytes include the next.
  uint64_t native_bytes;
  uint64_t count, owners; // So many entries, or things of its kind, in so many collections.
  uint64_t gained_bytes, gained_count;
  uint64_t in_use; // How many more class loaders of the type there are, which were left out as being in use.
  uint64_t samples;
  JFR_ARRAY_OF(Chain) chains;
  uint32_t more_chains;               // For which there was no room.
  const RecordedStackTrace *site;     // Of its commonest allocation.
  const RecordedStackTrace *acquired; // Where the things of its kind come from, unless that is the heap.
  JFR_ARRAY_OF(Growth) history;
  const char *keys[HOLDER_MAX_KEYS]; // NULL unless they were asked for.
} Holder;

typedef struct {
  LeakSearchEvent search;
  Holder holders[FINDINGS_MAX_HOLDERS]; // Largest first.
  size_t count;
  JFR_ARRAY_OF(LeakPlaceEvent) outline; // Of the whole heap, each place before those below it. May be empty.
  Scratch scratch;                      // Has what the holders point to.
} Findings;

const char *verdict_name(VerdictKind kind);
const char *holder_kind_name(HolderKind kind);

// Whether it stands between the program and a clean report.
static inline bool holder_counts(const Holder *holder) { return holder->verdict != VERDICT_STEADY && !holder->minor; }

// Adds them to the recording, if one is running.
void findings_record(const Findings *findings);

// What an event tells of. They borrow its strings. The holder lacks its chains, history and keys.
Holder findings_read_holder(const LeakHolderEvent *event);
ChainStep findings_read_step(const LeakStepEvent *event);

void findings_free(Findings *findings);

// What a checkpoint went through.
typedef struct {
  uint64_t bytes, objects, places;
} Surveyed;
