// The limits on the memory of classes: -XX:MaxMetaspaceSize and -XX:CompressedClassSpaceSize.
#pragma once

#include "vm/base/types.h"

// The bytes that classes and their loaders take. The JDK's own classes are left out, as HotSpot leaves out those of its
// shared archive: there are only so many.
size_t metaspace_used_bytes(void);

// Call it before defining a class from a file of that size. If a limit would be passed, it first unloads what it can,
// and then throws OutOfMemoryError.
MUST_CHECK bool metaspace_make_room(Thread *t, size_t file_bytes);
