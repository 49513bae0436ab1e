// Translates a method's bytecode into register code.
#pragma once

#include "vm/interpreter/code.h"

// Generation 0 is the quick translation that counts and profiles; later ones optimise with what it has found. Returns
// code for the caller to free, or NULL if the method is beyond the limits of that generation. The bytecode is verified
// or trusted. This never collects, blocks or runs Java code, and uses only symbols that are resolved already.
Code *translate(Method *method, uint32_t generation);
