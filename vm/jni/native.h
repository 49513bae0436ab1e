// Native methods: finding their C functions and calling them.
#pragma once

#include "vm/runtime/types.h"

// Runs a native method whose frame is on top of the stack, binding it first if need be: to a builtin, else to a JNI
// function. `arguments` are the frame's registers. Throws UnsatisfiedLinkError if there is no such function.
MUST_CHECK bool native_invoke(Thread *t, Method *method, Slot *arguments, Slot *result);

// Binds a method to a JNI function, as RegisterNatives does. NULL unbinds it.
void native_register(Method *method, void *function);
