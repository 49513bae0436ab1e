// What the parts of the translator share.
//
// The translator walks the bytecode once, keeping an Operand for every local variable and stack entry. Each has a
// *home*, the register with its own number. Loading a local or a constant emits nothing: the new stack entry just says
// where its value can be read, and the instruction that consumes it reads it there. `iload a; iload b; iadd; istore c`
// thus becomes the one instruction `c = a + b`.
//
// An optimising translation is the same walk with more knowledge. Operands carry facts (a constant, a class, not null)
// across branches, calls are replaced by a walk of the callee's bytecode, and the result is cleaned up afterwards.
#pragma once

#include "gc/base/memory.h"
#include "vm/interpreter/linking.h"
#include "vm/interpreter/type_profile.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/translator/node.h"

enum {
  SPARE_REGISTERS = 4, // Above max_stack: an appendix, and temporaries within one bytecode.
  LAST_GENERATION = 12,
  LOOP_ROUNDS_PER_CALL = 4, // How much more often than a method a loop must run to be hot.
};

typedef struct {
  uint64_t bits;    // If `constant`. For a reference, the GcRef: nothing moves during a translation.
  Class *class;     // Unless null, it is an instance of this class.
  uint16_t source;  // The register to read. It is never on the operand stack above this operand's home.
  BasicType type;   // TYPE_VOID if unknown, and in the second half of a long or a double.
  bool pending : 1; // Its home has not been written. A pending number or null has no source either.
  bool constant : 1;
  bool non_null : 1;
  bool exact : 1; // Of no subclass of `class`.
  uint8_t stable; // Of a constant array: through how many dimensions its elements, once set, never change.
} Operand;

// A place where paths join.
typedef struct {
  Node *label;
  Operand *state; // What is known on all the paths so far; NULL until there is one.
  uint32_t top;
  uint16_t bci;
  bool is_loop : 1, is_handler : 1;
  bool done : 1;
} Block;

// The blocks of a method. A subroutine is translated afresh at each jsr, and gets a region of its own for that.
typedef struct Region {
  Block *blocks;
  uint32_t cursor; // No block before this one is waiting.
  struct Region *outer;
  uint32_t entry_bci, return_bci;
} Region;

// The translation of one method's body, the root's or an inlined one.
typedef struct Activation {
  Method *method;
  MethodProfile *profile; // NULL in a quick translation, unless it is exact.
  struct Activation *caller;
  uint32_t depth;
  uint32_t locals, lock, stack; // The first register of each part of its frame.
  uint32_t bci;
  uint16_t scope;
  uint16_t outer_catch; // The handlers beyond its own exception table.
  Block *exit;          // Where an inlined method's returns go.
  BasicType exit_type;  // What they leave there.

  uint64_t stored_locals;     // A bit for each that is ever stored to. Those past 63 count as stored.
  uint16_t *block_at;         // By bci: 1 + the index of the block that starts there.
  bool *catches_change;       // By bci.
  uint16_t *last_catches;     // By row of the exception table: the Catch last made for it.
  const uint16_t **page_rows; // See index_handlers.
  Block *fresh_blocks;
  uint32_t block_count;
  Region *region;
  Operand *entry_state;
  const uint16_t *ends_of_locals; // NULL until a retreat needs it.
  bool is_irregular;              // No block of it may assume anything.

  float weight;   // Of its entry.
  uint32_t tally; // Of the current stretch of its bytecode.
} Activation;

// A constant object, and an instruction that loads it from no register.
typedef struct {
  GcRef object;
  const Node *load;
} Origin;

typedef struct {
  Program program;
  uint32_t generation;
  bool failed;
  bool retry;     // It failed, and has learned how not to.
  bool resumable; // A frame can enter it at any bytecode.
  bool may_rely;  // The root has no subroutines, in whose copies a frame could not be resumed.

  Activation *activation;
  Operand *operands; // By home.
  uint32_t top;      // The first free register.
  bool reachable;
  float weight; // For the nodes emitted now.
  bool counted; // This stretch of code has a COUNT_DOWN already.
  bool paused;  // An instruction that pauses has had no retreat after it yet.
  uint16_t first_catch;
  size_t subroutine_budget;
  LIST_OF(Origin) origins;
} Translator;

static inline bool optimizing(const Translator *x) { return x->generation >= GENERATION_OPTIMIZED; }
static inline bool profiling(const Translator *x) { return x->generation == GENERATION_PROFILING; }

static inline bool is_int(BasicType type) {
  return type != TYPE_FLOAT && type != TYPE_REFERENCE && type_slot_count(type) == 1;
}

// Such a constant needs no register. Any other object does, because code holds no heap address.
static inline bool is_literal(const Operand *operand) {
  return operand->constant && (operand->type != TYPE_REFERENCE || operand->bits == GC_NULL);
}

static inline bool is_null(const Operand *operand) { return is_literal(operand) && operand->type == TYPE_REFERENCE; }

// ---- operands.c

// These append an instruction at the current bytecode. The last has it read the operand as its a.
Node *emit_code(Translator *x, Instruction code);
static inline Node *emit_node(Translator *x, Operation operation) {
  return emit_code(x, (Instruction){.operation = operation});
}
Node *emit_on(Translator *x, Operation operation, Operand *a);

// Sets `top`, and makes the frame large enough.
void raise_top(Translator *x, uint32_t top);

// The result of `operand_pop` stays valid until the next push.
Operand *operand_pop(Translator *x);
Operand *operand_push(Translator *x, Operand value);
void push_constant(Translator *x, BasicType type, uint64_t bits);

// Makes the next stack entry the result of `node`.
Operand *push_result(Translator *x, Node *node, BasicType type);

// A register from which the operand can be read.
uint16_t operand_use(Translator *x, Operand *operand);

// Whether the operand is a constant that 32 bits of an immediate can hold.
bool fits_immediate(const Operand *operand);

// Writes the operand to its home if that is pending; or all from `first` to the top.
void operand_settle(Translator *x, Operand *operand);
void settle_from(Translator *x, uint32_t first);

// Stops other operands from reading register `reg`, which is about to change.
void release_register(Translator *x, uint32_t reg);

void load_local(Translator *x, uint32_t index, BasicType type);
void store_local(Translator *x, uint32_t index);

// Copies the top `count` slots to `depth` slots further down: the dup instructions.
void operand_duplicate(Translator *x, uint32_t count, uint32_t depth);

// Record a fact about a value, in all the operands that hold it.
void learn_non_null(Translator *x, const Operand *operand);
void learn_class(Translator *x, const Operand *operand, Class *class, bool exact);

// Records that `load`, whose result is on top of the stack, always gives `object`.
void know_result(Translator *x, const Node *load, GcRef object);

// Tells the last instruction which stack entries are gone.
void trim_last(Translator *x);

// ---- control_flow.c

// Finds the blocks and the size of the locals of an activation whose `method` and `locals` are set.
void scan_method(Translator *x, Activation *a);

// Translates every block that can be reached from the start of the current activation.
void translate_body(Translator *x);

Block *block_at(const Translator *x, uint32_t bci);

// Adds the current state to the block's, and returns its label. The operands must be settled.
Node *block_arrive(Translator *x, Block *block);
void block_jump(Translator *x, Block *block);

// The same where the operands below `first` are alike on all paths, and so may stay pending.
void block_jump_from(Translator *x, uint32_t first, Block *block);

// Goes on from a block that is not in the bytecode, if anything has arrived there.
void block_continue_at(Translator *x, Block *block);

void call_subroutine(Translator *x, uint32_t entry_bci, uint32_t return_bci);
void return_from_subroutine(Translator *x, uint32_t local);

// Marks the nodes from `label` on as the start of a handler, to be moved out of the way.
void end_catch(Translator *x, Node *label);
uint16_t add_catch(Translator *x, ClassFile *file, uint16_t catch_type, Node *label, uint16_t next);

// ---- counters.c

// Opens the root method, or a loop of it, to frames that cross over; and in unoptimised code counts towards the next
// generation.
void count_entry(Translator *x);
void count_loop(Translator *x);

// In optimised code: counts towards machine code, and lets a frame go over to that.
void count_for_compiler(Translator *x, uint32_t runs_per_call);

// Starts a stretch of bytecode that runs as often as tally `index` says: counts it, or takes the weight from it.
void count_stretch(Translator *x, uint32_t index);

// The same after the branch at `bci`, which is `node`, and tells the node how often it is taken.
void count_branch(Translator *x, Node *node, uint32_t bci);

// Has the method translated again if this place, which the optimiser knows too little about, turns out to be hot.
void count_ignorance(Translator *x);

// Emits the counting of a receiver if the site's rows are exact or `wanted`.
void count_receiver(Translator *x, Operand *receiver, bool wanted);

// ---- retreats.c

bool has_subroutines(const Method *method);

// Emits a retreat to `bci` of the innermost activation that is left, with the operands as they are now.
Node *emit_retreat(Translator *x, Activation *innermost, uint32_t bci);

// These emit one if `paused`: for the current bytecode, or for the one after the call that `caller` is making.
void retreat_before_bytecode(Translator *x);
void retreat_after_call(Translator *x, Activation *caller);

// Notes that what is emitted next stands in for a call.
void note_reliance(Translator *x);

// In a resumable translation: puts every operand in its home, and opens the current bytecode to frames.
void emit_resumption(Translator *x);

// ---- bytecodes.c

void translate_bytecode(Translator *x);

// Pops an object, and emits an instruction that throws if it is null.
Node *consume_object(Translator *x, Operation operation);

// Fills in a provisional instruction, or marks it unlinked.
Linked link_node(Translator *x, Node *node);

// ---- arithmetic.c

// Pop their operands and push the result, which they compute now if the operands are constants.
void translate_unary(Translator *x, Operation operation, BasicType result);
void translate_binary(Translator *x, Operation operation, BasicType result);

// Keeps the bits of the top operand and changes its type.
void operand_reinterpret(Translator *x, BasicType type);

// Cuts the top operand down to the range of `type`, unless it is known to lie within it.
void operand_narrow(Translator *x, BasicType type);

// Handles the bytecodes from iadd to dcmpg, other than iinc, and the conditional branches.
void translate_arithmetic(Translator *x, Opcode opcode);
void translate_condition(Translator *x, Opcode opcode);

// ---- objects.c

void translate_field(Translator *x, Opcode opcode);
void translate_array_load(Translator *x, BasicType type);
void translate_array_store(Translator *x, BasicType type);
void translate_allocation(Translator *x, Opcode opcode);
void translate_ldc(Translator *x, uint32_t index);
void translate_type_test(Translator *x, Opcode opcode);

// Pops an object and pushes whether it is an instance of `class`.
void translate_instance_of(Translator *x, Class *class);
void push_mirror(Translator *x, Class *class);
void check_not_null(Translator *x, Operand *operand);

// ---- calls.c

void translate_invoke(Translator *x, Opcode opcode);

// ---- intrinsics.c

// Replaces a call of `callee`, whose arguments are on the stack, by instructions of its own, if there are such.
bool translate_intrinsic(Translator *x, Method *callee);

// ---- translate.c

// Translates the body of `method` with its arguments in the registers from `locals`. `exit` is NULL for the root.
void translate_activation(Translator *x, Method *method, uint32_t locals, Block *exit, BasicType exit_type);
void translate_return(Translator *x);

// Notes that the code depends, with no guard, on a method whose class nothing else may keep loaded.
void hold_class_of(Translator *x, Method *method);

// Notes that what is emitted next is right only while something holds of `method`, so that `code_cache_withdraw` can
// find the code by its scopes. Inlining does this by itself. It needs `may_rely`, and comes before the bytecode has any
// effect.
void rely_on(Translator *x, Method *method);
