// A chain as people read it.
#pragma once

#include "profiler/leaks/findings.h"
#include "profiler/text.h"

#include <stdio.h>

enum { CHAIN_MAX_LINES = 12 };

typedef struct {
  Text label; // "static Shop.ORDERS", "Order.lines", "each value"
  Text type;  // Of what it leads to. The JDK's classes go without their packages.
  uint32_t repeats;
  bool suspect; // A field in the user's code that keeps the pile alive.
  bool piles_up;
  const char *thread; // As in ChainStep.
} ChainLine;

typedef struct {
  ChainLine lines[CHAIN_MAX_LINES];
  size_t count;
} ChainLines;

// The label of a step that is not to an element.
Text chain_text_label(const ChainStep *step);

// Folds each collection's insides into one line, and leaves out the middle of what is still too long.
void chain_text_fold(const Chain *chain, ChainLines *folded);

// The same for chains that read alike, though they may take different ways inside a collection. With `to_pile`, what
// comes after the pile does not count.
uint64_t chain_text_hash(const Chain *chain, bool to_pile);

// Prints the folded chain, indented, in a form fit for a terminal. `accused` marks the suspects.
void chain_text_print(const Chain *chain, bool accused, FILE *out);

// The one field or root that best names a chain: the last of the user's on the way to the pile.
Text chain_text_name(const Chain *chain);
