// Compiled into interpreter.c to count the straight runs of optimised instructions that a program executes. At exit it
// appends a line for each to the file that TRACE_FILE names: the count, then the instructions' names.
#pragma once

#include "vm/interpreter/listing.h"
#include "vm/runtime/threads/thread.h"

#include <stdlib.h>
#include <string.h>

enum { TRACE_MAX_RUN = 40, TRACE_SLOTS = 1 << 20 };

typedef struct {
  const Instruction *first;
  uint32_t length;
  uint64_t count;
  Instruction *copy; // The code may be freed before the end.
} TraceRun;

// Threads race on it, which costs a few counts.
static TraceRun trace_runs[TRACE_SLOTS];

static void trace_count(const Instruction *first, uint32_t length) {
  size_t slot = ((uintptr_t)first / sizeof *first * TRACE_MAX_RUN + length) * 2654435761U % TRACE_SLOTS;
  while (trace_runs[slot].first && (trace_runs[slot].first != first || trace_runs[slot].length != length))
    slot = (slot + 1) % TRACE_SLOTS;
  if (!trace_runs[slot].first)
    trace_runs[slot] =
        (TraceRun){first, length, 0, memcpy(malloc(length * sizeof *first), first, length * sizeof *first)};
  trace_runs[slot].count++;
}

static inline void trace_instruction(const Thread *t, const Instruction *ip) {
  static _Thread_local const Instruction *first;
  static _Thread_local uint32_t length;
  if (length && ip == first + length - 1) // It has deferred to another handler.
    return;
  if (length && ip == first + length && length < TRACE_MAX_RUN && !operation_is(ip[-1].operation, LEAVES | ENDS)) {
    length++;
    return;
  }
  if (length)
    trace_count(first, length);
  first = ip;
  length = t->stack.top && t->stack.top->code && t->stack.top->code->generation >= GENERATION_OPTIMIZED;
}

__attribute__((destructor)) static void trace_write(void) {
  const char *path = getenv("TRACE_FILE");
  FILE *out = path ? fopen(path, "a") : NULL;
  for (const TraceRun *run = trace_runs; out && run < trace_runs + TRACE_SLOTS; run++) {
    if (!run->copy)
      continue;
    fprintf(out, "%zu", (size_t)run->count);
    for (uint32_t i = 0; i < run->length; i++) {
      fputc(' ', out);
      instruction_print_name(&run->copy[i], out);
    }
    fputc('\n', out);
  }
  if (out)
    fclose(out);
}

#define TRACE_INSTRUCTION trace_instruction
