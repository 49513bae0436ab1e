// The natives behind ScopedValue, from JDK 21 on.
//
// Java keeps a thread's bindings in its Thread object, and a cache of them with the carrier. An error that may have
// struck in the middle of a change makes the VM drop both; Java then asks for the bindings again, and they are the
// argument of the innermost `runWith` on the stack.
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/upcalls.h"

PURE_BUILTIN(get_cache, ref, field_get_reference(thread_object(t), JDK_THREAD_SCOPED_VALUE_CACHE))

BUILTIN(set_cache) {
  field_set_reference(thread_object(t), JDK_THREAD_SCOPED_VALUE_CACHE, builtin_handle(arguments));
  return true;
}

BUILTIN(find_bindings) {
  FrameWalker walker = frame_walker_start(&t->stack);
  bool found = false;
  while (!found && frame_walker_next(&walker))
    found = walker.method->traits & METHOD_BINDS_SCOPED_VALUES;
  const Frame *frame = walker.frame;
  result->ref = !found ? GC_NULL : frame->machine ? compiler_read_argument(frame, 1) : frame->registers[1].ref;
  return true;
}

BUILTINS_IN(thread, SINCE(21), "java/lang/Thread", {"scopedValueCache", NULL, get_cache},
            {"setScopedValueCache", NULL, set_cache}, {"findScopedValueBindings", NULL, find_bindings},
            {"ensureMaterializedForStackWalk", NULL, builtin_nothing});
