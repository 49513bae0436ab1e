// Verification of a class's code (JVMS 4.10).
#pragma once

#include "vm/runtime/classes/class.h"

// May load other classes. Throws VerifyError, ClassFormatError for a malformed stack map, or what loading throws.
// A file that is trusted passes at once.
MUST_CHECK bool verifier_verify(Thread *t, const ClassFile *file);
