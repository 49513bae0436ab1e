// Calls from C into Java.
#pragma once

#include "vm/runtime/types.h"

// Runs exactly `method`, whose class the caller has initialized if it is static. `arguments` has one Value for the
// receiver, if any, and one for each parameter. `result` may be NULL; for a reference, the caller sets `result->l` to
// the handle that receives it. Throws StackOverflowError if the Java stack or the C stack is nearly full, and
// AbstractMethodError if the method has no body.
MUST_CHECK bool call_method(Thread *t, Method *method, const Value *arguments, Value *result);

// The same, after selecting the method for the receiver's class (JVMS 5.4.6). Throws NullPointerException for null.
MUST_CHECK bool call_virtual(Thread *t, Method *method, const Value *arguments, Value *result);
