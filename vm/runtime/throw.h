// Throwing from C. Every `throw_` function leaves an exception pending and returns false, so that callers can
// `return throw_new(...)`. If making the exception fails, that failure is what is pending.
#pragma once

#include "vm/base/types.h"
#include "vm/runtime/library/well_known.h"

// A NULL format gives no message.
__attribute__((format(printf, 3, 4))) bool throw_new(Thread *t, JdkClass class, const char *format, ...);

// The same, with the exception that is pending now, if any, as its cause.
__attribute__((format(printf, 3, 4))) bool throw_caused(Thread *t, JdkClass class, const char *format, ...);

// For any subclass of Throwable. `message` may be NULL, and `cause` null.
bool throw_instance_of(Thread *t, Class *class, const char *message);
bool throw_with_cause(Thread *t, Class *class, const char *message, Handle cause);

bool throw_object(Thread *t, Handle throwable);
bool throw_null_pointer(Thread *t);
bool throw_class_cast(Thread *t, Class *from, Class *to);
bool throw_array_index(Thread *t, int32_t index, int32_t length);

// These run no Java code, and work when the stack or the heap is full. `what` is the error's message.
bool throw_heap_exhausted(Thread *t);
bool throw_stack_overflow(Thread *t);
bool throw_out_of_memory(Thread *t, const char *what);

// The OutOfMemoryError of a full space of classes. Options such as -XX:+ExitOnOutOfMemoryError apply, as for the heap.
bool throw_space_exhausted(Thread *t, const char *space);

// Whether the pending exception is an instance of `class`. Loads nothing.
bool exception_is(const Thread *t, JdkClass class);

// Moves the pending exception to `out`.
void exception_take(Thread *t, Handle out);
void exception_clear(Thread *t);

// Makes the errors that are thrown when there is no room to make them. Part of the boot.
MUST_CHECK bool throw_prepare_reserves(Thread *t);
