// Links the instructions whose target the class library chooses: invokedynamic (JVMS 5.4.3.6), and invokes of
// signature-polymorphic methods other than invokeBasic and linkTo* (JVMS 2.9.3).
#pragma once

#include "vm/runtime/types.h"

enum { CALL_SITE_NO_APPENDIX = -1 };

// A linked site calls the static method `invoker` with the instruction's operands, receiver included, and then the
// appendix if there is one. The invoker's class is initialized, and lives as long as the caller's.
typedef struct {
  Method *invoker;
  int32_t appendix; // A `class_constant` index in the caller's class, or CALL_SITE_NO_APPENDIX.
} CallSite;

// Links the instruction at `bci` in `caller`. All threads get the same result, or the same LinkageError.
MUST_CHECK bool call_site_link(Thread *t, Method *caller, uint32_t bci, CallSite *out);

// Returns whether the site is linked already, and if so stores it in `out`. Never collects or blocks.
bool call_site_peek(const Method *caller, uint32_t bci, CallSite *out);
