// Finished machine code, and the tables that lead from it back to register code.
//
// A machine frame lies on the C stack. From its stack pointer upward it has `slot_count` slots for values, a word for
// its Frame once that is published, and its return address. No register lasts through a call.
#pragma once

#include "vm/code/code.h"
#include "vm/compiler/x86_64/target.h"

// A Place below REGISTER_COUNT is a machine register, and one from there on a slot of the frame. In the tables of a
// site a value may also be one of these, plus an index.
enum {
  PLACE_CONSTANT = 0x4000, // In `constants`.
  PLACE_MIRROR = 0x8000,   // Of the class whose id is in `constants`.
  PLACE_VIRTUAL = 0xc000,  // One of the site's virtual objects.
  PLACE_INDEX_MASK = 0x3fff,
  BINDS_FIELD = 0x8000,
  MAX_SLOTS = 1024,
  SHORT_ARRAY_LENGTH = 64, // A new instance, or an array of no more elements, is young.
};

typedef enum __attribute__((packed)) {
  SITE_EXIT,     // The interpreter takes over, before the instruction; unless that has thrown.
  SITE_GUESS,    // The same, because a guess has failed.
  SITE_POLL,     // It goes on after a safepoint.
  SITE_ENTRY,    // The same, unless the stack is full.
  SITE_COMPLETE, // It goes on after the runtime has done the instruction.
  SITE_CALL,
} SiteKind;

// A place from which machine code calls the runtime, or Java. Its table is three counted lists:
//
//   the Places of all references
//   for each virtual object, the instruction that makes it
//   bindings: a register and a Place; or BINDS_FIELD | object << 4 | type, an offset and a Place
typedef struct {
  uint32_t offset; // Of the return address.
  uint32_t table;
  uint16_t index; // Of the instruction.
  SiteKind kind;
  bool catches; // The code after the call looks for an exception.
} Site;

typedef struct MachineCode {
  const uint8_t *start;
  const Code *code;
  struct Entry *entry;
  struct MachineCode *next; // Of the same Code.
  const int64_t *constants;
  const Site *sites; // In the order of their offsets.
  const uint16_t *tables;
  uint32_t size_bytes, table_bytes, site_count, slot_count;
  uint32_t wide_parameters; // A bit for each argument register. The others must be zero above 32 bits.
  bool takes_arguments;
  _Atomic bool withdrawn;
  _Atomic uint32_t failed_guesses;
} MachineCode;

// ---- code_space.c: the memory that holds machine code. It is never writable at the address where it runs.

enum { CODE_SPACE_BYTES = 128 << 20, CODE_UNIT_BYTES = 128 };
extern __attribute__((visibility("hidden"))) uint8_t code_space[];
extern __attribute__((visibility("hidden"))) MachineCode *code_space_owners[]; // By unit.

// Room for the code's `size_bytes`, or NULL if the space is full or the system forbids generated code.
const uint8_t *code_space_take(MachineCode *machine);
bool code_space_write(const MachineCode *machine, const uint8_t *bytes);
void code_space_free(const MachineCode *machine);

// The code that `address` is in, or NULL. Safe in a signal handler.
static inline MachineCode *code_space_find(uintptr_t address) {
  uintptr_t offset = address - (uintptr_t)code_space;
  return offset < CODE_SPACE_BYTES ? code_space_owners[offset / CODE_UNIT_BYTES] : NULL;
}

// ---- compiler.c

// The code for the ENTER at which the frame stands. If there is none, asks for it and returns NULL.
const MachineCode *compiler_find(const Frame *frame);

void compiler_note_failed_guess(MachineCode *machine, uint32_t index);

// Goes up whenever code is withdrawn.
extern uint32_t compiler_withdrawals;

// ---- build_calls.c

// Whether the method's leaf may touch a mapped file.
bool leaf_may_fault(const Method *method);

// ---- frames.c: what the stubs call. `sp` is the stack pointer of the machine frame that has called.

// The stub returns `value` through the return address at `through`.
typedef struct {
  uint64_t value;
  uintptr_t *through;
} Onward;

// The registers lie below the return address.
Onward frames_at_site(Thread *t, uintptr_t *sp);

// For a method that has no machine code. The arguments are in the thread.
Onward frames_call(Thread *t, uintptr_t *sp, Method *callee);

// ---- printing.c

void machine_code_print(const MachineCode *machine, uint32_t index, int64_t nanos);
