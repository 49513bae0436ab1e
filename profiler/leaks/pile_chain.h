// The one chain that stands for a pile.
#pragma once

#include "profiler/leaks/piles.h"

// The chain from the root through a pile to where most of its bytes are. A NULL pile stands for the samples that are in
// none, of which there must be some.
Chain pile_chain(Scratch *scratch, const Piles *piles, const Pile *pile);
