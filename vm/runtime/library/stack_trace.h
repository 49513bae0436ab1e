// The stack traces of throwables.
#pragma once

#include "vm/runtime/classes/class.h"
#include "vm/runtime/heap/handle.h"

// Records the thread's stack in `throwable`, as Throwable.fillInStackTrace does, without calling Java. It leaves out
// the frames that construct the throwable. Throws OutOfMemoryError if there is no room for the record.
MUST_CHECK bool throwable_fill_stack_trace(Thread *t, Handle throwable);

// Gives `throwable` room for a short trace now, so that `throwable_refill_stack_trace` can work with a full heap.
MUST_CHECK bool throwable_reserve_stack_trace(Thread *t, Handle throwable);

// Records as much of the thread's stack as fits in the reserved room. Never collects.
void throwable_refill_stack_trace(const Thread *t, GcRef throwable);

// A place in a Java method. It stays valid whatever becomes of the version of the class that was running.
typedef struct {
  const Method *method;
  int32_t line;
} TracePoint;

static inline TracePoint trace_point_at(const Method *method, uint32_t bci) {
  return (TracePoint){&method->holder->methods[method_index(method)], method_line_number(method, bci)};
}

// Stores in `out` a new StackTraceElement[] for `points`, whose classes the caller keeps alive.
MUST_CHECK bool stack_trace_elements_new(Thread *t, const TracePoint *points, uint32_t count, Handle out);

// Fills in the fields of a StackTraceElement.
MUST_CHECK bool stack_trace_element_fill(Thread *t, Handle element, TracePoint point);

// The same for a whole array of them, from the value of Throwable.backtrace.
MUST_CHECK bool stack_trace_elements_fill(Thread *t, Handle elements, Handle backtrace);

// The method that made `throwable`, and where. NULL if that is unknown, or is one that stack traces hide.
Method *throwable_origin(GcRef throwable, uint32_t *bci);

typedef struct {
  TracePoint *points; // For the caller to free.
  uint32_t count;
} Trace;

// Up to `max_depth` frames of a thread, while the world is stopped. New handles in `scope` keep their classes loaded.
Trace stack_trace_capture(HandleScope *scope, const Thread *thread, uint32_t max_depth);

// Stores in `out` a new StackTraceElement[] for the frames that are not hidden, and frees the trace.
MUST_CHECK bool stack_trace_elements_shown(Thread *t, Trace trace, Handle out);
