// Making objects and arrays, and reaching their fields and elements.
#pragma once

#include "vm/runtime/classes/class.h"
#include "vm/runtime/heap/handle.h"
#include "vm/runtime/heap/typed_access.h"
#include "vm/runtime/library/well_known.h"

// A zeroed instance of a concrete class that the caller has initialized.
MUST_CHECK bool object_new(Thread *t, Class *class, Handle out);

// Has the object's finalizer, if any, run once it is unreachable.
MUST_CHECK bool object_register_finalizer(Thread *t, Handle object);

// Initializes the class first, and throws InstantiationException if it cannot have instances.
MUST_CHECK bool object_instantiate(Thread *t, Class *class, Handle out);

// Object.clone. Throws CloneNotSupportedException.
MUST_CHECK bool object_clone(Thread *t, Handle object, Handle out);

// These throw NegativeArraySizeException.
MUST_CHECK bool array_new(Thread *t, Class *array_class, int32_t length, Handle out);
MUST_CHECK bool array_new_primitive(Thread *t, BasicType element, int32_t length, Handle out);
MUST_CHECK bool array_new_of(Thread *t, Class *component, int32_t length, Handle out);
MUST_CHECK bool array_new_multi(Thread *t, Class *array_class, uint32_t dimensions, const int32_t *lengths, Handle out);

// The identity hash of an object that is not null, given at the first call. Never collects.
static inline int32_t object_hash(Thread *t, GcRef object) { return (int32_t)gc_identity_hash(&t->mutator, object); }

static inline bool object_is_instance(GcRef object, Class *class) {
  return object != GC_NULL && class_is_subtype(class_of(object), class);
}

// The same for one of the JDK's classes, which it does not load.
static inline bool object_is_a(GcRef object, JdkClass id) {
  Class *class = jdk_loaded_class(id);
  return class && object_is_instance(object, class);
}

// The two parts of Object.clone that cannot collect.
static inline bool object_is_cloneable(GcRef object) {
  return object_is_a(object, JDK_CLONEABLE) && !object_is_a(object, JDK_REFERENCE);
}
void object_copy_contents(GcRef to, GcRef from);

// Addresses inside an object, valid until the next safepoint.
static inline void *object_at(GcRef object, size_t offset_bytes) { return (char *)gc_address(object) + offset_bytes; }
static inline void *array_data(GcRef array) { return gc_array_elements(array); }

// The caller has checked the index and the type.
static inline GcRef array_get_reference(Handle array, int32_t index) {
  return ((GcRef *)array_data(handle_get(array)))[index];
}

static inline void array_set_reference(Handle array, int32_t index, Handle value) {
  gc_store((GcRef *)array_data(handle_get(array)) + index, handle_get(value));
}

// The JDK's instance fields, by their row in the table of well-known fields.
static inline GcRef field_get_reference(Handle object, JdkField field) {
  return LOAD(GcRef, jdk_field_address(handle_get(object), field), __ATOMIC_RELAXED);
}

static inline void field_set_reference(Handle object, JdkField field, Handle value) {
  gc_store(jdk_field_address(handle_get(object), field), handle_get(value));
}

// Defines field_get_NAME and field_set_NAME.
#define PRIMITIVE_FIELD_ACCESSORS(name, Type) \
  static inline Type field_get_##name(Handle object, JdkField field) { \
    return LOAD(Type, jdk_field_address(handle_get(object), field), __ATOMIC_RELAXED); \
  } \
  static inline void field_set_##name(Handle object, JdkField field, Type value) { \
    STORE(Type, jdk_field_address(handle_get(object), field), value, __ATOMIC_RELAXED); \
  }

PRIMITIVE_FIELD_ACCESSORS(boolean, bool)
PRIMITIVE_FIELD_ACCESSORS(int, int32_t)
PRIMITIVE_FIELD_ACCESSORS(long, int64_t)
