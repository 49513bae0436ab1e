// The native methods of java.lang.Throwable and StackTraceElement.
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

// A trace that finds no room is left out, so that the program still gets the exception that it asked for.
BUILTIN(fill_in_stack_trace) {
  if (class_of(arguments[0].ref) == jdk_loaded_class(JDK_OUT_OF_MEMORY_ERROR))
    leaks_out_of_other_memory(t);
  if (!throwable_fill_stack_trace(t, builtin_handle(arguments)))
    exception_clear(t);
  result->ref = arguments[0].ref;
  return true;
}

BUILTINS(throwable, "java/lang/Throwable", {"fillInStackTrace", NULL, fill_in_stack_trace});
