// Class data sharing, which Tenure has none of. The library calls most of these only if one of the first three says
// yes.
#include "vm/base/options.h"
#include "vm/jni/entry.h"

JVM_EXPORT jboolean JVM_IsCDSDumpingEnabled(void) { return false; }
JVM_EXPORT jboolean JVM_IsSharingEnabled(void) { return false; }
JVM_EXPORT jboolean JVM_IsDumpingClassList(void) { return false; }

// With no archive, a class's archived fields stay null, and it computes them itself.
JVM_EXPORT void JVM_InitializeFromArchive(void) {}

// Seeds the order of Set.of and Map.of. Zero leaves that to the clock; a run that may be replayed needs it fixed.
JVM_EXPORT jlong JVM_GetRandomSeedForDumping(void) { return options.stress_seed != 0; }
