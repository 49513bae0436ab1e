// The natives of the incubating Vector API. An interpreter has no vector registers, so the API takes its smallest shape
// as the preferred one, and computes every shape in Java.
#include "vm/runtime/library/builtins.h"

BUILTINS(support, "jdk/internal/vm/vector/VectorSupport", {"registerNatives", NULL, builtin_nothing},
         {"getMaxLaneCount", NULL, builtin_nothing});
