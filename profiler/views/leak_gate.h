// What the user has said is no leak: fields to ignore, and a least size.
#pragma once

#include "gc/base/list.h"
#include "profiler/leaks/findings.h"

typedef struct {
  char *text;
  bool matched;
} LeakPattern;

// A zeroed gate leaves nothing out.
typedef struct {
  LIST_OF(LeakPattern) patterns;
  uint64_t min_bytes;
  bool of_build_tool; // Leaves out what the project's code had no part in: a tool fills caches up to its last step.
} LeakGate;

#define LEAK_GATE_TOOLS_OWN "the build tool's own"

// Whether a class is one of Maven's or Gradle's.
bool leak_gate_is_build_tool(const char *class_name);

// A pattern is `Class.field`, with or without its package and outer classes, in which `*` stands for anything.
void leak_gate_add(LeakGate *gate, const char *pattern);

// Adds the patterns in a file, one a line, where # begins a comment. Returns NULL, or why it could not.
const char *leak_gate_add_file(LeakGate *gate, const char *path);

// The pattern that leaves a holder out, LEAK_GATE_TOOLS_OWN, or NULL. It notes every pattern that matches.
const char *leak_gate_pattern_for(LeakGate *gate, const Holder *holder);

// Descriptors and threads are never too small, since their size is not what runs out.
bool leak_gate_is_too_small(const LeakGate *gate, const Holder *holder);

void leak_gate_free(LeakGate *gate);
