// Verification by type inference (JVMS 4.10.2), which the JDK's libverify does for class files without stack maps.
#pragma once

#include "vm/runtime/class.h"

// Throws as `verifier_verify` does.
MUST_CHECK bool libverify_verify(Thread *t, Class *class);
