// The accessors through which reflection calls methods and reaches fields. From JDK 21 on the library makes them of
// method handles, which would start java.lang.invoke for the first Method.invoke; the VM supplies its own.
#pragma once

#include "vm/base/types.h"

// Gives a new Method, Constructor or Field its accessor, unless that is left to the library.
MUST_CHECK bool accessor_install(Thread *t, Handle member);
