// Format checking (JVMS 4.8): all that can be said of a class file without looking at its instructions.
#pragma once

#include "vm/runtime/classes/parser.h"

// Checks the magic number and the version.
MUST_CHECK bool format_check_header(const Class *class, Refusal *refusal);

// Checks the rest, once the constants are indexed. `pool_end` is the offset of the class's access flags.
MUST_CHECK bool format_check(const Class *class, uint32_t pool_end, Refusal *refusal);

// What the access flags at the head of a file mean in its version.
uint16_t format_class_flags(const ClassFile *file, uint16_t flags);
