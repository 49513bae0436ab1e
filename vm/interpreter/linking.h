// Links instructions: turns the symbol that a bytecode names into an operation and its immediate.
//
// The translator links what is resolved already. The rest is emitted `unlinked`, with a provisional operation that
// uses the same registers, and links itself when it first runs; so errors and initializers come when the JVMS says.
#pragma once

#include "vm/base/symbol.h"
#include "vm/code/instruction.h"

typedef enum {
  LINK_UNRESOLVED,    // The instruction is unchanged.
  LINK_UNINITIALIZED, // It is filled in, but only the thread that is initializing its class may run it.
  LINK_COMPLETE,
} LinkState;

// What the symbol resolved to, as far as it applies.
typedef struct {
  LinkState state;
  Class *class; // For invokeinterface, the interface that it names.
  Field *field;
  Method *method;
  GcRef constant; // Valid until the next safepoint.
} Linked;

// Fills in `instruction`, which came from `bci` in `method`, from what is resolved already. Never collects or blocks.
Linked linking_fill(Instruction *instruction, const Method *method, uint32_t bci);

// Resolves what the bytecode names, and initializes its class if the bytecode does.
MUST_CHECK bool linking_resolve(Thread *t, Method *method, uint32_t bci);

// Sets the method's `leaf`, if it has one. A method that has code has been through this already.
void linking_find_leaf(Method *method);

// Makes `instruction` a call of exactly `callee`.
void linking_fill_direct_call(Instruction *instruction, Method *callee);

// Makes a provisional CAST or INSTANCE_OF the cheapest test for `class`.
void linking_fill_type_test(Instruction *instruction, const Class *class);

// Whether the signature-polymorphic method of this name is an operation of the interpreter, and which.
bool linking_handle_operation(Symbol name, Operation *out);

// Whether the invoke at `bci` gets its target from the class library (upcalls.h), and so takes an appendix.
bool linking_is_call_site(const Method *method, uint32_t bci);

// Whether no instance of `class` can have another type id.
bool linking_is_leaf_class(const Class *class);

bool linking_is_main(const Method *method);
