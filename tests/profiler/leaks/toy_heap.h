// A heap of a few C types, for the tests of the leak finder.
#pragma once

#include "profiler/leaks/finder.h"

#include <criterion/criterion.h>

enum { NODE_NEXT = 8, NODE_DATA = 12, NODE_BYTES = 16, REFERENT = 8, TOY_ROOTS = 4 };

typedef struct {
  GcMutator mutator;
  GcTypeId node, bytes, array, weak, soft;
  GcRef globals[TOY_ROOTS]; // Named "global 0" and so on.
  GcRef local;              // A root on the stack.
} Toy;
extern Toy toy;

void toy_start(void);

GcRef toy_bytes(int32_t length);

// Allocates that much and drops it.
void toy_churn(size_t size_bytes);

// Puts a node at the head of the list in `root`, with an array of `data_bytes` unless that is 0.
void toy_push(GcRef *root, int32_t data_bytes);

const Findings *toy_search(void);

// The names of a chain's steps, joined by spaces. The text lasts until the next call.
const char *toy_chain(const Holder *holder, size_t index);
