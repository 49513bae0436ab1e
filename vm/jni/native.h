// Native methods: finding their C functions and calling them.
#pragma once

#include "vm/runtime/upcalls.h"

// Binds a method to a JNI function, as RegisterNatives does. NULL unbinds it.
void native_register(Method *method, void *function);
