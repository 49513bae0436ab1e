// A lock stack does not record frames, so that locking stays cheap. They are worked out from the bytecode instead: a
// frame holds one monitor if its method is synchronized, and one for each `synchronized` statement that it is in.
#include "vm/runtime/threads/held_monitors.h"

#include "gc/base/memory.h"
#include "vm/runtime/classes/class.h"

// Compilers cover the statement's body with a handler that stores the exception, loads the object and unlocks it.
static bool unlocks(const Method *method, ExceptionHandler handler) {
  uint32_t bci = handler.handler_bci;
  for (int skipped = 0; skipped < 2 && bci < method->bytecode_length; skipped++)
    bci += bytecode_length(method->bytecode, bci);
  return handler.catch_type == 0 && bci < method->bytecode_length && method->bytecode[bci] == OP_MONITOREXIT;
}

static uint32_t count_held(const Method *method, uint32_t bci) {
  uint32_t count = (method->flags & ACC_SYNCHRONIZED) != 0;
  for (uint32_t i = 0; i < method_handler_count(method); i++) {
    ExceptionHandler handler = method_handler(method, i);
    count += handler.start_bci <= bci && bci < handler.end_bci && unlocks(method, handler);
  }
  return count;
}

int32_t *held_monitor_depths(const Thread *thread) {
  size_t record_count = thread->locks.top - thread->locks.base, unassigned = 0;
  int32_t *depths = memory_allocate(record_count, sizeof *depths), depth = 0;
  for (FrameWalker w = frame_walker_start(&thread->stack); frame_walker_next(&w);)
    unassigned += count_held(w.method, w.bci);
  // A thread that is blocked at the start of a synchronized method has the frame, and not yet the record.
  bool accounted = unassigned == record_count || (unassigned == record_count + 1 && thread->status == THREAD_BLOCKED);
  for (FrameWalker w = frame_walker_start(&thread->stack); accounted && frame_walker_next(&w); depth++)
    for (uint32_t held = count_held(w.method, w.bci); held > 0; held--)
      if (--unassigned < record_count)
        depths[unassigned] = depth;
  for (size_t i = 0; !accounted && i < record_count; i++)
    depths[i] = UNKNOWN_FRAME;
  return depths;
}
