// The objects of java.lang.reflect that stand for methods, constructors and fields.
#pragma once

#include "vm/runtime/classes/class.h"

#define ANNOTATIONS "RuntimeVisibleAnnotations"
#define TYPE_ANNOTATIONS "RuntimeVisibleTypeAnnotations"

// No class file can have a method of this name. A class that the VM writes may, and reflection does not list it.
#define UNLISTED_METHOD_NAME "[unlisted]"

// Stores in `out` a new Method, or a Constructor for <init>. Loads the classes that it names.
MUST_CHECK bool reflection_method_new(Thread *t, Method *method, Handle out);
MUST_CHECK bool reflection_field_new(Thread *t, Field *field, Handle out);

// Throws NullPointerException for a Method, Constructor or Field that was allocated without its constructor.
MUST_CHECK bool reflection_check(Thread *t, GcRef member);

// What a Method or a Constructor that has passed that check stands for, and what a Field does.
Method *reflection_method(GcRef executable);
Field *reflection_field(GcRef field);

// The parameter types of a Method or a Constructor: its own Class[], not a copy.
GcRef reflection_parameter_types(GcRef executable);

// Whether a field is final in a way that neither reflection nor a method handle may overrule.
bool reflection_is_trusted_final(const Field *field);

// The Record attribute, if `class` is a record class.
Bytes reflection_record_attribute(const Class *class);

// The text of a Signature attribute of `class` or of one of its members; none if it is absent.
Symbol reflection_signature(const ClassFile *file, Bytes attribute);

// Whether the method is one of reflection or of a method handle, and so does not count as anybody's caller.
bool reflection_only_carries_a_call(const Method *method);
