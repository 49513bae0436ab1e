// The classes that have no class file: those of arrays (JVMS 5.3.3) and of primitive types. class.h has the rest.
#pragma once

#include "vm/runtime/classes/class.h"

// Makes the primitive classes and their array classes, once Object and Class have mirrors.
MUST_CHECK bool array_class_start(Thread *t);
