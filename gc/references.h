// Soft, weak, final and phantom references, for both kinds of collection.
#pragma once

#include "gc/hooks.h"
#include "gc/workers.h"

// Called for each reference object that a trace reaches. Returns the referent's slot if it must be traced like any
// field. Otherwise returns NULL, having noted the object for `gc_references_process`.
GcRef *gc_references_discover(GcWorker *worker, GcRef object, bool clear_soft);

typedef struct {
  bool (*survives)(GcRef *slot); // Whether the trace has reached the object. If so, it brings the slot up to date.
  void (*revive)(GcRef *slot);   // Makes the trace reach it.
  GcStep *step;
} GcTrace;

// Judges the referents, once the trace has run dry. Returns how many references it made pending.
size_t gc_references_process(const GcTrace *trace);

void gc_references_visit_pending(GcRootVisitor *visitor);
