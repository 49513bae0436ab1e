// Local references that remember their thread and their end. The caller is in the VM.
#pragma once

#include "vm/jni/checks/mistakes.h"

// Replaces a local reference that the JNI function `maker` has just returned. Takes NULL too.
jobject locals_adopt(Thread *t, jobject made, const char *maker);

// What kind of reference native code has. If it is none that this thread may use, and `user` is not NULL, that is a
// fatal mistake in a call of the function with that name. The kind of NULL is JNIInvalidRefType.
jobjectRefType locals_check(Thread *t, jobject reference, const char *user);

// Ends a valid local reference. Returns false if it was not made here.
bool locals_delete(jobject reference);

// Notes that a weak global reference was made or deleted, which its empty slot cannot tell, and returns it. The caller
// may be in native code.
jweak locals_note_weak(jweak reference, bool is_made);
