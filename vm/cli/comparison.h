// Compares what runs of a program print on one stream, and learns from undisturbed runs which parts vary by themselves.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Comparison Comparison;

// `file` holds what the first undisturbed run printed. The order of lines is not held against a program with threads.
Comparison *comparison_new(int file, bool has_threads);
void comparison_free(Comparison *comparison);

// The first two lines that should agree and do not, counted from 1. One of them is 0 if a line is missing or extra.
typedef struct {
  bool found;
  uint64_t expected_line, actual_line;
} Difference;

Difference comparison_check(Comparison *comparison, int file);

// Sets aside whatever another undisturbed run's output differs in. Returns whether any of that was news.
bool comparison_learn(Comparison *comparison, int file);

// For output of which there is always news: from now on it need only have the lines that have never varied.
void comparison_relax(Comparison *comparison);

typedef struct {
  uint64_t size_bytes, compared_bytes; // Of the first run's output.
  uint64_t varying_lines;
  bool varies, order_varies;
} Coverage;

Coverage comparison_coverage(Comparison *comparison);
