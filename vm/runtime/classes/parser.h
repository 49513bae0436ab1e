// Reads a class file (JVMS 4) into a Class. It loads no other class and touches no heap.
#pragma once

#include "vm/runtime/classes/class.h"

enum { OLDEST_CLASS_VERSION = 45 };

// Why a class is refused.
typedef struct {
  JdkClass exception;
  char *message; // For the caller to free. NULL while nothing is wrong.
} Refusal;

// Fills in `refusal`, unless it already holds an earlier fault. Returns false.
__attribute__((format(printf, 3, 4))) bool refuse(Refusal *refusal, JdkClass exception, const char *format, ...);

// The caller has set `arena`, `privileged`, the `bytes` and `trusted` of `first_file`, and for messages the `name` that
// it expects, if any. This fills in all that the file alone decides, and checks its format unless it is trusted.
MUST_CHECK bool parser_parse(Class *class, Refusal *refusal);

// The name of a direct superinterface.
Symbol parser_interface_name(const Class *class, size_t index);
