// -Xcheck:jni: names the native method that misuses JNI, and its mistake. This is all that the rest of the VM sees of
// this folder. Without the option, it calls only `jni_checks_explain_fault`.
#pragma once

#include "vm/jni/entry.h"

// Puts a check in front of each function of `jni_functions`.
void jni_checks_install(void);

// The caller of the next three is in the VM, and has a frame of local references.

// The reference to give a native method in place of `argument`, which may be NULL.
jobject jni_checks_pass(Thread *t, jobject argument);

// Call it just before a native method runs, and when it has returned, with its result if that is a reference.
void jni_checks_cross(Thread *t, jobject result);

// Ends the references that were handed out in a frame, which is the thread's innermost.
void jni_checks_end_frame(const LocalFrame *frame);

// Fatal if the address of a crash shows a mistake. For a signal handler.
void jni_checks_explain_fault(const void *address);
