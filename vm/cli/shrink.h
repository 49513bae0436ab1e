// Finds the fewest forced collections and injected failures with which a schedule still goes wrong.
#pragma once

#include "gc/base/list.h"

#include <stdbool.h>

#define SELECT_ALL UINT64_MAX

// Some of a schedule's steps of one kind, which are numbered from 1: all up to `prefix`, and some later ones.
typedef struct {
  uint64_t prefix;
  LIST_OF(uint64_t) later; // Falling.
} Selection;

typedef enum { TRIAL_SOUND, TRIAL_WRONG, TRIAL_NOT_MADE } Trial;

typedef struct Shrinking {
  Selection collections, failures;
  Trial (*try)(struct Shrinking *self); // Runs the program with just those.
} Shrinking;

// Begins with all steps, and leaves the selections as in the last trial that went wrong. Returns false if it had to
// stop before it knew them to be the fewest. The caller frees the lists.
bool shrink(Shrinking *shrinking);
