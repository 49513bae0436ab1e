// Chooses the *piles*: the holders that a report is about. Each byte of the heap is in the nearest one above it, or in
// none.
#pragma once

#include "profiler/leaks/verdict.h"

enum { PILES_LEAST_BYTES = 64 << 10, PILES_LEAST_SAMPLES = 8 };

typedef struct Pile {
  Place *place;
  struct Pile *outer;            // The nearest pile above it, or NULL.
  Reading readings[HISTORY_MAX]; // At each checkpoint.
  double sizes[HISTORY_MAX];     // Their sizes, without the piles inside it.
  Evidence evidence;
  Verdict verdict;

  // These are for holders.c.
  uint8_t colour;    // 0 unless it is measured.
  struct Pile *twin; // The pile that holds the same objects and speaks for both, or NULL.
  Holder *holder;    // What was found of it, or NULL.
} Pile;

struct Search;

// Finds the piles of a search whose samples have their places, and judges them.
void piles_find(struct Search *search);

// Whether it is the many threads of a dump.
bool piles_is_threads(const struct Search *search, const Place *place);

// The pile that a place is in, or NULL.
Pile *piles_pile_of(const Place *place);

// Whether the objects in a pile have changed lately while their number has not.
bool piles_is_in_use(const struct Search *search, const Pile *pile);

// Adds a holder for all that is in no pile that counts, if that has gained much.
void piles_judge_the_rest(struct Search *search);
