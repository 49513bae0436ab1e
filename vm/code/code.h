// A translation of one method, with the tables that lead from its instructions back to the bytecode.
#pragma once

#include "vm/code/instruction.h"

#include <stdatomic.h>

enum {
  MAX_REGISTERS = UINT16_MAX, // In one frame: locals, operand stack and a few spare.
  NO_SCOPE = -1,
  NO_CATCH = 0,
  METHOD_ENTRY_BCI = -1,
};

// A method is translated again each time it has proved hot enough to repay more work.
enum {
  GENERATION_QUICK,     // Counts only its calls and loops.
  GENERATION_PROFILING, // Also counts its branches and receivers.
  GENERATION_OPTIMIZED, // This and each later one uses all that is known by then.
};

// A Java method within a translation. Scope 0 is the translated method, and the others are inlined.
typedef struct {
  Method *method;
  int32_t caller; // A scope, or NO_SCOPE.
  uint16_t caller_bci;
  // The entry of a constant method handle, which may change its form and so let this class unload. A frame of the code
  // keeps the class loaded; with no frame, the code goes when the class does. No instruction is in such a scope.
  bool held;
} Scope;

// Where an instruction came from.
typedef struct {
  uint16_t bci, scope;
  uint16_t first_catch; // The handlers that cover it, or NO_CATCH.
  uint16_t top;         // Afterwards, nothing needs this register or any above it.
} Position;

// An exception handler, in a list that runs from the innermost outward and through all scopes.
typedef struct {
  Class *holder;       // Whose constant pool `catch_type` refers to.
  uint16_t catch_type; // 0 catches everything.
  uint16_t next;
  uint32_t target; // The index of an instruction.
} Catch;

// A place where a running frame can cross to another translation: the start of the method or of one of its loops. All
// translations keep the same values in the same registers there.
typedef struct {
  int32_t bci;
  uint32_t index;
  bool exit_only;
} Crossing;

struct Code {
  Method *method;
  Code *next; // In the list of all code.
  const Position *positions;
  const Scope *scopes;
  const Catch *catches;
  const Crossing *crossings;
  struct ReferenceMap *reference_map; // Made when a collection first meets the code.
  uint32_t instruction_count, scope_count, crossing_count, register_count, size_bytes;
  uint8_t generation;
  bool has_unloadable_scope;
  bool on_stack;        // During a sweep.
  _Atomic bool claimed; // By the one thread that may make its successor.
  int32_t calls_left;   // On its COUNT_DOWN, at the last sweep.
  Instruction instructions[];
};

static inline Position code_position(const Code *code, const Instruction *ip) {
  return code->positions[ip - code->instructions];
}

// The method whose bytecode the instruction came from.
static inline Method *code_method_at(const Code *code, const Instruction *ip) {
  return code->scopes[code_position(code, ip).scope].method;
}
