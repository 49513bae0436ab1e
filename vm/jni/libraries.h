// Native libraries: the JDK's libjava, and those that Java code loads.
#pragma once

#include "vm/base/types.h"

// Loads libjava, or says why it cannot and exits.
void libraries_start(const char *java_home);

// A function of libjava, or NULL.
void *libjava_function(const char *name);

// Looks for a symbol in the libraries of a native method's loader. Gives NULL if there is none. Throws
// IllegalCallerException if the method's module is denied native access.
MUST_CHECK bool library_find_function(Thread *t, const Method *method, const char *name, void **function);
