// Runs register code.
#pragma once

#include "vm/code/instruction.h"

enum { MAX_FUSED = 4 }; // The most instructions that one handler runs.

// Runs from the top frame's `ip` until an EXIT instruction.
void interpreter_run(Thread *t);

// The handler for this instruction alone.
Handler *interpreter_handler(const Instruction *instruction);

// Gives each of `count` instructions the handler, fused or not, that reaches the end in the fewest dispatches.
void interpreter_fuse(Instruction *instructions, uint32_t count);

// The handler that moves a frame into its method's newest translation, at a Crossing.
Handler *interpreter_crossing_handler(void);

// The handler that takes a frame out of withdrawn code, at a Retreat.
Handler *interpreter_retreat_handler(void);

// Changes the handler of an instruction that other threads may be running. That of a retreat stays.
void interpreter_set_handler(Instruction *instruction, Handler *handler);

// Computes an operation that FOLDS: its result, or for a branch whether it is taken. So the translator needs no
// arithmetic of its own.
uint64_t interpreter_evaluate(Operation operation, uint64_t a, uint64_t b);

// A frame that returns to the first of these two instructions leaves its result in register 0, and `interpreter_run`
// returns.
extern const Instruction interpreter_return_to_c[2];
