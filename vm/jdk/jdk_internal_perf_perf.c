// The JDK's own performance counters. HotSpot shares them with other processes through a file; here each is an
// ordinary buffer in the heap.
#include "vm/base/clock.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"

// createLong(String name, int variability, int units, long value)
BUILTIN(create_long) {
  HANDLE_SCOPE(scope, t);
  Handle bytes = handle_new(&scope), buffer = handle_new(&scope);
  TRY(array_new_primitive(t, TYPE_BYTE, sizeof(int64_t), bytes));
  *(int64_t *)gc_array_elements(handle_get(bytes)) = arguments[4].j;
  TRY(jdk_call(t, JDK_BYTE_BUFFER_WRAP, &(Value){.l = bytes}, &(Value){.l = buffer}));
  result->ref = handle_get(buffer);
  return true;
}

BUILTIN(counter) {
  result->j = clock_monotonic_nanos();
  return true;
}

BUILTIN(frequency) {
  result->j = NANOS_PER_SECOND;
  return true;
}

BUILTINS(perf, "jdk/internal/perf/Perf", {"registerNatives", NULL, builtin_nothing}, {"createLong", NULL, create_long},
         {"highResCounter", NULL, counter}, {"highResFrequency", NULL, frequency});
