// Primitive values: in fields and arrays, in boxes, and widened from one type to another.
#pragma once

#include "vm/runtime/library/well_known.h"

// A primitive value and its type.
typedef struct {
  BasicType type;
  Slot value;
} Primitive;

// Reads or writes a field or an element.
Primitive primitive_load(BasicType type, const void *address);
void primitive_store(Primitive primitive, void *address);

// Whether a type is `to` or widens to it (JLS 5.1.2).
bool primitive_widens(BasicType from, BasicType to);

// Widens the value in place. Returns false if there is no such conversion.
bool primitive_widen(Primitive *primitive, BasicType to);

// The class of the boxes of a primitive type.
static inline JdkClass box_class(BasicType type) { return (JdkClass)(JDK_BOOLEAN + (type - TYPE_BOOLEAN)); }

// Stores in `out` a new box.
MUST_CHECK bool box_new(Thread *t, Primitive primitive, Handle out);

// The contents of a box. The type is TYPE_REFERENCE for null and for any other object.
Primitive box_open(GcRef object);
