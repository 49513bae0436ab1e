// What the checks share: the functions that they stand in front of, and the ways to tell of a mistake.
#pragma once

#include "vm/jni/checks/checks.h"

extern JniTable unchecked;

// Guards all that the checks share among threads.
extern Lock checks_lock;

// Whether the thread is in native code of the JDK's own, which is not the user's to mend.
bool mistake_would_be_the_jdks(const Thread *t);

// For one that would corrupt memory. The text goes on from the method's name: "it passed ...".
__attribute__((format(printf, 1, 2))) _Noreturn void mistake_fatal(const char *format, ...);

// The same for the use of what belongs to another thread. The caller may be in any state, or not attached.
_Noreturn void mistake_foreign(const char *function, const char *what, const Thread *owner);

// For one that Tenure survives. Each is told once, unless -XX:+FatalJNIWarnings makes it fatal. The JDK's are not.
__attribute__((format(printf, 2, 3))) void mistake_warn(JNIEnv *env, const char *format, ...);
