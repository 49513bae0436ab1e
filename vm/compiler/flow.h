// What holds at each instruction of optimised register code: which registers have values, of what kind, and which of
// those are still needed.
#pragma once

#include "gc/base/bump.h"
#include "vm/classfile/descriptor.h"
#include "vm/code/register_set.h"

// Before one instruction runs.
typedef struct {
  RegisterSet references, primitives; // On every path to here, the last write was of this kind.
  RegisterSet wide;                   // On some path it was of 64 bits.
  RegisterSet live;                   // It has a value that the interpreter may yet read, if it takes over from here.
  int32_t monitor_count;              // How many more the frame has entered than left.
  bool reached;
  bool merges; // More than one jump or instruction leads here.
} Point;

typedef struct {
  const Code *code;
  Instruction *instructions; // A copy, since other threads go on linking the original.
  Point *points;
} Flow;

Flow flow_analyze(const Code *code, Bump *memory);

static inline ResultKind point_kind(const Point *point, uint32_t reg) {
  return set_has(&point->references, reg) ? RESULT_REFERENCE
         : set_has(&point->wide, reg)     ? RESULT_WIDE
                                          : RESULT_PRIMITIVE;
}

// The index of the instruction that `branch`, one of the flow's own, leads to.
static inline uint32_t flow_target(const Flow *flow, const Instruction *branch) {
  return (uint32_t)(instruction_target(branch) - flow->instructions);
}

// Adds the registers that the handlers of the instruction need.
void flow_add_caught(const Flow *flow, uint32_t index, RegisterSet *set);

// What each register from a call's `a` holds. The second half of a long or a double is RESULT_NONE.
typedef struct {
  uint32_t count;
  ResultKind kinds[MAX_ARGUMENT_SLOTS + 2];
} Arguments;

void flow_arguments(const Flow *flow, uint32_t index, Arguments *out);
