// Java objects made from the VM's own values: symbols, parts of class files and classes.
#pragma once

#include "vm/runtime/heap/object.h"

// A zeroed instance of a well-known class, and an array of such instances that holds only nulls.
MUST_CHECK bool jdk_object_new(Thread *t, JdkClass class, Handle out);
MUST_CHECK bool jdk_array_new(Thread *t, JdkClass component, int32_t length, Handle out);

// Makes an instance and runs `constructor` on it. `arguments[0]` holds the handle that receives it.
MUST_CHECK bool jdk_construct(Thread *t, JdkMethod constructor, const Value *arguments);

// The interned string, or null for no symbol.
MUST_CHECK bool string_of_symbol(Thread *t, Symbol symbol, Handle out);

// A byte[] with a copy of `bytes`, or null if they are absent.
MUST_CHECK bool array_of_bytes(Thread *t, Bytes bytes, Handle out);

// A Class[] with the mirrors of classes that the caller keeps alive.
MUST_CHECK bool array_of_classes(Thread *t, Class *const *classes, uint32_t count, Handle out);

typedef LIST_OF(Handle) HandleList;

// An array of that class with the objects.
MUST_CHECK bool array_of_handles(Thread *t, JdkClass component, HandleList list, Handle out);

// A String[] with the interned strings.
MUST_CHECK bool array_of_symbols(Thread *t, const Symbol *symbols, uint32_t count, Handle out);

// A Class[] with the parameter types of a method descriptor, as `loader` loads them.
MUST_CHECK bool array_of_parameter_types(Thread *t, Loader *loader, Symbol descriptor, Handle out);

// These store such objects straight into a field.
MUST_CHECK bool field_set_symbol(Thread *t, Handle object, JdkField field, Symbol symbol);
MUST_CHECK bool field_set_bytes(Thread *t, Handle object, JdkField field, Bytes bytes);
// The class of a descriptor, as the loader of `holder` loads it.
MUST_CHECK bool field_set_type(Thread *t, Handle object, JdkField field, const Class *holder, Symbol descriptor);

static inline void field_set_class(Handle object, JdkField field, const Class *class) {
  gc_store(jdk_field_address(handle_get(object), field), class_mirror(class));
}

static inline Class *field_get_class(Handle object, JdkField field) {
  return class_from_mirror(field_get_reference(object, field));
}

// What the first argument of a native or a leaf stands for, which is a Class object.
static inline Class *class_in(const Slot *arguments) { return class_from_mirror(arguments[0].ref); }

static inline GcRef *array_references(GcRef array) { return gc_array_elements(array); }
