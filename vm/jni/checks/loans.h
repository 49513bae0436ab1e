// The pointers to elements and characters that native code borrows. The caller is in native code.
#pragma once

#include "vm/jni/checks/mistakes.h"

// Returns what to give native code in place of `real`, which the function `lender` has returned. Takes NULL too.
void *loans_open(JNIEnv *env, jobject object, const void *real, size_t size_bytes, const char *lender);

// Checks a pointer that comes back through the function `user`, and returns the real one, with what was written to it.
void *loans_close(JNIEnv *env, jobject object, const void *pointer, const char *user, bool keep_open);

// Makes each pinned array agree with its loan, as the thread enters or leaves a native method. It may be in the VM.
void loans_reconcile(const Thread *t);
