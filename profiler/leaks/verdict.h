// Tells a holder that grows from one that is merely large, by how its size has changed.
#pragma once

#include "profiler/leaks/findings.h"
#include "profiler/leaks/sample.h"

typedef enum { VERDICT_GROWING, VERDICT_UNDECIDED, VERDICT_STEADY } VerdictKind;

typedef struct {
  VerdictKind kind;
  const char *reason; // A phrase that lasts.
} Verdict;

const char *verdict_name(VerdictKind kind);

Verdict verdict_reach(Evidence evidence);

// Fills in all that the samples tell of a holder whose `retained_bytes` are set: how many they are, their commonest
// allocation, and how large it was at each time.
void verdict_describe(Scratch *scratch, Evidence evidence, Verdict verdict, Holder *holder);
