// A heap for one test, which runs in a process of its own: one mutator, a few roots and a few types.
#pragma once

#include "gc/gc.h"

enum { KB = 1 << 10, MB = 1 << 20, TEST_ROOTS = 16 };

typedef struct {
  GcMark mark;
  GcRef next, other;
  uint64_t value;
} Node;

typedef struct {
  GcMark mark;
  GcRef referent, pending, inactive;
} Reference;

extern GcMutator mutator;
extern GcRef roots[TEST_ROOTS], weak_roots[TEST_ROOTS];
extern GcTypeId node_type, bytes_type, array_type;
extern GcCollection last_young, last_full;

// The verifier is on, unless the test plants damage and so passes `false`.
void test_start(GcConfig config, bool verify);

static inline Node *node(GcRef object) { return gc_address(object); }
static inline Reference *reference(GcRef object) { return gc_address(object); }
static inline GcRef *elements(GcRef array) { return gc_array_elements(array); }

GcRef new_node(uint64_t value);
GcRef new_bytes(int32_t length);
GcRef new_array(int32_t length);
GcTypeId define_reference(GcKind kind);

// Puts `count` nodes in front of the list in `*root`, each valued one more than the next.
void grow_list(GcRef *root, size_t count);
// Asserts that the values count down to 1, and returns the first.
uint64_t checked_length(GcRef list);

void collect_young(void);
void collect_full(void);

// Makes a fatal error end the process with this status if its message contains `words`.
enum { FATAL_STATUS = 42 };
void expect_fatal(const char *words);
