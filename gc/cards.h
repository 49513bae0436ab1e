// The collector's side of the card table. gc/barrier.h explains it.
#pragma once

#include "gc/blocks.h"

enum { GC_CARDS_PER_BLOCK = 1 << (GC_BLOCK_SHIFT - GC_CARD_SHIFT), GC_SLOTS_PER_CARD = 64 };

void gc_cards_start(void);

// Finds the next block at or after `*block` that has dirty cards, and forgets that it has. The caller cleans them.
bool gc_cards_take_block(GcBlock *block);

// For when no young object is left.
void gc_cards_clear(void);
