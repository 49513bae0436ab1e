// One search of a heap for leaks, wherever the heap comes from.
#pragma once

#include "profiler/leaks/piles.h"
#include "profiler/leaks/walk.h"

// What there is to go by.
typedef enum {
  BASIS_RUN,     // Checkpoints and samples from the course of a run.
  BASIS_MOMENTS, // Checkpoints of a few earlier dumps.
  BASIS_MOMENT,  // Only the heap as it is.
  BASIS_SAMPLES, // Only some objects, their chains and their births. Each is given PILES_LEAST_BYTES as its size.
} Basis;

typedef struct Search Search;

typedef struct Inquiry {
  const HeapGraph *graph;
  Kinds *kinds;
  History *history; // The search adds a checkpoint.
  Basis basis;
  Moment start, now;

  // The rest is optional.
  Sample *samples;        // By `HeapObject.sample`. The search sets their places.
  Evidence evidence;      // Those, and any that `counted` adds. The search sorts them.
  Evidence loader_births; // Their objects are class loaders.
  uint64_t pool_workers;  // How many of the running threads belong to pools.
  const char *why;        // A class whose instances are to be explained.
  bool show_keys;
  void (*see)(struct Inquiry *self, Sighting *it);        // Each object of the first walk, if there are `samples`.
  void (*counted)(struct Inquiry *self, Search *search);  // After that walk, and in `search_checkpoint` too.
  void (*measured)(struct Inquiry *self, Search *search); // When the piles are among the findings.
} Inquiry;

#define SEARCH_NO_MEMORY "the system has no memory to spare for it"

// Only adds the checkpoint. Returns how much is alive, which is nothing if the system has no memory for it.
Surveyed search_checkpoint(Inquiry *inquiry);

// Fills `findings`, which is zeroed but for what `search` says of the occasion. If it fails, `problem` there says why.
void search_run(Inquiry *inquiry, Findings *findings);

// The rest is for the steps of a search.

struct Search {
  WalkObserver observer; // Of the first walk.
  Inquiry *inquiry;
  Walk walk;
  History *history; // Its last checkpoint is now.
  Bounds bounds;
  double startup_end_at;
  LIST_OF(Pile *) piles;
  Curve *curve;       // Room for one.
  Findings *findings; // NULL for a checkpoint.
};

// Draws a holder's size over the run into `search->curve`.
void search_draw(Search *search, const History *history, const double *sizes, Evidence evidence);

// Judges a run's holder by its size at each checkpoint. `it` has all but its curve and its times, and the curve stays
// in `search->curve`.
Verdict search_judge(Search *search, const History *history, const double *sizes, Case it, bool on_stack);

// Sets the verdict and what follows from it and from the samples: the gain, the site and, if `search->curve` is the
// holder's, its history, which is scaled to end at its size or, if `counted`, its count.
void search_describe(Search *search, Holder *holder, Verdict verdict, Evidence evidence, bool counted);

// Adds it to the findings and returns the copy. If there is no room, it returns NULL and counts one that matters.
Holder *search_add(Search *search, const Holder *holder);

// Takes out a `part` that `holder` now tells of, which gets its gain and, if that is the graver, its verdict.
void search_absorb(Holder *holder, Holder *part);
static inline bool search_is_retracted(const Holder *holder) { return !holder->reason; }
