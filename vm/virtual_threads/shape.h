// What all saved stacks have in common that stopped at the same instructions: their frames, and which of their
// registers hold something.
#pragma once

#include "vm/runtime/heap/handle.h"

// Registers are counted from those of the frame below the outermost.
typedef struct Shape {
  struct Shape *next; // In its bucket.
  GcRef chunk;        // The StackChunk that stands for it in the heap, held weakly.
  uint32_t hash, frame_count, register_count, reference_count, primitive_count;
  uint32_t *starts;                  // By frame, its first register.
  uint32_t *references, *primitives; // Those registers, in order.
  size_t size_bytes;
  Frame frames[]; // From 1 on, outermost first, as on a JavaStack. They have no registers.
} Shape;

// Call it once, before any other.
void shapes_start(void);

// Stores in `chunk` the StackChunk for the frames (base, top] of the thread's stack, none of which marks a call from C.
// While that is reachable, so are the shape, the code of its frames and their classes.
MUST_CHECK bool shape_find(Thread *t, const Frame *base, const Frame *top, Handle chunk);

const Shape *shape_of(GcRef chunk);
