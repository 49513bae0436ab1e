// Translates a method's bytecode into register code.
#pragma once

#include "vm/interpreter/code.h"

// `generation` says how much work to put in: see code.h. Returns
// code for the caller to free, or NULL if the method is beyond the limits of that generation. The bytecode is verified
// or trusted. This never collects, blocks or runs Java code, and uses only symbols that are resolved already.
Code *translate(Method *method, uint32_t generation);
