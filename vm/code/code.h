// A translation of one method, with the tables that lead from its instructions back to the bytecode.
#pragma once

#include "vm/code/instruction.h"

#include <stdatomic.h>

enum {
  MAX_REGISTERS = UINT16_MAX,    // In one frame: locals, operand stack and a few spare.
  MAX_OPTIMIZED_REGISTERS = 256, // In optimised code, so that a set of them is small.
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

// A Java method within a translation. Scope 0 is the translated method. The code relies on the others: they are
// inlined, or something else stands in for them.
typedef struct {
  Method *method;
  int32_t caller; // A scope, or NO_SCOPE.
  uint16_t caller_bci;
  // The entry of a constant method handle, which may change its form and so let this class unload. A frame of the code
  // keeps the class loaded; with no frame, the code goes when the class does. No instruction is in such a scope.
  bool held;
  uint8_t locals; // Its first register.
} Scope;

// Where an instruction came from.
typedef struct {
  uint16_t bci, scope;
  uint16_t first_catch; // The handlers that cover it, or NO_CATCH.
  uint16_t top;         // Afterwards, nothing needs this register or any above it.
} Position;

// An exception handler, in a list that runs from the innermost outward and through all scopes.
typedef struct {
  ClassFile *file;     // Whose constant pool `catch_type` refers to.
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

// How to get a local or a stack entry of the bytecode, at a Retreat: by the instruction that would put it in its home.
typedef struct __attribute__((packed)) {
  union {
    int64_t wide;
    struct {
      int32_t x, y;
    };
  };
  Operation operation; // CONSTANT, MIRROR, CLASS_CONSTANT, GET_32 of a static field, or MOVE.
  uint8_t home;
  uint8_t source; // Of a MOVE. It may hold nothing, on a path where the value is dead.
} SavedValue;

// A place where a frame can leave withdrawn code, and go on unoptimised at `bci` of `scope`. Every way to the
// instruction has the same values. The locals of scope 0 are not listed, since they are always in their homes.
typedef struct {
  const SavedValue *values;
  uint32_t index; // Of the instruction.
  uint16_t value_count, scope, bci;
} Retreat;

struct Code {
  Method *method;
  Code *next; // In the list of all code.
  const Position *positions;
  const Scope *scopes;
  const Catch *catches;
  const Crossing *crossings;
  const Retreat *retreats;            // In the order of their instructions.
  struct ReferenceMap *reference_map; // Made when a collection first meets the code.
  struct ReferenceMap *written_map;   // Made when a frame of the code is first put away.
  struct Compiled *compiled;          // Its machine code, once it is hot enough.
  uint32_t instruction_count, scope_count, crossing_count, retreat_count, register_count, size_bytes;
  uint8_t generation;
  bool has_unloadable_scope;
  bool withdrawn;       // No call enters it, and its frames must leave at their next Retreat.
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

// Whether the instruction can run Java code or wait for another thread, and then go on.
static inline bool instruction_pauses(const Instruction *ip) {
  return ip->unlinked || operation_is(ip->operation, NEW_FRAME) || ip->operation == DO_MONITOR_ENTER ||
         ip->operation == DO_CONSTRUCTED;
}
