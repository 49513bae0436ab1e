// Resolution of members by name (JVMS 5.4.3.2 to 5.4.3.4), for the constant pool and for method handles.
#pragma once

#include "vm/runtime/classes/class.h"

typedef struct {
  Class *accessor; // NULL for no access checks and no loader constraints.
  Class *class;    // Where to look.
  Symbol name, descriptor;
  bool skip_access_checks;
} LinkRequest;

// Finds the field, static or not. Throws NoSuchFieldError, IllegalAccessError or LinkageError.
MUST_CHECK bool link_field(Thread *t, const LinkRequest *request, Field **out);

// Finds the method, static or not, in a class or an interface. Throws NoSuchMethodError, IllegalAccessError or
// LinkageError.
MUST_CHECK bool link_method(Thread *t, const LinkRequest *request, Method **out);

// Makes the checks that the invoke instruction `opcode` adds to `link_method`. For invokespecial it replaces `*method`
// with the method to run.
MUST_CHECK bool link_invocation(Thread *t, const LinkRequest *request, Opcode opcode, Method **method);

// What `link_invocation` would give for a method resolved through `class`, or NULL where it would throw.
Method *link_try_invocation(const Class *accessor, const Class *class, Opcode opcode, Method *method);

// Throws the error of an invoke that finds an interface where it names a class, or the reverse. Returns false.
bool link_throw_wrong_kind(Thread *t, const LinkRequest *request, Opcode opcode);
