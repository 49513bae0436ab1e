// The frames that a method declares (JVMS 4.7.4), and the type state that the checker carries from one to the next.
#pragma once

#include "vm/runtime/verifier/verification_type.h"

// The locals of a frame, as a list from the last to the first. Frames share the part that they have in common.
typedef struct LocalNode {
  VerificationType type;
  uint32_t end_slot;          // The first slot after this local.
  bool this_is_uninitialized; // In this local or an earlier one.
  const struct LocalNode *previous;
} LocalNode;

typedef struct {
  const LocalNode *locals; // NULL for none.
  const VerificationType *stack;
  uint32_t stack_size;
  uint32_t matched_version; // That of the state whose locals were last found to match.
} MapFrame;

// What is known of each byte of the code.
typedef struct {
  MapFrame *frame;       // The one declared here, or NULL.
  uint16_t first_opened; // 1 + the index of a handler whose range starts here, or 0.
  bool is_instruction;
} CodePoint;

typedef struct {
  VerificationType type, declared; // The latter as in the frame last entered.
  bool changed;
} Local;

typedef struct {
  Verification *verification;
  Arena arena; // For all that is needed while the method is checked.
  CodePoint *points;

  VerificationType *stack;
  uint32_t stack_size;
  bool this_is_uninitialized;

  Local *locals;
  const LocalNode *declared; // The locals of the frame last entered.
  uint32_t *changed_slots, changed_count;
  uint32_t uninitialized_locals;
  uint32_t version; // Grows whenever a local changes.
} TypeState;

// Reads the method's frames into `points`, whose `is_instruction` the caller has set, and enters the initial frame.
MUST_CHECK bool stack_map_start(TypeState *state);

// Makes the state that of `frame`.
void stack_map_enter(TypeState *state, const MapFrame *frame);

void stack_map_set_local(TypeState *state, uint32_t slot, VerificationType type);

// Checks that control may pass to `target_bci` with the state's locals and this stack.
MUST_CHECK bool stack_map_match(TypeState *state, int64_t target_bci, const VerificationType *stack,
                                uint32_t stack_size);
