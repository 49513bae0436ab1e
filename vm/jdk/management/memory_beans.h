// The memory pools and collectors of java.lang.management.
#pragma once

#include "vm/base/types.h"

// Starts noting each pool's peak and each collector's last collection. Call it once, before the first collection.
void memory_beans_start(void);

// The bean of a collector, once Java has asked for it, and the way back.
Handle memory_beans_collector(GcScope scope);
GcScope memory_beans_scope(GcRef collector);

typedef struct {
  GcScope scope;
  GcCause cause;
} CollectionKind;

// While a collector has a listener, its collections are kept until they are taken, oldest first. The taker's next call
// of getLastGcInfo gives the one that it took. Only one thread takes them.
void memory_beans_listen(GcScope scope, bool is_wanted);
bool memory_beans_take_unheard(const Thread *t, CollectionKind *out);

// Tells the sensors of the pools whose thresholds have been crossed. Returns whether any is set. Never throws.
bool memory_beans_check_thresholds(Thread *t);

// gc_notifications.c: starts the thread that does so, if need be, and has it look now.
MUST_CHECK bool notifications_wake(Thread *t);
