// Spells out the path to a place as a chain.
#pragma once

#include "profiler/leaks/search.h"

// The chain to `place` and on to where most of its bytes are, or with `soft` its softly held ones. Objects pile up at
// `pile`, which may be NULL.
Chain chains_through(Search *search, const Place *place, const Place *pile, bool soft);

// The chain that ends at `place`, or with a step of an inroad.
Chain chains_to(Search *search, const Place *place, const Place *pile);
Chain chains_across(Search *search, const Inroad *inroad);

// Adds a step to the end of a chain that was made here. There is room for two.
void chains_extend(Search *search, Chain *chain, StepKind kind, const char *name, const char *type);

// Adds a chain to a holder, or if one there reads alike, its `samples` to that one's.
void chains_add(Search *search, Holder *holder, Chain chain);

// Threads get their names last, so that until then the chains from those of a pool are alike.
void chains_name_threads(Search *search, const Holder *holder);
