// The JDK's management agent, which serves the platform's beans over JMX, and other requests of tools that run Java
// code.
#pragma once

#include "vm/runtime/threads/thread.h"

#include <stdio.h>

// Whether an option sets a property of com.sun.management, which asks for the agent.
bool management_is_wanted(void);

// Starts it if so.
MUST_CHECK bool management_start(Thread *t);

// Readies a tool's thread to run Java code of that module. Returns false, having said why on `out`. Never throws.
bool management_need_module(Thread *t, const char *name, FILE *out);
