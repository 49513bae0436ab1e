// Turns the options that provoke the collector into its GcStress.
#pragma once

#include "gc/gc.h"

// Ends the VM with a message if a list of steps is malformed.
GcStress stress_options_choose(void);

// Call these from the collector's hooks of the same names.
void stress_options_before_collection(const GcCollection *collection);
void stress_options_after_collection(const GcCollection *collection);
