// What the rest of the compiler knows of x86-64.
//
// r15 is the thread. rax and rdx are never allocated: any node may use them, so none needs a particular register. A
// call passes the Method in rax, its first slots in ARGUMENT_REGISTERS and the rest in the thread, and gets its result
// in rax.
#pragma once

#include "vm/runtime/threads/thread.h"

typedef int32_t Place;

// clang-format off
enum {
  NOWHERE = -1,
  RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
  XMM0,
  XMM15 = XMM0 + 15, // Never allocated.
  REGISTER_COUNT,
};
// clang-format on

enum { ARGUMENT_REGISTER_COUNT = 8, SPARE_REGISTER = RDX };
#define ARGUMENT_REGISTERS \
  { RSI, RDI, RCX, RBX, R8, R9, R10, R11 }

// Sets of registers.
enum {
  GENERAL_REGISTERS = 0xffff & ~(1 << RAX | 1 << RDX | 1 << RSP | 1 << R15),
  FLOATING_REGISTERS = 0x7fff << XMM0,
  KEPT_BY_C = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14,
};

// ---- stubs.c

// Whether this processor has the instructions that the code uses: AVX, BMI1, BMI2 and LZCNT.
bool target_is_supported(void);

// Runs machine code with the thread's arguments. The code returns to `stub_entered`.
uint64_t stub_enter(Thread *t, const uint8_t *start);
extern const uint8_t stub_entered[];

// The `entry` of a method that has a leaf.
void stub_leaf(void);

// Saves every register, and calls `frames_at_site`.
void stub_site(void);

// These two change only rax and rdx. The first is the write barrier for the old field at rax, which holds a young
// object; edx is how many elements its array has from there on, or 0. The second sets the zero flag if the Class in rax
// is a subtype of that in rdx.
void stub_barrier(void);
void stub_subtype(void);

// For a signal's context. The first gives its instruction. The second has it call `stub_site`, to return to `address`.
// The third has the leaf that the frame at `sp` called decline.
uintptr_t context_instruction(const void *context);
void context_call_site(void *context, uintptr_t address);
void context_decline(void *context, Thread *t, const uintptr_t *sp);
