// Native libraries: the JDK's libjava, and those that Java code loads.
#pragma once

#include "vm/base/types.h"

// Loads libjava, or says why it cannot and exits.
void libraries_start(const char *java_home);

// A function of libjava, or NULL.
void *libjava_function(const char *name);

// Looks for a symbol in the libraries of `loader`. Gives NULL if there is none.
MUST_CHECK bool library_find_function(Thread *t, Loader *loader, const char *name, void **function);
