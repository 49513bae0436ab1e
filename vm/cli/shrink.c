// Bisection finds the shortest prefix of the steps that goes wrong. Its last step is needed, and is kept from then on;
// the same is done with the steps before it, until the kept ones go wrong alone. That takes a few trials for each step
// that matters, however many there are that do not.
//
// Failures are numbered through the run, so they can be chosen only once the collections are. Often none is needed.
#include "vm/cli/shrink.h"

// A run that died cannot say how many steps it had, so the first prefix grows until it goes wrong. If even a long one
// does not, the fault comes and goes.
enum { GROWTH = 8, LONGEST_PREFIX = 1 << 24 };

static bool shorten_prefix(Shrinking *shrinking, Selection *selection) {
  uint64_t untried = 0, wrong = selection->prefix;
  while (untried < wrong) {
    selection->prefix = untried == 0 || wrong == SELECT_ALL ? untried * GROWTH : (untried + wrong) / 2;
    Trial trial = selection->prefix > LONGEST_PREFIX ? TRIAL_NOT_MADE : shrinking->try(shrinking);
    if (trial == TRIAL_NOT_MADE)
      break;
    if (trial == TRIAL_WRONG)
      wrong = selection->prefix;
    else
      untried = selection->prefix + 1;
  }
  selection->prefix = wrong;
  return untried == wrong;
}

static bool shrink_selection(Shrinking *shrinking, Selection *selection) {
  while (shorten_prefix(shrinking, selection)) {
    if (selection->prefix == 0)
      return true;
    LIST_ADD(&selection->later, selection->prefix--);
  }
  return false;
}

bool shrink(Shrinking *shrinking) {
  shrinking->collections = (Selection){.prefix = SELECT_ALL};
  shrinking->failures = (Selection){0};
  if (shrinking->try(shrinking) != TRIAL_WRONG)
    shrinking->failures.prefix = SELECT_ALL;
  return shrink_selection(shrinking, &shrinking->collections) && shrink_selection(shrinking, &shrinking->failures);
}
