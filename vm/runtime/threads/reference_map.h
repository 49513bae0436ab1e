// Which registers of a frame hold references.
#pragma once

#include "vm/code/code.h"
#include "vm/runtime/threads/java_stack.h"

// Visits those of the first `limit` registers that hold a reference before the frame's instruction runs.
void reference_map_visit(const Frame *frame, size_t limit, StackRootVisitor *visitor);

// For a frame that crosses between translations: clears the registers that count as references only in `to`. They are
// dead, and collections have not kept them up to date.
void reference_map_reconcile(const Frame *from, const Frame *to);

// Whether the frame's map has a reference in register `reg`, which may be beyond the frame.
bool reference_map_has(const Frame *frame, uint32_t reg);

// A register holds nothing if some path to the instruction has not written it, or nothing needs it any more.
typedef enum __attribute__((packed)) { HOLDS_NOTHING, HOLDS_PRIMITIVE, HOLDS_REFERENCE } RegisterContent;

// Says what each of the first `count` registers holds before the frame's instruction runs.
void reference_map_classify(const Frame *frame, uint32_t count, RegisterContent *contents);
